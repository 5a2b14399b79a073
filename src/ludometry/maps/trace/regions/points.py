"""The table that names regions by a point in each."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph, csr_matrix
from scipy.spatial import KDTree

from ludometry.core.notices import notify
from ludometry.core.words import listed, name_key, quoted
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.places import read_places
from ludometry.maps.model import Region
from ludometry.maps.trace.regions.segmentation import Labels, Seed


def read_points(table: Source, size: tuple[int, ...], scale: float) -> dict[Seed, Region]:
    """Place each row on a picture that `scale` brought to this height and width."""
    height, width = size[:2]
    found: dict[Seed, Region] = {}
    lines: dict[str, int] = {}
    for region, _, line in read_places(Draft(table), table):
        name = quoted(region.name)
        if lines.setdefault(name_key(region.name), line) != line:
            first = lines[name_key(region.name)]
            raise table.error(f"{name} is already on line {first}. Rename one.", line)
        if region.position is None:
            raise table.error(f"{name} needs an x and a y, in pixels from the top left.", line)
        x, y = region.position
        if not (0 <= x * scale <= width and 0 <= y * scale <= height):
            extent = f"{width / scale:.0f} by {height / scale:.0f} pixels"
            raise table.error(f"{name} at {x:g}, {y:g} is outside the picture of {extent}.", line)
        column, row = min(int(x * scale), width - 1), min(int(y * scale), height - 1)
        found[Seed(region.name, column, row)] = region
    if not found:
        raise table.error("there are no points. Write a row of name, x and y for each region.")
    return found


def matched(costs: Sequence[dict[int, float]], unmatched: float) -> list[int]:
    """Give each point a patch of its own, or else 0, at the least total cost."""
    spare = 1 + max((patch for each in costs for patch in each), default=0)
    rows = [each | {spare + at: unmatched} for at, each in enumerate(costs)]
    if not rows:
        return []
    # A cost of 0 would be no edge. Whole numbers keep rounding from making the search loop.
    weights = [1 + round(1000 * cost) for row in rows for cost in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    graph = csr_matrix((weights, [patch for row in rows for patch in row], starts))
    chosen = csgraph.min_weight_full_bipartite_matching(graph)[1].tolist()
    return [patch if patch < spare else 0 for patch in chosen]


def claim(patches: Labels, chosen: Sequence[int], seeds: Sequence[Seed]) -> Labels:
    """Number each point's patch after it. Points that share a patch split it by distance."""
    owners = defaultdict(list)
    for number, patch in enumerate(chosen, 1):
        owners[patch].append(number)
    for number in owners.pop(0, []):
        notify(f"the point of {quoted(seeds[number - 1].name)} lies in no region. Move it.")
    numbers = np.zeros(patches.max() + 1, np.int32)
    numbers[list(owners)] = [sharing[0] for sharing in owners.values()]
    labels = numbers[patches]
    for patch, sharing in owners.items():
        if len(sharing) > 1:
            rivals = [seeds[number - 1] for number in sharing]
            notify(
                f"{listed(quoted(seed.name) for seed in rivals)} lie in one region, which is "
                "split between them. Is there a gap in an outline?"
            )
            inside = patches == patch
            nearest = KDTree([(seed.y, seed.x) for seed in rivals]).query(np.argwhere(inside))[1]
            labels[inside] = np.array(sharing)[nearest]
    return labels
