"""When two names in a map's file are one region, and what reading says of it."""

import json

import pytest
from graph_reading import heard, quietly, routes
from support import source

from ludometry import InputError
from ludometry.maps import check, read_map


@pytest.mark.parametrize("typed", ["Port.", "Ｐｏｒｔ", "Pórt"])
def test_a_near_twin_in_an_edge_list_is_the_same_region_with_a_warning(typed):
    board, said = heard(f"from,to\nPort,Mill\nMill,Fort\nFort,{typed}\n")
    assert board.names == ("Port", "Mill", "Fort")
    (found,) = check(board).findings
    assert (found.kind, found.severity) == ("likely_misspelling", "warning")
    assert (found.regions, found.line) == ((typed, "Port"), 4)
    assert found.message in said


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nA,B\nB,C\nA,A'\nA',C\n",
        "A: B\nB: A, C\nC: B, A'\nA': C\n",
        '{"A": ["B"], "B": ["A", "C"], "C": ["B", "A\'"], "A\'": ["C"]}',
        '{"A": ["B"], "B": ["A", "C"], "C": ["B", "a"], "a": ["C"]}',
        "ludometry-map: 2\nregions:\n  A: [B]\n  B: [C]\n  C: [A']\n  A': []",
    ],
)
def test_regions_that_a_file_declares_apart_stay_apart(text):
    board = quietly(text)
    assert len(board.regions) == 4
    assert board.adjacent[2] == {1, 3}


def test_of_two_twins_the_nearer_spelling_is_meant():
    board, _ = heard("ludometry-map: 2\nregions:\n  Port: []\n  Port.: []\n  Mill: [PORT.]")
    assert routes(board) == "Mill-Port."


def test_neighbours_and_continents_are_found_by_the_one_rule():
    board, _ = heard(
        "[Continents]\nÎles=2\n[Territories]\nSão Tomé,1,2,Iles,B\nB,3,4,ILES,Sao-Tome"
    )
    assert (routes(board), board.continents) == ("B-São Tomé", {"Îles": 2})
    assert routes(quietly('{"São Tomé": ["B"], "B": ["sao_tome"]}')) == "B-São Tomé"


def test_an_exact_name_blocks_only_itself():
    text = "ludometry-map: 2\nregions:\n  Port: [Île]\n  Port.: [Île]\n  Île: []"
    board = read_map(source(text), block=["Port.", "ile"])
    assert [region.impassable for region in board.regions] == [False, True, True]


def test_the_library_says_that_a_border_was_dropped(cli, write):
    text = "ludometry-map: 2\nregions:\n  Port: [Mill]\n  Mill: [Frot]\n  Fort: [Port]"
    board, said = heard(text)
    message = board.file_findings[0].message
    assert message in said
    write(text, "m.yaml")
    assert " ".join(cli("map analyze m.yaml").err.split()).count(message) == 1
    assert cli("map check m.yaml").err == ""


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"ludometry-map": 2, "continents": dict.fromkeys(range(2001), 1)})[:-1]
        + ', "regions": {"A": []}}',
        "[Continents]\n" + "".join(f"C{n}=1\n" for n in range(2001)) + "[Territories]\nA,1,2,C1",
        "[continents]\n"
        + "".join(f"C{n} 1\n" for n in range(2001))
        + "[countries]\n1 A 1\n[borders]",
    ],
    ids=["ours", "conquest", "domination"],
)
def test_too_many_continents_are_refused(cli, write, text):
    with pytest.raises(InputError) as refusal:
        read_map(source(text))
    assert refusal.value.code == "past_limit"
    assert "2,000" in cli.refusal("map check", write(text, "many.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "Hub: North, East\nNorth: Hub, North East\nEast: Hub, North East\nNorth East: North, East",
        '{"Hub": "North, East", "North": ["Hub"], "East": ["Hub"], "North East": []}',
    ],
)
def test_a_list_of_two_is_not_the_region_that_has_both_words(text):
    assert heard(text)[0].neighbours("Hub") == ["North", "East"]
