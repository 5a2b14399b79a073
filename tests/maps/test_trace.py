import io
import subprocess
import sys

import numpy as np
import pytest
from drawn_boards import CELLS, GRID, POINTS, SEA, grid, links, name, saved, svg, text
from PIL import Image, ImageDraw, ImageFilter

from benchmarks.tracing import SET_ASIDE, pictures, pooled, with_points
from ludometry.errors import InputError
from ludometry.maps import read_map, trace_map
from ludometry.maps.geometry import area_of


def grainy(picture):
    noise = np.random.default_rng(1).normal(0, 4, (picture.height, picture.width, 3))
    return Image.fromarray((np.array(picture) + noise).clip(0, 255).astype(np.uint8))


STYLES = {
    "thin": lambda: saved(grid(1)),
    "thick": lambda: saved(grid(7)),
    "flat": lambda: saved(grid(0, flat=True)),
    "lettered": lambda: saved(grid(lettered=True)),
    "flat lettered": lambda: saved(grid(0, flat=True, lettered=True)),
    "blurred": lambda: saved(grid().filter(ImageFilter.GaussianBlur(1.5))),
    "jpeg": lambda: saved(grid(lettered=True), "JPEG", quality=60),
    "flat jpeg": lambda: saved(grid(0, flat=True), "JPEG", quality=70),
    "grainy": lambda: saved(grainy(grid(flat=True))),
}


@pytest.mark.parametrize("points", [POINTS, None], ids=["named", "numbered"])
@pytest.mark.parametrize("style", STYLES)
def test_a_grid_has_its_sides_as_borders_and_not_its_corners(style, points):
    traced = trace_map(STYLES[style](), points=points)
    assert traced.map.names == tuple(name(*cell) for cell in CELLS)
    assert links(traced) == GRID
    assert area_of(traced.map.region("6")).bounds == pytest.approx((140, 140, 240, 240), abs=4)
    assert area_of(traced.map.region("6")).area == pytest.approx(10_000, rel=0.1)


def test_one_outline_may_be_much_thicker_than_the_rest():
    picture = grid(1)
    ImageDraw.Draw(picture).line((240, 40, 240, 339), "black", 12)
    assert links(trace_map(saved(picture), points=POINTS)) == GRID


def test_a_world_that_wraps_joins_its_left_and_right():
    picture = saved(grid(margin=0))
    seam = {frozenset((name(row, 0), name(row, 3))) for row in range(3)}
    assert links(trace_map(picture)) == GRID
    assert links(trace_map(picture, wraps=True)) == GRID | seam


def test_a_region_of_its_own_colour_keeps_its_islands_and_an_offshore_point():
    picture = grid(0, flat=True)
    ImageDraw.Draw(picture).rectangle((5, 5, 20, 20), picture.getpixel((400, 300)))
    points = text(POINTS.text.replace("1,90,90", "1,35,90", 1))
    traced = trace_map(saved(picture), points=points)
    assert links(traced) == GRID
    assert len(traced.map.region("12").shape) == 2


def test_flat_colours_need_no_sea_and_a_sea_may_be_a_region():
    assert links(trace_map(saved(grid(0, flat=True, margin=0)))) == GRID
    points = text(POINTS.text + "Sea,5,5")
    board = trace_map(saved(grid(0, flat=True)), points=points).map
    assert set(board.names) - set(board.neighbours("Sea")) == {"6", "7", "Sea"}


def islands(colour=None, period=12):
    picture = grid(margin=140)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((240, 100, 439, 480), SEA)
    for x in range(243, 436, period) if colour else ():
        pen.rectangle((x, 288, x + 6, 290), colour)
    return saved(picture)


@pytest.mark.parametrize(("colour", "period"), [("red", 12), ("black", 12), ("red", 6)])
def test_a_drawn_route_is_followed_across_the_sea(colour, period):
    borders = trace_map(islands(colour, period)).map.borders
    assert [(b.source, b.target) for b in borders if b.kind == "sea"] == [("3", "4")]


def test_an_undrawn_crossing_is_only_suggested():
    traced = trace_map(islands())
    assert len(traced.map.borders) == 4
    assert sum("sea route" in each.reason for each in traced.suggestions) == 1


def test_shapes_are_in_the_pixels_of_a_picture_that_was_shrunk():
    picture = Image.new("RGB", (8000, 200), "red")
    ImageDraw.Draw(picture).rectangle((6000, 0, 8000, 200), "blue")
    board = trace_map(saved(picture), points=text("A,10,10\nB,7000,100")).map
    assert area_of(board.region("B")).bounds == pytest.approx((6000, 0, 8000, 200), abs=6)
    assert board.neighbours("A") == ["B"]


CLONES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 9 + "</g>" for n in range(12))


