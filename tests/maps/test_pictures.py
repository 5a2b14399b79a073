import gc
import re
import subprocess
import sys
import weakref
from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest
import shapely
from defusedxml.ElementTree import fromstring
from support import AWKWARD_NAMES, map_of

from ludometry.drawing.labels import text_width
from ludometry.maps import Border, Map, Region, analyze, judge_starts, paths_from, read_map
from ludometry.maps.drawing.artwork import ROCK
from ludometry.maps.drawing.boards import overlaid
from ludometry.maps.drawing.charts import bubble_picture
from ludometry.maps.drawing.colours import DEPTH
from ludometry.maps.drawing.marks import Bitmap, Shape, Text
from ludometry.maps.drawing.overlays import measure_picture, paths_picture, starts_picture
from ludometry.maps.drawing.plan import plan_for_pictures
from ludometry.maps.drawing.tracks import Pen, route_pens
from ludometry.maps.formats import BUILT_IN
from ludometry.maps.measures.comparison import Comparison
from ludometry.maps.measures.highlights import dividing_lines
from ludometry.maps.measures.report import comparison_page, report_page


def texts(picture):
    return [mark for mark in picture.marks if isinstance(mark, Text)]


def shapes(picture):
    return [mark for mark in picture.marks if isinstance(mark, Shape)]


def regions(picture):
    return [mark for mark in shapes(picture) if mark.place is not None]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_region_is_named_and_no_names_overlap(name):
    board = read_map(name)
    picture = measure_picture([analyze(board)], "betweenness")
    written = "".join(text.text for text in texts(picture)).replace(" ", "")
    assert all(name.replace(" ", "") in written for name in board.names)
    boxes = [shapely.box(*it.bounds(text_width)) for it in texts(picture) if it.centred]
    assert all((one & other).area < 0.01 for one, other in combinations(boxes, 2))


@pytest.mark.parametrize("name", ["risk", "cthulhu-wars-5p", "petersen"])
def test_every_bubble_is_named_and_no_names_overlap(name):
    analysis = analyze(read_map(name))
    picture = bubble_picture(analysis, dividing_lines(analysis.regions))
    assert {it.text for it in texts(picture)} > set(analysis.map.names)
    assert sorted(it.place for it in regions(picture)) == list(range(len(analysis.regions)))
    boxes = [shapely.box(*it.bounds(text_width)) for it in texts(picture) if it.centred]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_the_report_is_self_contained_and_names_stay_text():
    page = report_page(analyze(map_of(nx.path_graph([*AWKWARD_NAMES, "</script><img src=x>"]))))
    assert "&lt;b&gt;" in page
    assert "$x_1$" in page
    assert "<b>" not in page
    assert "<img" not in page
    assert not re.search(r"""(src|href)=["'](?!#|data:)""", page)


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2), nx.complete_graph(4)]
)
def test_maps_with_nothing_to_tell_apart_still_get_a_report(graph):
    assert report_page(analyze(map_of(graph))).count("<svg") >= 4


def test_a_crowded_picture_says_that_it_leaves_out_borders_only_if_it_does():
    grid = map_of(nx.grid_2d_graph(50, 50)).to_svg()
    tangle = map_of(nx.gnm_random_graph(1600, 12_000, seed=1)).to_svg()
    assert "borders are left out" not in grid
    assert "borders are left out" in tangle


def railway(*borders, impassable=""):
    places = {"A": (0, 0), "B": (10, 0), "C": (10, 6), "D": (0, 6)}
    regions = tuple(Region(name, at, impassable=name in impassable) for name, at in places.items())
    return Map("Railway", regions, borders)


def test_parallel_routes_lie_side_by_side_in_their_own_colours_with_their_cost():
    board = railway(Border("A", "B", 3, "Red"), Border("B", "A", 3, "blue"), Border("B", "C", 12))
    picture = overlaid(board)
    red, blue = (
        next(it.geometry for it in shapes(picture) if it.fill == paint)
        for paint in ("#d7301f", "#1f6fd0")
    )
    assert len(red.geoms) == len(blue.geoms) == 3
    assert 0 < red.distance(blue) < 5
    assert {"3 Re/bl", "12", "red", "blue"} <= {text.text for text in texts(picture)}


