"""Continents, islands and regions, as outlines. A region is about 1 wide.

cell   a hexagon of a fine grid. Only three meet at a corner, so four regions never do
plate  the part of the board in which one continent lies, with its share of the sea
shore  cells that must be sea: the board's edge, straits between plates, rings round islands

The land of a plate is its cells farthest from any shore, give or take some noise.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree
from shapely.affinity import rotate
from shapely.geometry.base import BaseGeometry

from ludometry.maps.drawing.curves import rippled, smoothed
from ludometry.maps.generator.geography import SMALLEST_CONTINENT, Geography
from ludometry.maps.network import Floats, Places

Random = np.random.Generator
Cells = NDArray[np.bool_]
_SEA = -1
_CELLS_A_REGION = 18
_PAGE = 1.55  # The board's width over its height.
# On this lattice a hexagon's corners, and the steps to its neighbours, are whole numbers.
_CORNERS = np.array([(1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1)])
_STEPS = np.array([(2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3)])
_LATTICE = np.array([3**0.5, 1]) / (6 * 3**0.5 * _CELLS_A_REGION) ** 0.5
_SPACING = 2 * _LATTICE[0]
_ISLAND = 0.52  # Its radius.
_WAVES = (2.2, 0.08), (0.9, 0.04), (0.42, 0.024), (0.22, 0.011), (0.13, 0.004)


@dataclass(frozen=True)
class Land:
    """Each region's outline, and its continent's number. The first few are kept `apart`."""

    areas: list[BaseGeometry]
    continents: list[int]
    apart: int


def draw_land(geography: Geography, random: Random) -> Land | None:
    """Give None if some continent came out too small for its regions."""
    homes, prizes = continent_sizes(geography, random)
    sizes, copies = homes + prizes, geography.copies
    grid = _Grid(_frame(geography))
    plates = _plates(grid, sizes, len(homes), random)
    apart = len(homes) if prizes and random.random() < geography.crowding else 0
    land = _raised(grid, plates, sizes, apart, geography.sea, random)
    owners, continents = np.full(len(plates), _SEA), list[int]()
    for plate, size in enumerate(sizes):
        pieces = _pieces(grid, land & (plates == plate), size)
        if sum(len(cells) for cells, _ in pieces) < 0.6 * size * _CELLS_A_REGION:
            return None
        for cells, count in pieces:
            owners[cells] = len(continents) + _divided(grid, cells, count, random)
            continents += [plate] * count
    _lengthen_borders(grid, owners)
    outlines = [grid.outline(owners == at) for at in range(_SEA, len(continents))]
    shift = random.uniform(0, 1000, 2)  # The ripples differ from place to place.
    areas = shapely.transform(smoothed(outlines)[1:], lambda points: points + shift)
    areas = shapely.transform(rippled(areas, *_WAVES), lambda points: points - shift)
    return Land(
        [rotate(area, 360 * turn / copies, (0, 0)) for turn in range(copies) for area in areas],
        [turn * len(sizes) + each for turn in range(copies) for each in continents],
        apart,
    )


def continent_sizes(geography: Geography, random: Random) -> tuple[list[int], list[int]]:
    """Give the sizes in one copy of the land: of the players' equal homes, and of larger prizes."""
    regions, players, copies = geography.regions, geography.players, geography.copies
    usual = max(round(0.95 * regions**0.5), players + 1 + (regions >= 8 * players))
    count = max(1, (geography.continents or usual + copies // 2) // copies)
    regions //= copies
    count = min(count, regions // SMALLEST_CONTINENT)
    homes = min(players // copies, count)
    if homes == count:
        return _shared_out(regions, np.ones(count), SMALLEST_CONTINENT), []
    prizes = np.linspace(2.3, 1.5, count - homes) * random.uniform(0.85, 1.15, count - homes)
    home = max(SMALLEST_CONTINENT, int(regions / (homes + prizes.sum()) + 0.25))
    return [home] * homes, _shared_out(regions - homes * home, prizes, home)


def _shared_out(total: int, weights: Floats, least: int) -> list[int]:
    """Share out whole numbers by Sainte-Laguë's rule."""
    shares = np.full(len(weights), least)
    for _ in range(total - shares.sum()):
        shares[(weights / (shares + 0.5)).argmax()] += 1
    return list(map(int, shares))


def _frame(geography: Geography) -> BaseGeometry:
    """Give the room for one copy of the land: a page, or a slice of a disc."""
    area = geography.regions / (1 - geography.sea)
    if not geography.symmetric:
        height = (area / _PAGE) ** 0.5
        return shapely.box(1, 1, _PAGE * height - 1, height - 1).buffer(1 + _SPACING)
    angles = np.pi * np.linspace(-1, 1, 30) / geography.copies
    radius = (area / np.pi) ** 0.5 + 0.6 + 0.1 * geography.copies
    arc = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return shapely.Polygon([(0, 0), *arc]).buffer(-0.1)


class _Grid:
    """`around[cell]` lists its six neighbours in turn. A cell stands in for any it lacks."""

    def __init__(self, frame: BaseGeometry) -> None:
        left, top, right, bottom = (np.array(frame.bounds) / np.tile(_LATTICE, 2)).astype(int)
        spots = np.mgrid[left:right, top:bottom].reshape(2, -1).T
        spots = spots[(3 * spots[:, 0] + spots[:, 1]) % 6 == 0]
        self._spots = spots[shapely.contains_xy(frame, spots * _LATTICE)]
        self.points = self._spots * _LATTICE
        self.cells = np.arange(len(self.points))
        gaps, found = KDTree(self._spots).query(self._spots[:, None] + _STEPS)
        self.around = np.where(gaps == 0, found, self.cells[:, None])
        self.is_edge = gaps.any(axis=1)
        ends = np.array(
            [np.repeat(self.cells, 6), self.around.ravel()], np.int32
        )  # For SciPy 1.14.
        self.links = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)))

    def distances(self, cell: int) -> Floats:
        return np.asarray(np.hypot(*(self.points - self.points[cell]).T))

    def noise(self, length: float, random: Random) -> Floats:
        """Give heights that vary over about this length, with a standard deviation of 1."""
        waves = random.normal(scale=3 / length, size=(2, 32))
        return np.asarray(np.sin(self.points @ waves + random.uniform(0, 7, 32)).sum(axis=1) / 4)

    def outline(self, cells: Cells) -> BaseGeometry:
        hexagons = shapely.polygons((self._spots[cells, None] + _CORNERS) * _LATTICE)
        return shapely.coverage_union_all(hexagons)


def _plates(grid: _Grid, sizes: list[int], homes: int, random: Random) -> Places:
    """Give each cell's plate, by Lloyd's method with weights that hold each plate to its size.

    The first few, the `homes`, are drawn towards evenly spaced points round the edge.
    """
    points = grid.points + 0.3 * np.column_stack([grid.noise(4, random) for _ in range(2)])
    wanted = np.array(sizes) + 1.0  # A small continent has more coast for its size.
    wanted *= len(points) / wanted.sum()
    centres, weights = random.permutation(points)[: len(sizes)], np.zeros(len(sizes))
    angles = 2 * np.pi * (np.arange(homes) / homes + random.random())
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * np.ptp(points, axis=0) / 2
    middle = points.mean(axis=0)
    centres = np.vstack([middle + ring, (middle + centres[homes:]) / 2])
    for _ in range(40):
        plates = (((points[:, None] - centres) ** 2).sum(axis=2) - weights).argmin(axis=1)
        weights += 0.3 * (wanted - np.bincount(plates, minlength=len(sizes))) / _CELLS_A_REGION
        for plate in np.unique(plates):
            centres[plate] = points[plates == plate].mean(axis=0)
        centres[:homes] += 0.25 * (middle + ring - centres[:homes])
    return np.asarray(plates)


def _raised(
    grid: _Grid, plates: Places, sizes: list[int], apart: int, sea: float, random: Random
) -> Cells:
    """Say which cells are land."""
    shore, lift = grid.is_edge.copy(), np.zeros(len(plates))
    for one, other in combinations(range(len(sizes)), 2):
        seam = (plates == one) & (plates[grid.around] == other).any(axis=1)
        if (
            other >= apart and seam.sum() > 4 and random.random() < 1 - 1.3 * sea
        ):  # They meet over land.
            away = grid.distances(random.choice(grid.cells[seam]))
            width = random.uniform(0.3, 1) * 0.6 / (sea + 0.05)
            seam &= away > width
            lift += 0.5 * np.exp(-(away**2))
        shore |= seam
    depth = KDTree(grid.points[shore]).query(grid.points)[0]
    for plate, size in enumerate(sizes):
        for _ in range(random.binomial(size // 4, sea)):
            spots = grid.cells[
                (plates == plate) & (abs(depth - _ISLAND - 0.1) < 0.15) & (lift < 0.01)
            ]
            if len(spots):
                away = grid.distances(random.choice(spots)) + 0.13 * grid.noise(1, random)
                shore |= (away > _ISLAND) & (away < _ISLAND + 1.5 * _SPACING)
                lift += 3 * (away < _ISLAND) + 0.02 * (away < 3 * _ISLAND)
    height = depth**0.7 + lift + sum(0.11 * it**0.7 * grid.noise(it, random) for it in (4, 2, 0.8))
    land = np.zeros(len(plates), bool)
    for plate, size in enumerate(sizes):
        free = grid.cells[(plates == plate) & ~shore]
        land[free[np.argsort(-height[free])[: size * _CELLS_A_REGION]]] = True
    for _ in range(3):  # Wear away spits, and fill in ponds.
        near = land[grid.around].sum(axis=1)
        land = (land & (near > 2)) | ((near > 4) & ~grid.is_edge)
    return land


def _pieces(grid: _Grid, land: Cells, regions: int) -> list[tuple[Places, int]]:
    """Share a continent's regions among its islands. Those too small for one are sunk."""
    cells = grid.cells[land]
    _, labels = connected_components(grid.links[cells][:, cells])
    largest = Counter(labels.tolist()).most_common(regions)
    pieces = [cells[labels == at] for at, size in largest if size >= 0.55 * _CELLS_A_REGION]
    counts = _shared_out(regions, np.array(list(map(len, pieces))), 1) if pieces else []
    return list(zip(pieces, counts, strict=True))


def _divided(grid: _Grid, cells: Places, count: int, random: Random) -> Places:
    """Give each cell's region. Each is grown from its middle, so it is all in one piece."""
    links, points = grid.links[cells][:, cells].copy(), grid.points[cells]
    links.data = random.uniform(0.7, 1.3, len(links.data))
    middles = random.choice(len(cells), count, replace=False)
    for turn in range(24):
        sources = dijkstra(links, indices=middles, min_only=True, return_predecessors=True)[2]
        regions = (sources[:, None] == middles).argmax(axis=1)
        members = [np.flatnonzero(regions == at) for at in range(count)]
        for at, own in enumerate(members):
            middles[at] = own[np.hypot(*(points[own] - points[own].mean(axis=0)).T).argmin()]
        least, most = (pick(range(count), key=lambda at: len(members[at])) for pick in (min, max))
        if len(members[most]) > 1.9 * len(members[least]) and turn % 2 == 1 and turn < 20:
            middles[least] = random.choice(members[most][members[most] != middles[most]])
    return np.asarray(regions)


def _lengthen_borders(grid: _Grid, owners: Places) -> None:
    """Give cells to neighbours until no border is a single side of a cell, if that can be had."""

    def short_sides() -> Places:
        ends = owners[:, None], owners[grid.around]
        codes = np.where((ends[0] > ends[1]) & (ends[1] > _SEA), ends[0] * len(owners) + ends[1], 0)
        _, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        return np.argwhere(counts[which] == 1)

    def keeps_pieces(cell: int, owner: int) -> bool:
        own = owners[grid.around[cell]] == owner
        return bool((own != np.roll(own, 1)).sum() == 2)

    for cell, side in short_sides().tolist():
        faults = len(short_sides())
        beside = grid.around[cell, [side - 1, (side + 1) % 6, side]].tolist()
        pair = owners[cell], owners[beside[-1]]
        for moved, owner in [(it, own) for it in (*beside, cell) for own in (*pair, _SEA)]:
            was = owners[moved]
            if keeps_pieces(moved, was) and keeps_pieces(moved, owner) and not grid.is_edge[moved]:
                owners[moved] = owner
                if len(short_sides()) < faults:
                    break
                owners[moved] = was
