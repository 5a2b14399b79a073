"""Where a board's regions lie: at the map's points, moved to give room and to untangle borders.

Sites are in units of about one border's length.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import scipy

from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.network import Floats, Pair, Places

if TYPE_CHECKING:
    from ludometry.maps.model import Map

_APART = 0.9
_CLEAR = 0.55  # Between a site and the line that joins two others, if it can be had.
_PAGE = 1.6  # The width of the room on a page, over its height.
_WIDEST_BLANK = 2.5  # A wider band with no site in it is narrowed, so that outliers come near.
_TRIES = 48
_MOST_WORK = 1_500_000  # In pairs of lines that are compared, for each try.


def sites_of(board: Map, pairs: Sequence[Pair]) -> Floats:
    """Place the regions so that lines can join these pairs. The map's own places move little."""
    points, is_placed = positions(board), has_places(board)
    distinct = np.unique(points, axis=0)
    gaps = (
        scipy.spatial.KDTree(distinct).query(distinct, 2)[0][:, 1]
        if len(distinct) > 1
        else np.ones(1)
    )
    points = (points - points.min(axis=0)) / (1.15 * np.median(gaps))
    for values in points.T:
        order = np.argsort(values)
        values[order] = np.minimum(np.diff(values[order], prepend=0), _WIDEST_BLANK).cumsum()
    width, height = np.ptp(points, axis=0) + 1
    if width > 0.9 * height:
        points[:, 0] *= np.clip(_PAGE * height / width, 1, 1.3)
    random = np.random.default_rng(0)
    points = _spread(points + random.normal(scale=0.003, size=points.shape))
    ends = np.array(pairs, int).reshape(-1, 2)
    return _spread(_untangled(points, ends, 0.4 if is_placed else 0.8, random))


def _spread(points: Floats) -> Floats:
    for _ in range(400):
        near = scipy.spatial.KDTree(points).query_pairs(0.98 * _APART, output_type="ndarray")
        if not len(near):
            break
        along = points[near[:, 1]] - points[near[:, 0]]
        push = 0.4 * along * (_APART / np.hypot(*along.T) - 1)[:, None]
        np.add.at(points, near[:, 1], push)
        np.add.at(points, near[:, 0], -push)
    return points


def _untangled(points: Floats, ends: Places, reach: float, random: np.random.Generator) -> Floats:
    """Move one site at a time to the best of some spots nearby, for a fixed amount of work."""
    sites = points @ np.array([1, 1j])
    homes = sites.copy()
    for _ in range(min(12, _MOST_WORK // (2 * len(ends) ** 2 + 1))):
        for place in np.unique(ends).tolist():
            if _faults(sites, ends, place, sites[[place]])[0] < 0.05:
                continue
            steps = random.normal(size=(_TRIES, 2)) @ np.array([1, 1j])
            spots = sites[place] + reach * np.linspace(0, 1.2, _TRIES) * steps
            straying = 0.12 * (np.abs(spots - homes[place]) / reach) ** 2
            sites[place] = spots[(_faults(sites, ends, place, spots) + straying).argmin()]
    return np.column_stack([sites.real, sites.imag])


def _faults(sites: Floats, ends: Places, place: int, spots: Floats) -> Floats:
    """Weigh the crossings and the crowding that a site has at each spot. Points are complex."""
    is_own = (ends == place).any(axis=1)
    near = ends[is_own].sum(axis=1) - place
    starts, stops = sites[ends[~is_own]].T
    here, there = spots[:, None, None], sites[near][:, None]
    crossed = (_side(here, there, starts) * _side(here, there, stops) < -1e-9) & (
        _side(starts, stops, here) * _side(starts, stops, there) < -1e-9
    )
    others = np.delete(np.arange(len(sites)), place)
    passed = _crowding(sites[others], here, there) * (others != near[:, None])
    crowded = np.maximum(0, 1 - np.abs(spots[:, None] - sites[others]) / _APART)
    return np.asarray(
        crossed.sum(axis=(1, 2))
        + passed.sum(axis=(1, 2))
        + _crowding(spots[:, None], starts, stops).sum(axis=1)
        + 3 * crowded.sum(axis=1)
    )


def _side(start: Floats, stop: Floats, point: Floats) -> Floats:
    return ((point - start) * (stop - start).conj()).imag


def _crowding(point: Floats, start: Floats, stop: Floats) -> Floats:
    """Give 0 for a point that is clear of a line, rising to 1.5 for one that is on it."""
    share = np.clip(((point - start) / (stop - start)).real, 0, 1)
    return np.asarray(
        1.5 * np.maximum(0, 1 - np.abs(start + share * (stop - start) - point) / _CLEAR)
    )
