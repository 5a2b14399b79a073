"""Boards as artists draw them: lettered, painted, in pieces and joined by routes."""

import numpy as np
import pytest
from drawn_boards import CELLS, GRID, POINTS, SEA, grid, links, name, saved, text
from PIL import Image, ImageDraw, ImageFont

from ludometry.errors import InputError
from ludometry.maps import trace_map
from ludometry.maps.geometry import area_of

both_ways = pytest.mark.parametrize("points", [POINTS, None], ids=["named", "numbered"])


def pairs(*names):
    return set(map(frozenset, names))


@both_ways
def test_a_name_that_runs_from_outline_to_outline_does_not_cut_its_region(points):
    picture = grid(lettered=True)
    pen = ImageDraw.Draw(picture)
    pen.text((190, 160), "WMWMWM", "black", ImageFont.load_default(19), "mm", stroke_width=1)
    traced = trace_map(saved(picture), points=points)
    assert links(traced) == GRID
    assert area_of(traced.map.region("6")).area == pytest.approx(10_000, rel=0.1)


@both_ways
def test_painted_fills_are_regions(points):
    grain = Image.fromarray(np.random.default_rng(1).normal(0, 6, (95, 120)).astype(np.float32))
    shading = np.array(grain.resize((480, 380))) - np.linspace(20, 70, 480)
    painted = (np.array(grid(lettered=True)) + shading[..., None]).clip(0, 255).astype(np.uint8)
    assert links(trace_map(saved(Image.fromarray(painted)), points=points)) == GRID


@both_ways
def test_a_disc_for_the_armies_is_part_of_its_region(points):
    picture = grid()
    for row, column in CELLS:
        ImageDraw.Draw(picture).circle((90 + 100 * column, 90 + 100 * row), 9, "yellow", "black")
    assert links(trace_map(saved(picture), points=points)) == GRID


@both_ways
def test_a_bold_outline_in_another_ink_is_a_border(points):
    picture = grid(1)
    ImageDraw.Draw(picture).line((240, 40, 240, 339), "darkred", 9)
    assert links(trace_map(saved(picture), points=points)) == GRID


@both_ways
def test_continents_drawn_apart_border_along_the_gap_but_not_across_its_corners(points):
    picture = grid(0, flat=True)
    ImageDraw.Draw(picture).line((240, 0, 240, 380), SEA, 14)
    assert links(trace_map(saved(picture), points=points)) == GRID


def test_a_river_through_one_land_is_only_suggested_as_a_border():
    picture = grid(0, flat=True)
    ImageDraw.Draw(picture).line((240, 0, 240, 142), SEA, 5)
    traced = trace_map(saved(picture), points=POINTS)
    assert links(traced) == GRID - pairs("23")
    assert ["2", "3"] in [each.to_dict()["regions"] for each in traced.suggestions]


def test_a_slender_region_is_no_stroke_though_the_waves_have_its_colour():
    picture = grid(margin=140)
    pen = ImageDraw.Draw(picture)
    for y in range(4, 100, 6):
        pen.line([(0, y), (679, y), (679, y + 6)], "white", 2)
    pen.rectangle((150, 440, 225, 451), "white", "black")
    rows = [f"{name(r, c)},{190 + 100 * c},{190 + 100 * r}" for r, c in CELLS]
    board = trace_map(saved(picture), points=text("\n".join([*rows, "Spit,190,446"]))).map
    assert board.neighbours("Spit") == ["9"]


def test_a_legend_is_no_region():
    picture = grid(margin=140)
    for y in (20, 60, 100):
        ImageDraw.Draw(picture).rectangle((10, y, 60, y + 40), "orange", "black")
    assert links(trace_map(saved(picture))) == GRID


ISLANDS = {"A": (80, 70), "B": (400, 70), "C": (80, 310), "D": (400, 310)}


def archipelago(*lines, ink="red", islet=None):
    picture = Image.new("RGB", (480, 380), SEA)
    pen = ImageDraw.Draw(picture)
    for line in lines:
        pen.line([ISLANDS.get(stop, stop) for stop in line], ink, 2)
    for spot in ISLANDS.values():
        pen.circle(spot, 40, "white", "black")
    spots = dict(ISLANDS)
    if islet:
        pen.circle(islet, 3, "white", "black")
        spots["I"] = islet
    points = "".join(f"{label},{x},{y}\n" for label, (x, y) in spots.items())
    return links(trace_map(saved(picture), points=text(points)))


@pytest.mark.parametrize("ink", ["red", "black"])
def test_routes_that_cross_go_straight_on(ink):
    assert archipelago("AD", "BC", ink=ink) == pairs("AD", "BC")


def test_routes_that_meet_at_an_islet_end_there():
    islet = (240, 190)
    assert archipelago("AD", ("B", islet), islet=islet) == pairs("AI", "BI", "DI")


def test_routes_that_leave_by_the_edge_return_at_the_same_height():
    west = [("A", (6, 70)), ("C", (6, 310))]
    east = [("B", (473, 70)), ("D", (473, 310))]
    assert archipelago(*west, *east) == pairs("AB", "CD")


def test_an_undrawn_strait_is_bridged_with_a_warning(cli, write):
    picture = Image.new("RGB", (400, 200), SEA)
    for x in (125, 275):
        ImageDraw.Draw(picture).circle((x, 100), 50, "white", "black")
    write(saved(picture).data, "board.png")
    done = cli("map trace board.png")
    assert "2 regions, 1 border" in done.out
    assert "no line is drawn" in done.err


def test_a_point_that_finds_only_a_speck_is_warned_of(cli, write):
    picture = grid(margin=140)
    ImageDraw.Draw(picture).circle((30, 30), 4, "white", "black")
    write(saved(picture).data, "board.png")
    rows = [f"{name(r, c)},{190 + 100 * c},{190 + 100 * r}" for r, c in CELLS]
    write("\n".join([*rows, "Dot,30,30"]), "points.csv")
    assert "only a speck was found for 'Dot'" in cli("map trace board.png --points points.csv").err


def test_a_page_of_writing_is_no_board():
    picture = Image.new("RGB", (480, 380), "white")
    pen = ImageDraw.Draw(picture)
    pen.text((9, 9), "Rules of the game, in brief\n" * 12, "black", ImageFont.load_default(24))
    pen.ellipse((380, 40, 430, 90), "red", "black")
    pen.ellipse((380, 140, 430, 190), "green", "black")
    with pytest.raises(InputError, match="no board of regions"):
        trace_map(saved(picture, "JPEG"))
