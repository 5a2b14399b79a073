"""Which of an SVG's shapes are regions."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import shapely

from ludometry.core.notices import notify
from ludometry.core.words import counted, fold, listed, quoted
from ludometry.errors import InputError
from ludometry.maps.trace.svg.figures import Figure

_OUT_OF_PLAY = re.compile(r"impass[ai]ble|unplayable", re.I)
_PREFIX = re.compile(r"[A-Za-z]*_")
_FEWEST_ALIKE = 10


def layers_of(figures: list[Figure]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(layer for figure in figures for layer in figure.layers))


def in_layer(figures: list[Figure], layer: str) -> list[Figure]:
    inside = [each for each in figures if fold(layer) in map(fold, each.layers)]
    if not inside:
        have = listed(layers_of(figures), most=12) or "none"
        raise InputError(
            f"the picture has no layer {quoted(layer)}. It has: {have}.",
            code="unknown_name",
            field="layer",
        )
    return inside


def regions_among(figures: list[Figure], page: float) -> list[Figure]:
    """Leave out what is hidden, a backdrop, specks, markers, and what its name sets apart.

    If some shapes are named Territory_N, as Warzone has it, there are no others.
    """
    if figures[0].is_territory or len(figures) == 1:
        return figures
    figures = [each for each in figures if each.shows] or figures
    figures = [each for each in figures if page / 50_000 < each.area < 0.9 * page]
    markers = _markers(figures)
    figures = [each for at, each in enumerate(figures) if at not in markers]
    if markers:
        notify(f"{counted(len(markers), 'small shape')} on top of regions count as markers.")
    return _in_play(figures)


def _markers(figures: list[Figure]) -> set[int]:
    """Find the layers, and the sets of one size, that are tiny shapes on many larger ones."""
    bodies = np.array([each.body for each in figures], object)
    areas = shapely.area(bodies)
    spots, under = shapely.STRtree(bodies).query(shapely.point_on_surface(bodies), "within")
    hosts: dict[int, int] = {}
    for at, host in zip(spots.tolist(), under.tolist(), strict=True):
        if areas[at] < areas[host] <= areas[hosts.get(at, host)]:
            hosts[at] = host
    sets = defaultdict(list)
    for at, figure in enumerate(figures):
        for key in (*figure.layers, float(f"{areas[at]:.3g}")):
            sets[key].append(at)
    markers = set()
    for members in sets.values():
        homes = list({hosts[at] for at in members if at in hosts})
        is_on_top = sum(at in hosts for at in members) >= 0.8 * len(members)
        if (
            is_on_top
            and len(homes) > 2
            and np.median(areas[members]) < np.median(areas[homes]) / 15
        ):
            markers.update(members)
    return markers


def _in_play(figures: list[Figure]) -> list[Figure]:
    """If nearly all names start alike, as in "land_12", the few others are artwork."""
    starts = Counter(match[0] for each in figures if (match := _PREFIX.match(each.name)))
    start, count = starts.most_common(1)[0] if starts else ("", 0)
    if count < max(_FEWEST_ALIKE, 0.9 * len(figures)):
        start = ""
    kept, left_out = [], []
    for each in figures:
        if each.name.startswith(start) and not _OUT_OF_PLAY.search(f"{each.name} {each.classes}"):
            kept.append(replace(each, name=each.name[1:]) if start == "_" else each)
        else:
            left_out.append(quoted(each.name) if each.name else "a shape with no name")
    if left_out:
        notify(f"left out as artwork or impassable: {listed(left_out, most=8)}.")
    return kept
