import re
from dataclasses import replace
from itertools import combinations

import matplotlib
import networkx as nx
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from support import AWKWARD_NAMES, map_of

from ludometry.drawing.theme import STYLE
from ludometry.maps import Border, Map, Movement, Region, analyze, judge_starts, read_map
from ludometry.maps.drawing.boards import measure_picture, plain_picture
from ludometry.maps.drawing.charts import bubble_picture
from ludometry.maps.formats import BUILT_IN
from ludometry.maps.measures.comparison import Comparison
from ludometry.maps.measures.highlights import dividing_lines
from ludometry.maps.measures.report import comparison_page, report_page


def drawn(picture):
    with matplotlib.rc_context(STYLE):
        figure = Figure((picture.width, picture.height), dpi=72)
        picture.draw(figure)
        FigureCanvasAgg(figure).draw()
    return figure.axes[0]


def label_boxes(picture, names):
    with matplotlib.rc_context(STYLE):
        texts = [text for text in drawn(picture).texts if text.get_text() in names]
        return [(text.get_text(), Text.get_window_extent(text)) for text in texts]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_region_is_labelled_and_no_labels_overlap(name):
    analysis = analyze(read_map(name))
    bubbles = bubble_picture(analysis, dividing_lines(analysis.regions))
    for picture in (measure_picture([analysis], "betweenness"), bubbles):
        boxes = label_boxes(picture, analysis.map.names)
        if picture is not bubbles or len(analysis.regions) < 50:  # A crowded chart names a few.
            assert {text for text, _ in boxes} == set(analysis.map.names)
        assert not [
            (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
        ]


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


def key_of(axes):
    return [text.get_text().strip() for key in axes.artists for text in key.get_texts()]


def test_parallel_routes_lie_side_by_side_in_their_own_colours_with_their_cost():
    board = railway(Border("A", "B", 3, "Red"), Border("B", "A", 3, "blue"), Border("B", "C", 12))
    axes = drawn(plain_picture(board))
    tracks = axes.collections[0]
    red, blue, _ = tracks.get_colors()
    one, other, _ = tracks.get_segments()
    assert (red[:3].argmax(), blue[:3].argmax()) == (0, 2)
    assert one[0][1] == one[1][1] == pytest.approx(-other[0][1]) != 0
    assert [text.get_text() for text in axes.texts if text.get_text().isdigit()] == ["3", "12"]
    assert key_of(axes) == ["Red route", "blue route"]


@pytest.mark.parametrize(("kinds", "is_black"), [("KRGY", True), ("KR", False), ("KRTU", False)])
def test_letters_are_colours_only_if_there_are_several_and_all_are(kinds, is_black):
    axes = drawn(plain_picture(railway(*(Border("A", "B", kind=kind) for kind in kinds))))
    colours = [to_hex(colour) for colour in axes.collections[0].get_colors()]
    assert len(set(colours)) == len(kinds)
    assert (colours[0] == "#111111") == is_black


def test_a_cost_that_does_not_fit_is_left_out_and_the_picture_says_so():
    regions = (Region("A", (0, 0)), Region("B", (0.1, 0)), Region("C", (10, 5)))
    svg = Map("Tight", regions, (Border("A", "B", 77), Border("B", "C", 88))).to_svg()
    assert ">88<" in svg
    assert ">77<" not in svg
    assert "costs, where they fit" in svg


@pytest.mark.parametrize("has_shapes", [False, True])
def test_impassable_regions_are_hatched_and_have_a_key(has_shapes):
    board = railway(Border("A", "B"), Border("B", "C"), impassable="C")
    if has_shapes:
        square = [(-5, -3), (5, -3), (5, 3), (-5, 3)]
        regions = [
            replace(it, shape=(tuple((it.position[0] + x, it.position[1] + y) for x, y in square),))
            for it in board.regions
        ]
        board = replace(board, regions=tuple(regions))
    axes = drawn(plain_picture(board))
    shapes, dots = (each for each in axes.collections if each.get_hatch())
    assert (len(shapes.get_paths()), len(dots.get_offsets())) == ((1, 0) if has_shapes else (0, 1))
    assert key_of(axes) == ["Impassable"]
    assert key_of(drawn(plain_picture(railway(Border("A", "B"))))) == []


def test_a_grid_too_large_to_hatch_has_a_plain_key():
    board = Movement(blocked=["0"]).usable(map_of(nx.path_graph(1501)))
    axes = drawn(plain_picture(board))
    (key,) = axes.artists
    assert not any(each.get_hatch() for each in (*axes.collections, *key.get_patches()))
    assert key_of(axes) == ["Impassable"]


def test_the_marks_on_a_picture_of_starts_are_explained():
    svg = judge_starts(read_map("diplomacy"), ["Paris", "Rome"]).to_svg()
    assert "Stars are homes. A number after + is a value." in svg


def test_a_comparison_has_no_column_without_a_heading():
    page = comparison_page(Comparison((analyze(read_map("petersen")),) * 2))
    assert "<th>Figure</th>" in page
    assert "<th></th>" not in page
