"""Borders traced from third-party map pictures, against the true ones."""

import csv
import json
import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import Line, chromium, corpus, timed
from benchmarks.packaged_boards import boards
from ludometry.files.images import read_image
from ludometry.files.source import open_source
from ludometry.maps import trace_map
from ludometry.maps.geometry import areas_of

# These were set aside until the method was fixed. A fault was then mended on under-the-sea.
# Nothing was tuned on the others: to keep it so, do not look at where they fail.
SET_ASIDE = (
    "teg-art",
    "teg-plain",
    "geoscape-plain",
    "war-for-the-center",
    "under-the-sea",
    "diplomacy-ancmed",
)
GROWTH = 4
FARTHEST_POINT = 25


@dataclass(frozen=True)
class Picture:
    name: str
    image: Path
    points: Path
    borders: set


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def pictures(shared):
    folder = shared / "maps" / "pictures"
    for index in ("index.json", "more.json"):
        for name, entry in json.loads((folder / index).read_text()).items():
            rows = rows_of(folder / f"{name}-borders.csv")
            borders = {frozenset((row["from"], row["to"])) for row in rows}
            yield Picture(name, folder / entry["image"], folder / f"{name}-points.csv", borders)


def counts(links, picture):
    """Give the borders found, the false ones and the true ones."""
    links = set(map(frozenset, links))
    return len(links & picture.borders), len(links - picture.borders), len(picture.borders)


def pooled(all_counts):
    found, false, borders = map(sum, zip(*all_counts, strict=True))
    return 2 * found / (found + false + borders)


def interval(all_counts):
    """Give a 95% interval for `pooled`, by drawing pictures with replacement."""
    draws = np.random.default_rng(1).choice(all_counts, (2000, len(all_counts)))
    return np.percentile([pooled(draw) for draw in draws], [2.5, 97.5])


def with_points(picture):
    return counts(trace_map(picture.image, points=picture.points).to_dict()["links"], picture)


def without_points(picture):
    """Name each region after the nearest true point, one to one. A border of any other is false."""
    board = trace_map(picture.image).map
    rows = rows_of(picture.points)
    points = shapely.points([(float(row["x"]), float(row["y"])) for row in rows])
    apart = shapely.distance(points[:, None], np.array(areas_of(board.regions), object))
    apart = np.nan_to_num(apart, nan=FARTHEST_POINT).clip(0, FARTHEST_POINT)
    matches = zip(*linear_sum_assignment(apart), strict=True)
    names = {at: rows[row]["name"] for row, at in matches if apart[row, at] < FARTHEST_POINT}
    return counts([[names.get(at, at) for at in pair] for pair in board.pairs], picture)


def baseline(picture):
    """Grow each region that we find by 4 pixels, and link those that then meet."""
    from skimage.segmentation import expand_labels

    from ludometry.maps.trace.regions.points import read_points
    from ludometry.maps.trace.regions.raster import raster_segmentation
    from ludometry.maps.trace.regions.segmentation import side_by_side

    pixels, scale = read_image(open_source(picture.image), longest=4000)
    seeds = list(read_points(open_source(picture.points), pixels.shape, scale))
    grown = expand_labels(raster_segmentation(pixels, seeds, wraps=False).labels, GROWTH)
    pairs = set(zip(*(grown.flat[side].tolist() for side in side_by_side(grown)), strict=True))
    return counts([[seeds[at - 1].name for at in pair] for pair in pairs if all(pair)], picture)


def figure(all_counts):
    low, high = interval(all_counts)
    return f"F1 {pooled(all_counts):.3f} ({low:.2f} to {high:.2f})"


def lines_for(group, chosen, target):
    ours, plain = [], []
    for picture in chosen:
        seconds, found = timed(partial(with_points, picture))
        ours.append(found)
        plain.append(baseline(picture))
        figures = f"F1 {pooled([found]):.3f} in {seconds:.1f} s"
        yield Line(f"Tracing {picture.name}", figures, f"baseline: {pooled(plain[-1:]):.3f}")
    what = f"Tracing {len(chosen)} {group}"
    yield Line(
        what, figure(ours), f"baseline: {pooled(plain):.3f}", str(target), pooled(ours) >= target
    )
    yield Line(f"{what}, without points", figure(list(map(without_points, chosen))), "")


def tracing():
    if not corpus():
        yield Line("Tracing map pictures", "skipped: LUDOMETRY_CORPUS is not set", "")
        return
    every = list(pictures(corpus()))
    tuned = [each for each in every if each.name not in SET_ASIDE]
    yield from lines_for("tuned-on pictures", tuned, 0.95)
    set_aside = [each for each in every if each.name in SET_ASIDE]
    yield from lines_for("set-aside pictures, one of them tuned on", set_aside, 0.92)


def packaged():
    packages = os.environ.get("LUDOMETRY_PACKAGES")
    if not packages:
        yield Line("Tracing packaged boards", "skipped: LUDOMETRY_PACKAGES is not set", "")
        return
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        if not browser:
            return
        chosen = [Picture(*board) for board in boards(browser, Path(packages), Path(folder))]
        yield from lines_for("pictures that nothing was tuned on", chosen, 0.92)


ALL = {tracing: None, packaged: None}