@pytest.mark.parametrize(
    ("picture", "points", "message"),
    [
        (saved(Image.new("RGB", (50, 50), "white")), None, "blank"),
        (saved(grid()), "A,90,90\nB,900,90", "line 2: 'B' at 900, 90 is outside"),
        (saved(grid()), "A,90,90\na,190,90", "already on line 1"),
        (text("no picture"), None, "no picture"),
        (svg(""), None, "no closed shapes"),
        (svg('<path d="M0 0L9"/>'), None, "damaged"),
        (svg('<g id="g0"/>' + CLONES), None, "copy too much"),
        (svg('<g id="a"><use href="#a"/></g>'), None, "copy too much"),
        (text('<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>'), None, "entities"),
    ],
)
def test_unusable_input_is_refused(picture, points, message):
    with pytest.raises(InputError, match=message):
        trace_map(picture, points=points and text(points))


def test_corrections_change_regions_and_borders():
    changes = text(
        "rename: {1: Keep}\nmerge:\n  - [Keep, 2]\nremove regions: [12]\n"
        "remove borders:\n  - Keep, 5\nadd borders:\n  - [Keep, 3]\nadd sea routes:\n  - [Keep, 9]"
    )
    board = trace_map(saved(grid()), corrections=changes).map
    assert board.neighbours("Keep") == ["3", "6", "9"]
    assert len(board.regions) == 10
    assert area_of(board.region("Keep")).area == pytest.approx(20_000, rel=0.05)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ("add borders:\n  - [1, Atlantis]", "line 2: there is no region"),
        ("add borders:\n  - [1]", "two different regions"),
        ("rename: {1: 2}", "two regions are called"),
        ("paint: [1]", "no correction"),
    ],
)
def test_a_wrong_correction_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        trace_map(saved(grid()), corrections=text(changes))


def test_the_command_saves_a_map_and_an_overlay(cli, write, tmp_path):
    write(saved(grid()).data, "board.png")
    found = cli.json("map trace board.png -o board.yaml")
    assert set(map(frozenset, found["links"])) == GRID
    assert all(region.shape for region in read_map(tmp_path / "board.yaml").regions)
    assert Image.open(tmp_path / "board-overlay.png").width >= 480
    assert "not overwritten" in cli.refusal("map trace board.png --overlay board.png")


def test_two_points_in_one_region_split_it_with_a_warning(cli, write):
    write(saved(grid()).data, "board.png")
    write("A,60,90\nB,120,90", "points.csv")
    done = cli("map trace board.png --points points.csv")
    assert "lie in one region" in done.err
    assert "2 regions, 1 border" in done.out


def test_tracing_without_the_extra_says_how_to_install_it():
    code = (
        "import sys; sys.modules.update(skimage=None, svgelements=None);"
        "from ludometry.cli import main; main(['map', 'trace', 'board.png'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    said = " ".join(done.stderr.split())
    assert "needs the vision extra" in said
    assert f'{sys.executable} -m pip install "ludometry[vision]"' in said


@pytest.mark.long
def test_the_overlay_can_leave_out_its_labels_and_its_tint(cli, write, tmp_path):
    write(saved(grid()).data, "board.png")

    def overlay(options):
        cli(f"map trace board.png --overlay out.png {options}")
        return np.array(Image.open(tmp_path / "out.png"))

    full, unnamed, plain = map(overlay, ("", "--no-labels", "--no-labels --no-tint"))
    assert 0 < (full != unnamed).mean() < 0.02
    assert tuple(plain[200, 200]) == (255, 255, 255) != tuple(unnamed[200, 200])


def test_labels_keep_off_printed_names():
    traced = trace_map(saved(grid(lettered=True)), points=POINTS)
    named, unnamed = (Image.open(io.BytesIO(traced.overlay(labels=on))) for on in (True, False))
    is_label = (np.array(named) != np.array(unnamed)).any(axis=2)
    printed = np.array(grid(lettered=True).resize(named.size)) != np.array(
        grid().resize(named.size)
    )
    assert (is_label & printed.any(axis=2)).sum() < is_label.sum() / 5


@pytest.mark.long
def test_the_real_pictures_that_were_tuned_on_stay_well_traced(corpus):
    scores = {
        each.name: with_points(each) for each in pictures(corpus) if each.name not in SET_ASIDE
    }
    assert pooled(scores.values()) >= 0.96
    assert {name for name, counts in scores.items() if pooled([counts]) < 0.91} == set()


@pytest.mark.long
def test_a_real_board_as_a_jpeg_keeps_its_regions_whole(corpus):
    picture = Image.open(corpus / "maps/files/conquest/World.bmp").convert("RGB")
    assert 42 <= len(trace_map(saved(picture, "JPEG", quality=90)).map.regions) <= 45


@pytest.mark.long
def test_a_real_board_of_tracks_is_no_board_of_regions(corpus):
    with pytest.raises(InputError, match="no board of regions"):
        trace_map(corpus / "maps/files/not-maps/ttr_usa.jpg")
