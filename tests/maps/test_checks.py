"""Canals, long borders, corners, and what impassable regions and overlaps change."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import shapely
from support import FULL_MAP, ROOT, source

from ludometry.maps import Border, Map, Region, check, read_map
from ludometry.maps.formats import BUILT_IN
from ludometry.maps.geometry import area_of, areas_of, crossings, touching
from ludometry.maps.measures.checks import KINDS
from ludometry.maps.model import Canal, Unit

LETTERS = "ABCDEFGHIJKLMNOP"


def found(board):
    return [(each.kind, *each.regions) for each in check(board).findings]


def native(regions):
    return read_map(source(f"ludometry-map: 2\nregions: {{{regions}}}"))


def grid(width, height, *further, outlines=False):
    """Make squares named as on a chessboard, each bordering the four beside it."""
    cells = {(x, y): f"{LETTERS[x]}{y}" for x, y in product(range(width), range(height))}
    regions = [
        Region(name, (x, y), shape=(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)),) * outlines)
        for (x, y), name in cells.items()
    ]
    borders = [
        Border(name, cells[beside])
        for (x, y), name in cells.items()
        for beside in ((x + 1, y), (x, y + 1))
        if beside in cells
    ]
    return Map("Grid", tuple(regions), (*borders, *further))


def changed(board, name, **details):
    regions = [replace(each, **details) if each.name == name else each for each in board.regions]
    return replace(board, regions=tuple(regions))


def test_the_docs_name_every_kind():
    docs = (ROOT / "docs/maps/check.md").read_text(encoding="utf-8")
    assert [kind for kind in KINDS if f"`{kind}`" not in docs] == []


@pytest.mark.parametrize("board", [FULL_MAP, *map(read_map, BUILT_IN)], ids=lambda each: each.name)
def test_sound_maps_have_no_findings(board):
    assert found(board) == []


def test_published_maps_raise_no_false_alarms(corpus):
    files = corpus / "maps" / "files"
    patterns = "conquest/*.map", "domination/*.map", "triplea/*/*.xml", "diplomacy/*.map"
    boards = [read_map(file) for pattern in patterns for file in files.glob(pattern)]
    scotland = [
        files / f"edgelist/scotland_yard_{part}.txt" for part in ("connections", "stations")
    ]
    boards.append(read_map(scotland[0], regions=scotland[1]))
    kinds = {finding.kind for board in boards for finding in check(board).findings}
    assert len(boards) > 20
    assert kinds.isdisjoint({"long_border", "four_corners", "canal_without_border"})
    assert kinds.isdisjoint({"walled_in", "unknown_terrain", "unknown_route"})


@pytest.mark.parametrize(
    ("ends", "kind", "words"),
    [
        ((), "canal_ends", "has no ends"),
        (("A0",), "canal_ends", "has only one end, A0"),
        (("A0", "A1", "B0"), "canal_ends", "has 3 ends"),
        (("A0", "B1"), "canal_without_border", "joins A0 and B1, which have no border"),
    ],
)
def test_a_canal_needs_two_ends_with_a_border(ends, kind, words):
    board = replace(grid(2, 2), canals={"Kiel": Canal(ends), "Suez": Canal(("B1", "B0"))})
    (finding,) = check(board).findings
    assert (finding.kind, finding.regions) == (kind, ends)
    assert f"The canal Kiel {words}" in finding.message


def test_a_unit_names_only_terrains_and_routes_of_the_map():
    unit = Unit(("Land", "watr"), ("plain", "rail"), {"hills": 2})
    findings = check(replace(FULL_MAP, units={"ship": unit})).findings
    assert [each.kind for each in findings] == ["unknown_terrain"] * 2 + ["unknown_route"]
    assert findings[0].message.endswith("'watr'. Did you mean 'water'?")


def test_a_long_border_is_found_also_where_some_regions_have_no_position():
    board = changed(grid(12, 12, Border("C2", "H5")), "L11", position=None)
    (finding,) = check(board).findings
    assert (finding.kind, finding.regions) == ("long_border", ("C2", "H5"))
    assert "6 times as long as their others, and cuts across 6 borders. Is one" in finding.message


def test_the_side_that_was_typed_rightly_shows_what_was_meant():
    board = grid(12, 12, Border("C2", "H5", one_way=True), Border("D3", "C2", one_way=True))
    (finding,) = check(board, ignore=["one_way_border"]).findings
    assert finding.message.endswith("Should C2 border D3, not H5?")


@pytest.mark.parametrize(
    "borders",
    [
        [Border("A2", "L3")],
        [Border("C0", "D11")],
        [Border("C2", "H5", kind="ferry")],
        [Border("C2", "H5", cost=6)],
        [Border("C2", "H5"), Border("C3", "H6")],
        [*(Border(f"B{y}", f"H{y + 2}") for y in range(4)), Border("K2", "H10")],
    ],
    ids=["wraps", "wraps upwards", "typed", "priced", "side by side", "insets"],
)
def test_a_long_border_that_is_meant_is_left_alone(borders):
    assert found(grid(12, 12, *borders)) == []


def test_positions_that_mean_nothing_show_no_long_borders():
    board = grid(16, 16)
    points = np.random.default_rng(1).normal(size=(256, 2)).tolist()
    regions = [Region(name, tuple(point)) for name, point in zip(board.names, points, strict=True)]
    assert found(replace(board, regions=tuple(regions))) == []


def test_crossings_agree_with_shapely():
    lines = np.random.default_rng(1).random((60, 2, 2))
    drawn = shapely.linestrings(lines)
    assert [crossings(line, lines) for line in lines] == [
        shapely.crosses(line, drawn).sum() for line in drawn
    ]


def test_areas_and_their_contacts_agree_with_the_plain_way():
    rings = np.random.default_rng(2).integers(0, 4, (40, 4, 2)) + np.arange(40)[:, None, None] % 9
    regions = [Region("A", shape=(tuple(map(tuple, ring.tolist())),)) for ring in rings]
    regions += [Region("B"), Region("C", shape=(((1, 1),) * 4,))]
    areas = areas_of(regions)
    assert all(area.equals(area_of(each)) for area, each in zip(areas, regions, strict=True))
    grown = [area.buffer(0.1, quad_segs=2) for area in areas]
    assert touching(areas, 0.1) == [
        (one, other)
        for one, other in product(range(40), repeat=2)
        if one < other
        and areas[one].distance(areas[other]) <= 0.1
        and grown[one].intersection(grown[other]).area > 0.14
    ]


@pytest.mark.parametrize(
    ("diagonals", "words"),
    [
        ((), "that A0 does not border B1 and A1 does not border B0."),
        ((Border("B1", "A0"),), "that A0 borders B1 and A1 does not border B0."),
    ],
)
def test_a_lone_corner_of_four_regions_is_found(diagonals, words):
    (finding,) = check(grid(2, 2, *diagonals, outlines=True)).findings
    assert (finding.kind, finding.regions) == ("four_corners", ("A0", "A1", "B0", "B1"))
    assert words in finding.message


def test_corners_that_are_drawn_apart_or_at_an_impassable_region_are_clear():
    board = grid(2, 2, outlines=True)
    assert found(changed(board, "A0", impassable=True)) == []
    board = changed(board, "A0", shape=(((0, 0), (1.2, 0), (1.2, 1), (0, 1)),))
    board = changed(board, "B0", shape=(((1.2, 0), (2, 0), (2, 1), (1.2, 1)),))
    assert found(replace(board, borders=(*board.borders, Border("A0", "B1")))) == []


@pytest.mark.parametrize("size", [(2, 3), (3, 3), (8, 8)])
def test_a_square_grid_has_corners_on_purpose(size):
    assert found(grid(*size, outlines=True)) == []


def test_a_corner_that_breaks_the_habit_of_a_grid_is_found():
    board = grid(5, 5, Border("B1", "C2"), outlines=True)
    assert found(board) == [("four_corners", "B1", "B2", "C1", "C2")]


@pytest.mark.parametrize(
    ("regions", "findings"),
    [
        ("X: {impassable: yes}", []),
        ("X: {impassable: yes, neighbours: [A, Y]}, Y: []", []),
        ("X: {impassable: yes, neighbours: [A, Y]}, Y: {start: Red}", [("walled_in", "Y")]),
        ("X: {impassable: yes, neighbours: [A, Y]}, Y: {value: 2}", [("walled_in", "Y")]),
        ("X: {impassable: yes, neighbours: [Y]}, Y: []", [("unreachable", "Y")]),
        ("X: {impassable: yes}, Y: []", [("isolated_region", "Y")]),
        ("X: {impassable: yes, neighbours: [Y]}, Y: {impassable: yes}", []),
    ],
)
def test_impassable_regions_are_no_pieces_but_may_wall_others_in(regions, findings):
    assert found(native(f"A: [B], B: [C], C: [], {regions}")) == findings


def test_an_impassable_region_is_no_way_out_of_a_trap():
    board = native("A: [B, X], B: [], C: [X], X: {impassable: yes}")
    board = replace(board, borders=(*board.borders, Border("B", "C", one_way=True)))
    assert ("unreachable", "C") in found(board)


def test_an_impassable_region_needs_no_borders_where_it_touches():
    board = replace(grid(3, 1, outlines=True), borders=(Border("A0", "B0"),))
    assert ("touching_without_border", "B0", "C0") in found(board)
    assert found(changed(board, "C0", impassable=True)) == []


@pytest.mark.parametrize(
    ("a", "b", "c", "findings"),
    [
        ("West", "[East, West]", "West", []),
        ("West", "East", "[East, West]", [("split_continent", "C")]),
        ("[West, Capitals]", "West", "[East, Capitals]", []),
    ],
)
def test_a_region_counts_in_each_of_its_continents(a, b, c, findings):
    regions = f"A: {{continent: {a}}}, B: {{continent: {b}, neighbours: [A, C]}}"
    assert found(native(f"{regions}, C: {{continent: {c}}}")) == findings
