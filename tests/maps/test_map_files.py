import pytest
from support import AWKWARD_NAMES, source

from ludometry import InputError
from ludometry.maps import Border, Map, Region, read_map
from ludometry.maps.formats import BUILT_IN, native

NAMES = [*AWKWARD_NAMES, "No", "007", "null", "a: b, c", "# 1"]
RICH = Map(
    "Odd",
    tuple(
        Region(name, (at, 0.5), "~", "water", "F", (((0, 0), (1, 0), (0, 1.5)),))
        for at, name in enumerate(NAMES)
    ),
    (Border("No", "007", 2.5, "ferry", True), Border("null", "a: b, c"), Border("<b>", "=1+1")),
    {"~": 2, "Empty": None},
    wraps=True,
)


@pytest.mark.parametrize("board", [RICH, *map(read_map, BUILT_IN)], ids=lambda board: board.name)
def test_reading_undoes_writing(board):
    assert read_map(source(native.write(board))) == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ludometry-map: 2\n", "format '2'.*Upgrade"),
        ("regions:\n  A: [B]\n", "add the line 'ludometry-map: 1'"),
        ("ludometry-map: 1\nregions:\n  A: {nieghbours: [B]}", "line 3.*Did you mean 'neighbours'"),
        ("ludometry-map: 1\nregions:\n  A: {at: [1,5, 2]}", "line 3: 'at' takes two numbers"),
        ("ludometry-map: 1\nregions:\n  A: [B\n  B: [A]", "begins on line 3"),
        ("ludometry-map: 1\nregions: &a [A]\nborders: *a", "line 3: aliases"),
        ("ludometry-map: 1\nregions: " + "[" * 99, "nested too deeply"),
        ("ludometry-map: 1\n", "no regions"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))
