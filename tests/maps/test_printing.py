"""Derived outlines, and boards in print."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pypdfium2
import pytest
import shapely

from ludometry import maps
from ludometry.errors import ImpossibleError, InputError
from ludometry.maps import Border, Map, Region
from ludometry.maps.drawing.artwork import Artwork
from ludometry.maps.drawing.marks import Shape, Text
from ludometry.maps.drawing.outlines import SHORTEST_BORDER, STRAIT
from ludometry.maps.drawing.sheet import Sheet

MM = 72 / 25.4


def random_map(seed):
    """Give a map with no places, scattered ones, a grid of them or a heap, and any borders."""
    dice = random.Random(seed)
    size = dice.randint(1, 14)
    place = [
        lambda at: None,
        lambda at: (dice.uniform(0, 900), dice.uniform(0, 500)),
        lambda at: (at % 4, at // 4),
        lambda at: (dice.random() ** 6, 0),
    ][seed % 4]
    pairs = list(combinations(map(str, range(size)), 2))
    chosen = dice.sample(pairs, min(len(pairs), dice.randint(0, 3 * size)))
    borders = tuple(Border(*pair, one_way=dice.random() < 0.1) for pair in chosen)
    return Map("Random", tuple(Region(str(at), place(at)) for at in range(size)), borders)


def check_derived(board):
    """Compare every two regions with the map's borders, by plain distances."""
    plan = maps.plan_of(board, "regions")
    routed = {route.pair for route in plan.routes}
    assert routed <= set(board.pairs)
    for area in plan.areas:
        assert area.geom_type == "Polygon"
        assert shapely.maximum_inscribed_circle(area).length > 0.15
    for (a, one), (b, other) in combinations(enumerate(plan.areas), 2):
        if shapely.dwithin(one, other, 0.99 * STRAIT):
            assert (a, b) in board.pairs or (a, b) in board.walls
            assert (one & other).area < 1e-6
            assert (one.boundary & other.buffer(1e-5)).length >= 0.99 * SHORTEST_BORDER
        elif b in board.adjacent[a]:
            assert (a, b) in routed
    for route in plan.routes:
        for place, end in zip(route.pair, route.line[[0, -1]], strict=True):
            assert plan.areas[place].contains(shapely.Point(end))
    return plan


@pytest.mark.parametrize("seed", [*range(12), 42, 170])  # The last two squeeze a region.
def test_regions_touch_only_if_they_border_and_every_border_shows(seed):
    check_derived(random_map(seed))


@pytest.mark.parametrize("name", ["conquest/Turkey2008.map", "domination/lotr.map"])
def test_so_do_those_of_real_maps(corpus, name):
    check_derived(maps.read_map(corpus / "maps/files" / name))


@pytest.fixture(scope="module")
def risk():
    return check_derived(maps.read_map("risk"))


def test_nearly_all_of_risk_touches_and_its_far_border_is_a_jump(risk):
    jumps = [{risk.board.names[at] for at in it.pair} for it in risk.routes if it.is_jump]
    assert jumps == [{"Alaska", "Kamchatka"}]
    assert len(risk.routes) == 2  # The other crosses the Atlantic.
    assert not any(region.shape for region in risk.board.regions)


def test_a_region_far_from_the_rest_does_not_dwarf_them():
    board = row_of_three(Border("A", "B"))
    board = replace(board, regions=(*board.regions, Region("Far", (900, 0))))
    left, _, right, _ = check_derived(board).bounds
    assert right - left < 10


def drawn(plan):
    sheet = Sheet(Artwork(plan), 780, 480)
    return sheet, *sheet.whole()


def test_each_name_lies_in_its_own_region_and_on_no_other(risk):
    sheet, marks, index = drawn(risk)
    areas = [mark.geometry for mark in marks[1:43]]
    texts = [mark for mark in marks if isinstance(mark, Text) and mark.colour != "#ffffff"]
    for name, area in zip(risk.board.names, areas, strict=True):
        inside = [it.text for it in texts if area.contains(sheet.box_of(it))]
        assert " ".join(inside[:-1]) == name
    boxes = list(map(sheet.box_of, texts))
    assert all((one & other).area < 0.01 for one, other in combinations(boxes, 2))
    assert not index


def test_the_number_of_a_tiny_island_stands_beside_it():
    def square(name, x, side):
        return Region(name, shape=(((x, 0), (x + side, 0), (x + side, side), (x, side)),))

    board = Map("Isles", (square("A", 0, 100), square("B", 300, 100), square("Dot", 200, 2)), ())
    sheet, marks, index = drawn(maps.plan_of(board))
    (number,) = [it for it in marks if isinstance(it, Text) and it.text == "#1"]
    assert 0 < sheet.box_of(number).distance(sheet.areas[2]) < 10
    assert [entry.text.strip() for entry in index] == ["Dot"]


