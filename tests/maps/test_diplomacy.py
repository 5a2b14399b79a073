import json
from dataclasses import replace

import pytest
from support import source

from ludometry import InputError
from ludometry.maps import Movement, analyze, paths_from, read_map
from ludometry.maps.model import Coast

BASE = """BEGIN SPRING 1901 MOVEMENT
NORTH-LAND (NORTHERN:N) HIL CAP
A HIL
SOUTH (SOUTHERN) BAY
F BAY
UNOWNED ISL
Hills = hil hill+country?
Cape = cap
Cape (north coast) = cap/nc
Bay = bay
Ford = for
Isle = isl
Ocean = oce
# A comment = no name
LAND  HIL    ABUTS CAP BAY ALP
COAST CAP/NC ABUTS OCE FOR
COAST CAP/SC ABUTS OCE
COAST cap    ABUTS OCE FOR BAY HIL
COAST BAY    ABUTS HIL cap for OCE Isl
COAST FOR    ABUTS CAP/NC bay OCE
PORT  ISL    ABUTS Bay OCE
WATER OCE    ABUTS CAP/NC CAP/SC BAY FOR ISL
SHUT  ALP    ABUTS HIL
"""


def variant(text):
    base = source(BASE, "Base.map")
    return read_map(replace(source(f"MAP base.map\n{text}", "v.map"), sent_with=(base,)))


def routes(board):
    return {(*sorted((b.source, b.target)), b.kind, b.one_way) for b in board.borders}


def owners(board):
    return {region.name: region.owner for region in board.regions if region.value}


def test_provinces_have_full_names_terrain_and_coasts():
    board = read_map(source(BASE))
    assert [(region.name, region.terrain) for region in board.regions] == [
        *(("Hills", None), ("Cape", "coast"), ("Bay", "coast")),
        *(("Ford", "coast"), ("Isle", "port"), ("Ocean", "water")),
    ]
    north, south = Coast("north", ("Ocean", "Ford")), Coast("south", ("Ocean",))
    assert board.region("Cape").coasts == (north, south)
    assert owners(board) == {
        "Hills": "North-Land",
        "Cape": "North-Land",
        "Bay": "South",
        "Isle": None,
    }
    assert not board.file_findings


def test_letter_case_closes_a_border_to_one_unit():
    assert {route for route in routes(read_map(source(BASE))) if route[2] or route[3]} == {
        ("Bay", "Cape", "land", False),
        ("Bay", "Ford", "land", False),
        ("Bay", "Isle", "sea", False),
    }


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("UNPLAYED NORTH-LAND, SOUTH", {"Hills": None, "Cape": None, "Bay": None}),
        ("UNPLAYED ALL EXCEPT SOUTH", {"Hills": None, "Cape": None}),
        ("SOUTH\nDUMMY", {"Bay": None}),
        ("SOUTH -BAY FOR +ISL", {"Bay": None, "Ford": "South"}),
        ("SOUTH\nOWNS ISL\nOWNS BAY", {"Isle": "South"}),
        ("SOUTH\nHOMES ISL", {"Isle": "South", "Bay": None}),
        ("SOUTH -> DEEP+SOUTH (DEEP)", {"Bay": "Deep South"}),
        ("NEUTRAL FOR\nVICTORY 3\nRULES BUILD_ANY", {"Ford": None}),
    ],
)
def test_a_variant_changes_who_holds_the_centres(text, changed):
    board = variant(text)
    assert owners(board) == owners(read_map(source(BASE))) | changed
    assert not board.file_findings


def test_a_variant_amends_drops_and_renames_places():
    board = variant(
        "DROP FOR\nAMEND HIL ABUTS -BAY ISL\nAMEND BAY ABUTS -HIL\nAMEND ISL ABUTS HIL\n"
        "cap -> Point = poi\nUNOWNED -ISL\n"
    )
    assert board.neighbours("Hills") == ["Point", "Isle"]
    assert [coast.neighbours for coast in board.region("Point").coasts] == [("Ocean",)] * 2
    assert owners(board) == {"Hills": "North-Land", "Point": "North-Land", "Bay": "South"}
    assert not board.file_findings


def test_a_province_in_capitals_loses_its_separate_coasts():
    board = variant("COAST CAP ABUTS HIL OCE\nAMEND OCE ABUTS CAP\nAMEND BAY ABUTS -CAP")
    assert board.region("Cape").coasts == ()
    assert {route for route in routes(board) if "Cape" in route} == {
        ("Cape", "Hills", None, False),
        ("Cape", "Ocean", None, False),
    }


def test_unknown_places_are_reported_with_their_lines():
    found = variant("AMEND HIL ABUTS XYZ\nUNOWNED QQQ").file_findings
    assert [(each.line, each.regions) for each in found] == [(2, ("Hills", "XYZ")), (3, ("QQQ",))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("USE ../base.map", "line 1: '../base.map' is not read"),
        ("USE above.map", "builds on 'above.map'"),
        ("USE link.map", "builds on 'link.map'"),
        ("USE v.map", "'v.map' would include itself"),
        ("USE loop.map", "loop.map, line 1: 'v.map' would include itself"),
        ("USE base.map\n" * 51, "too many included files"),
        ("USE base.map\nAMEND XYZ ABUTS HIL", "line 2: there is no place 'XYZ'"),
        ("USE base.map\nUNPLAYED SOUT", "Did you mean 'South'"),
        ("USE base.map\nWATR SEA ABUTS BAY", "line 2: a place's line starts with LAND"),
        ("USE base.map\nLAND XYZ HIL", "line 2: a place needs its neighbours"),
    ],
)
def test_what_cannot_be_followed_is_refused(write, tmp_path, text, message):
    write(BASE, "maps/base.map")
    write("USE v", "maps/loop.map")
    (tmp_path / "maps/link.map").symlink_to(write(BASE, "above.map"))
    with pytest.raises(InputError, match=message):
        read_map(write(text, "maps/v.map"))


def test_the_built_in_board_is_the_standard_one(corpus):
    ours, theirs = read_map("diplomacy"), read_map(corpus / "maps/files/diplomacy/standard.map")

    def facts(board):
        return {
            (replace(region, coasts=()), *(frozenset(coast.neighbours) for coast in region.coasts))
            for region in board.regions
        }

    assert routes(ours) == routes(theirs)
    assert facts(ours) == facts(theirs)


@pytest.mark.parametrize("file", ["diplomacy/standard.map", "diplomacy/ancmed.map"])
def test_real_files_give_the_known_figures(corpus, file):
    known = json.loads((corpus / "maps/files/more.json").read_text())[file]
    board = read_map(corpus / "maps/files" / file)
    assert (len(board.regions), len(board.pairs)) == (known["regions"], known["borders"])
    assert (analyze(board).diameter, board.total_value) == (known["diameter"], 34)
    army = Movement(unit="army").usable(board)
    assert {"regions": len(army.regions), "borders": len(army.pairs)} == known["army"]


def test_armies_and_fleets_have_their_own_borders():
    board, army, fleet = read_map("diplomacy"), Movement(unit="army"), Movement(unit="fleet")
    assert (len(army.usable(board).regions), len(army.usable(board).pairs)) == (56, 111)
    assert len(fleet.usable(board).pairs) == 141
    moves = [paths_from(board, "Gascony", movement=unit).distances for unit in (army, fleet)]
    assert [each["Marseilles"] for each in moves] == [1, 3]