@pytest.mark.parametrize(("kinds", "is_black"), [("KRGY", True), ("KR", False), ("KRTU", False)])
def test_letters_are_colours_only_if_there_are_several_and_all_are(kinds, is_black):
    pens = route_pens([Border("A", "B", kind=kind) for kind in kinds], Pen("#888888", 1))
    assert len({pen.colour for pen in pens.values()}) == len(kinds)
    assert (pens["K"].colour == "#111111") == is_black


def test_impassable_regions_keep_their_look_under_any_fills():
    board = railway(Border("A", "B"), Border("B", "C"), impassable="C")
    picture = paths_picture(paths_from(board, "A"))
    assert [it.fill for it in regions(picture)[:3]] == [DEPTH[0], DEPTH[-1], ROCK]
    assert "Impassable" in picture.svg()
    assert "Impassable" not in railway(Border("A", "B")).to_svg()


def grid(side):
    cells = list(nx.grid_2d_graph(side, side))
    board = map_of(nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)))
    placed = (replace(it, position=cells[int(it.name)]) for it in board.regions)
    return replace(board, regions=tuple(placed))


@pytest.mark.parametrize("side", [4, 18])
def test_each_arrow_of_a_path_leads_into_the_next_region(side):
    board = grid(side)
    paths = paths_from(board, "0")
    picture = paths_picture(paths)
    areas = [it.geometry for it in regions(picture)]
    lines = [it.geometry for it in shapes(picture) if it.stroke == "#d55e00"]
    for line, (name, before) in zip(lines, paths.previous.items(), strict=True):
        for end, region in zip(line.boundary.geoms, (before, name), strict=True):
            assert end.distance(areas[board.place(region)]) < 1


def test_a_sketch_keeps_costs_and_one_way_borders():
    board = grid(18)
    first, second, *rest = board.borders
    board = replace(board, borders=(replace(first, cost=777), replace(second, one_way=True), *rest))
    plan = plan_for_pictures(board)
    assert (len(plan.routes), len(plan.links)) == (2, len(rest))
    assert {"777", "One way only"} <= {text.text for text in texts(overlaid(board))}


def test_a_huge_map_is_pixels_in_the_right_colours():
    picture = paths_picture(paths_from(grid(56), "0"))
    (bitmap,) = [mark for mark in picture.marks if isinstance(mark, Bitmap)]
    colours = {"#" + bytes(colour).hex() for _, colour in bitmap.image.getcolors()}
    assert {DEPTH[0], DEPTH[-1]} <= colours
    assert not regions(picture)


def test_a_tangle_is_a_network():
    assert plan_for_pictures(map_of(nx.complete_graph(12))).style == "network"
    assert plan_for_pictures(read_map("cthulhu-wars-3p")).style == "regions"


def test_a_shared_region_has_the_stripes_of_both_starts():
    picture = starts_picture(judge_starts(map_of(nx.path_graph("ABC")), ["A", "C"]))
    one, shared, other = regions(picture)
    inside = [it for it in shapes(picture) if shared.geometry.buffer(0.1).contains(it.geometry)]
    assert {one.fill, other.fill} <= {it.fill for it in inside}


def test_an_svg_holds_any_name_as_text():
    names = ["<b>&amp;", "\U00016a40\U0010fffd", "a\x01b", "北京"]
    found = set(fromstring(map_of(nx.path_graph(names)).to_svg()).itertext())
    assert {names[0], names[1], names[3]} <= found


def test_a_map_that_was_drawn_is_freed():
    board = railway(Border("A", "B"))
    board.to_svg()
    reference = weakref.ref(board)
    del board
    gc.collect()
    assert reference() is None


def test_an_svg_of_a_map_does_not_wait_for_matplotlib():
    code = "import sys; from ludometry import maps; maps.read_map('petersen').to_svg(); "
    subprocess.run(
        [sys.executable, "-c", code + "sys.exit('matplotlib' in sys.modules)"], check=True
    )


def test_a_comparison_has_no_column_without_a_heading():
    page = comparison_page(Comparison((analyze(read_map("petersen")),) * 2))
    assert "<th>Figure</th>" in page
    assert "<th></th>" not in page
