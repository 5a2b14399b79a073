"""Where to draw each region: the file's own places if it has them, else a layout.

points   a row of (x, y) for each region, by place; in a layout, one move is about one unit
piece    regions that hang together, which are laid out apart from the rest
pivots   a few random regions, the distances from which give a first sketch of a piece
stress   how far the distances on the page are from the moves on the map
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

from ludometry.core.notices import progress
from ludometry.maps.geometry import inner_point
from ludometry.maps.network import Floats, Pair, network_of, once_per_map

if TYPE_CHECKING:
    from ludometry.maps.model import Map

_MOST_REFINED = 1200
_PIVOTS = 50
_FEWEST_PIVOTS = 10
_STEPS_FOR_PIVOTS = 10_000_000
_MOST_SKETCHED_PIECES = 100
_GOLDEN_ANGLE = 2.4  # In radians. Its multiples point in well-spread directions.


@once_per_map
def has_places(board: Map) -> bool:
    """Say whether the file places enough regions, in enough different places, to draw from."""
    places = {
        region.position or region.shape[0][0]
        for region in board.regions
        if region.position or region.shape
    }
    return len(places) > 0.7 * len(board.regions)


@once_per_map
def positions(board: Map) -> Floats:
    """Give the map's points. They are worked out once, however many pictures show the map."""
    return _completed(board) if has_places(board) else _laid_out(board)


def period_of(points: Floats) -> Floats:
    """Give the shift that takes a point once round a map that wraps."""
    return np.array([np.ptp(points[:, 0]) * (1 + 0.3 / math.sqrt(len(points))), 0])


def wrapping(board: Map) -> dict[Pair, int]:
    """Find the borders that run round the world, and each one's left end."""
    pairs, points = network_of(board).pairs(), positions(board)
    if not len(pairs) or not has_places(board):
        return {}
    xs, span = points[pairs, 0], np.ptp(points[:, 0])
    widths = np.ptp(xs, axis=1)
    wide = widths > (0.6 * span if board.wraps else max(0.75 * span, 5 * np.median(widths)))
    sides = xs[wide].argmin(axis=1).tolist()
    return {(it[0], it[1]): it[side] for it, side in zip(pairs[wide].tolist(), sides, strict=True)}


def _completed(board: Map) -> Floats:
    """Put each region that has no place among its neighbours, or else in a row below the map."""
    points = np.array(
        [region.position or inner_point(region) or (np.nan, np.nan) for region in board.regions],
        float,
    )
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    step = 0.6 * max(float((high - low).max()), 1.0) / math.sqrt(len(points))
    unplaced = np.flatnonzero(np.isnan(points[:, 0])).tolist()
    for count, place in enumerate(unplaced):
        near = [other for other in board.adjacent[place] if not np.isnan(points[other, 0])]
        if near:
            angle = _GOLDEN_ANGLE * count
            nudge = step / len(near) * np.array([math.cos(angle), math.sin(angle)])
            points[place] = points[near].mean(axis=0) + nudge
        else:
            points[place] = low[0] + step * count, high[1] + step
    return points


def _laid_out(board: Map) -> Floats:
    """Lay each piece out alone, and set the pieces in rows. The largest sets the rows' width."""
    network = network_of(board).undirected()
    points = np.zeros((network.size, 2))
    x = y = row_height = row_width = 0.0
    placed = 0
    for number, piece in enumerate(network.pieces()):
        progress("Laying out the map", placed / network.size)
        placed += len(piece)
        if len(piece) == 1 or number >= _MOST_SKETCHED_PIECES:
            part = _ring(len(piece))
        else:
            matrix = network.matrix[piece][:, piece]
            part = _by_distances(matrix, refine=placed <= _MOST_REFINED)
        part -= part.min(axis=0)
        width, height = part.max(axis=0) + 1
        row_width = row_width or max(1.3 * width, 1.5 * math.sqrt(network.size))
        if x and x + width > row_width:
            y += row_height
            x = row_height = 0.0
        points[piece] = part + np.array([x, y])
        x += width
        row_height = max(row_height, height)
    return points


def _ring(size: int) -> Floats:
    angles = 2 * np.pi * np.arange(size) / size
    return np.asarray(math.sqrt(size) / 2 * np.column_stack([np.cos(angles), np.sin(angles)]))


def _by_distances(matrix: csgraph.csr_array, *, refine: bool) -> Floats:
    """Make distances on the page match moves on the map.

    NetworkX's Kamada-Kawai layout does the same job from a circle, but it folds large maps over
    and is slow.
    """
    points = _sketched(matrix)
    return _refined(points, matrix) if refine else points


def _sketched(matrix: csgraph.csr_array) -> Floats:
    """Brandes and Pich's pivot scaling, with a little noise to part regions that coincide."""
    random = np.random.default_rng(0)
    count = min(_PIVOTS, max(_FEWEST_PIVOTS, _STEPS_FOR_PIVOTS // matrix.nnz))
    pivots = random.permutation(matrix.shape[0])[:count]
    squares = csgraph.dijkstra(matrix, indices=pivots).T ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    # The two main axes. A matrix of pivots by pivots gives them far sooner than `centred` would.
    _, squared_strengths, axes = np.linalg.svd(centred.T @ centred)
    points = centred @ axes[:2].T / np.maximum(squared_strengths[:2], 1e-9) ** 0.25
    points *= math.sqrt(squares.max()) / np.ptp(points[:, 0])
    points += random.normal(scale=0.1, size=points.shape)
    return np.asarray(points)


def _refined(points: Floats, matrix: csgraph.csr_array) -> Floats:
    """Lower the stress by majorisation, with each pair weighted by 1 / moves squared."""
    size = len(points)
    moves = csgraph.dijkstra(matrix)
    np.fill_diagonal(moves, np.inf)
    weights = moves**-2
    pulls = 1 / moves
    laplacian = np.diag(weights.sum(axis=1)) - weights
    inverse = np.linalg.inv(laplacian + 1 / size)  # The constant makes it invertible.
    rounds = 200 if size < 400 else 40
    for _ in range(rounds):
        xs, ys = points.T
        gaps = np.hypot(np.subtract.outer(xs, xs), np.subtract.outer(ys, ys))
        forces = pulls / np.maximum(gaps, 1e-9)
        points = inverse @ (forces.sum(axis=1, keepdims=True) * points - forces @ points)
    return points