def row_of_three(*borders, **first):
    regions = (Region("A", (0, 0), **first), Region("B", (1, 0)), Region("C", (2, 0)))
    return Map("Row", regions, borders)


def test_a_closed_border_is_a_wall():
    plan = check_derived(row_of_three(Border("B", "C"), walls=("B",)))
    (wall,) = plan.walls
    assert all(plan.areas[at].buffer(0.01).contains(wall) for at in (0, 1))


@pytest.mark.parametrize(("source", "target"), ["AB", "BA"])
def test_an_arrow_points_into_the_region_that_a_one_way_border_leads_to(source, target):
    board = row_of_three(Border(source, target, one_way=True), Border("B", "C"))
    _, marks, _ = drawn(maps.plan_of(board))
    (head,) = [
        it.geometry for it in marks if isinstance(it, Shape) and it.fill and it.stroke == "#ffffff"
    ]
    assert marks[1 + board.place(target)].geometry.contains(head.centroid)


def test_a_map_of_tracks_is_a_network_with_each_cost_and_colour_in_writing():
    borders = Border("A", "B", 3, "red"), Border("A", "B", 3, "green"), Border("B", "C", 2, "red")
    plan = maps.plan_of(row_of_three(*borders))
    assert plan.style == "network"
    assert {"3 re/gr", "2 re"} <= {it.text for it in drawn(plan)[1] if isinstance(it, Text)}


def pages(board, **options):
    return list(pypdfium2.PdfDocument(maps.print_map(board, **options)))


def words(page):
    return " ".join(page.get_textpage().get_text_range().split())


def test_one_sheet_is_vector_and_has_the_bonuses_and_the_starts(risk):
    page, *cards = pages(risk.board, starts=["Peru", ["Siam", "Japan"]], cards=True)
    assert page.get_size() == pytest.approx((297 * MM, 210 * MM), abs=0.1)
    assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    for text in ("Asia +7", "Player 2: Siam, Japan", "Peru SA ★1", "Alaska – Kamchatka"):
        assert text in words(page)
    assert sum(words(each).count("Borders ") for each in cards) == 42


def test_tiles_repeat_a_strip_of_their_neighbours():
    guide, *tiles = pages(maps.read_map("cthulhu-wars-3p"), paper="letter", sheets="2x2")
    assert all(name in words(guide) for name in ("A1", "A2", "B1", "B2"))
    assert sorted(tiles[0].get_size()) == [612, 792]
    # At five pixels to the millimetre, the margins and the overlap are 50 pixels each.
    a1, a2, b1, _ = (it.render(5 / MM, grayscale=True).to_numpy().squeeze() / 1.0 for it in tiles)
    for ours, theirs in (
        (a1[50:-50, -100:-50], a2[50:-50, 50:100]),
        (a1[-100:-50, 50:-50], b1[50:100, 50:-50]),
    ):
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.8


def test_names_in_other_scripts_print_and_one_too_long_is_listed():
    names = ["Москва", "ירושלים", "A <b>&(\\ B", "Unpronounceable" * 12]
    board = Map("Ελλάδα", tuple(map(Region, names)), (Border(*names[:2]),))
    page, index = pages(board, sheets="1x1")
    assert all(text in words(page) for text in ("Ελλάδα", names[0], names[2], "#1"))
    assert "ירושלים" in words(page) or "ירושלים"[::-1] in words(page)
    assert "#1 Unpronounceable" in words(index)


@pytest.mark.parametrize(
    "options", [{"paper": "A9"}, {"sheets": "0x2"}, {"sheets": "two"}, {"sheets": "13x1"}]
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError) as caught:
        maps.print_map(maps.read_map("petersen"), **options)
    assert caught.value.field in options


def test_too_few_sheets_are_refused():
    def cell(x, y):
        return Region(f"{x} {y}", shape=(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)),))

    board = Map("Strip", tuple(cell(x, 0) for x in range(40)), ())
    with pytest.raises(ImpossibleError) as caught:
        maps.print_map(board, sheets="1x1")
    assert caught.value.field == "sheets"


def test_the_command_writes_a_pdf_or_a_picture(cli, tmp_path):
    for name, start in (("board.pdf", b"%PDF"), ("board.svg", b"<?xml")):
        cli(f"map print petersen -o {name}")
        assert (tmp_path / name).read_bytes().startswith(start)
