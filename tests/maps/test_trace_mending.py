import math

import pytest
from drawn_boards import GRID, POINTS, grid, saved

from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps import trace_map
from ludometry.maps.editing import edited
from ludometry.maps.geometry import area_of
from ludometry.maps.model import Border, Canal, Coast, Map, Region
from ludometry.maps.trace.region_edits import added, merged, split


def box(left, top, right, bottom):
    return ((left, top), (right, top), (right, bottom), (left, bottom))


BOARD = Map(
    "Board",
    (
        Region("West", (5, 5), "Old", start="Red", shape=(box(0, 0, 10, 10),), value=2),
        Region("Mid", (12, 5), "Old", "hills", shape=(box(10, 0, 30, 10),), value=3, owner="Blue"),
        Region("East", (35, 5), shape=(box(30, 0, 40, 10),), coasts=(Coast("n", ("Mid",)),)),
        Region("South", (20, 15), shape=(box(0, 10, 40, 20),)),
        Region("Isle", (29, -30)),
    ),
    (
        Border("West", "Mid"),
        Border("Mid", "East", 4, one_way=True),
        *(Border(name, "South") for name in ("West", "Mid", "East", "East")),
        Border("Isle", "Mid", kind="sea"),
    ),
    {"Old": 5},
    wraps=True,
    canals={"Cut": Canal(("East", "South"), ("Mid",)), "Ditch": Canal(("West", "Mid"))},
)


def pairs(board):
    return {frozenset((border.source, border.target)) for border in board.borders}


def test_merged_regions_keep_their_borders_values_and_all_that_names_them():
    board = merged(BOARD, ["west", "Mid"])
    whole = board.region("West")
    assert (whole.value, whole.start, whole.terrain, whole.position) == (5, "Red", "hills", (5, 5))
    assert (len(whole.shape), area_of(whole).area) == (1, pytest.approx(300))
    assert board.borders == (
        Border("West", "East", 4, one_way=True),
        Border("West", "South"),
        Border("East", "South"),
        Border("East", "South"),
        Border("Isle", "West", kind="sea"),
    )
    assert board.canals == {"Cut": Canal(("East", "South"), ("West",))}
    assert board.region("East").coasts == (Coast("n", ("West",)),)
    assert (board.continents, board.wraps) == ({"Old": 5}, True)


@pytest.mark.parametrize("line", [[(20, -5), (20, 15)], [(20, 6), (20, 4)], [(20, 0), (20, 10)]])
def test_each_half_of_a_split_region_keeps_the_borders_on_its_side(line):
    board = split(BOARD, "Mid", line, "New")
    old, new = board.region("Mid"), board.region("New")
    assert (area_of(old).bounds, area_of(new).bounds) == ((10, 0, 20, 10), (20, 0, 30, 10))
    assert board.neighbours("Mid") == ["West", "South", "New"]
    assert board.neighbours("New") == ["Mid", "East", "South", "Isle"]
    assert Border("New", "East", 4, one_way=True) in board.borders
    assert (new.continent, new.terrain, board.total_value) == ("Old", "hills", 5)


def test_a_short_cut_stops_at_the_first_edge_and_islands_go_to_the_nearer_half():
    horseshoe = ((0, 0), (30, 0), (30, 10), (10, 10), (10, 20), (30, 20), (30, 30), (0, 30))
    board = Map("U", (Region("U", (5, 15), shape=(horseshoe, box(32, 0, 34, 2))),), ())
    assert area_of(split(board, "U", [(20, 2), (20, 4)], "Tip").region("Tip")).area == 104


@pytest.fixture(scope="module")
def picture():
    return saved(grid(lettered=True))


@pytest.fixture(scope="module")
def traced(picture):
    return trace_map(picture, points=POINTS).map


@pytest.mark.parametrize(
    "spoil",
    [lambda board: edited(board, remove_regions=["6"]), lambda board: merged(board, ["5", "6"])],
    ids=["missed", "swallowed"],
)
def test_a_region_is_added_from_the_picture(picture, traced, spoil):
    board = added(spoil(traced), picture, (190, 160), "6")
    assert pairs(board) == GRID
    for name in "56":
        assert area_of(board.region(name)).area == pytest.approx(10_000, rel=0.1)


@pytest.mark.parametrize(
    ("slip", "message", "field"),
    [
        (lambda: merged(BOARD, ["West", "west"]), "two regions or more", "names"),
        (lambda: merged(BOARD, ["West", "Wset"]), "no region 'Wset'", "names"),
        (lambda: split(BOARD, "Isle", [(0, 0), (1, 1)], "New"), "no outline", "name"),
        (lambda: split(BOARD, "Mid", [(20, 0), (20, 9)], "east"), "already a region", "new_name"),
        (lambda: split(BOARD, "Mid", [(20, 0), (20, 9)], " "), "needs a name", "new_name"),
        (lambda: split(BOARD, "Mid", [(20, 5), (20, 5)], "New"), "two different points", "line"),
        (lambda: split(BOARD, "Mid", [(20, 5), (math.nan, 5)], "N"), "two different", "line"),
        (lambda: split(BOARD, "Mid", [(50, 0), (50, 9)], "New"), "does not cut", "line"),
        (lambda: split(BOARD, "Mid", [(0, 0), (50, 0)], "New"), "does not cut", "line"),
    ],
)
def test_a_mending_that_cannot_be_done_says_why(slip, message, field):
    with pytest.raises(InputError, match=message) as refused:
        slip()
    assert refused.value.field == field


@pytest.mark.parametrize(
    ("at", "message"), [((190, 160), "is already '6'"), ((900, 5), "outside the picture")]
)
def test_a_click_that_finds_nothing_new_says_why(picture, traced, at, message):
    with pytest.raises(InputError, match=message):
        added(traced, picture, at, "New")


def test_a_region_of_an_svg_that_is_picked_again_has_the_borders_that_tracing_gave_it():
    """The middle square is drawn smaller than the rest, so the gaps round it are wider."""
    boxes = [(x, y, 5 if x == y == 100 else 0) for y in (0, 100, 200) for x in (0, 100, 200)]
    rects = "".join(
        f'<rect x="{x + gap}" y="{y + gap}" width="{100 - 2 * gap}" height="{100 - 2 * gap}"/>'
        for x, y, gap in boxes
    )
    drawing = Source("nine.svg", f'<svg viewBox="0 0 300 300">{rects}</svg>'.encode())
    whole = trace_map(drawing).map
    again = added(edited(whole, remove_regions=["5"]), drawing, (150, 150), "5")
    assert again.neighbours("5") == whole.neighbours("5") == ["2", "4", "6", "8"]
