"""Which patches of a picture are regions."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet
from scipy.ndimage import find_objects

from ludometry.core.notices import notify
from ludometry.core.words import listed, quoted
from ludometry.files.images import Pixels
from ludometry.maps.trace.regions.colour_keys import keyed_patches, match_colours
from ludometry.maps.trace.regions.filters import contrast, dilated, gradient
from ludometry.maps.trace.regions.patch_analysis import OPEN, PatchAnalysis, Side
from ludometry.maps.trace.regions.patches import Patches, find_patches
from ludometry.maps.trace.regions.points import claim, matched
from ludometry.maps.trace.regions.segmentation import (
    LETTER,
    Labels,
    Mask,
    Seed,
    Segmentation,
    areas_under,
    distances_from,
    nearest_labels,
)

_SAME_COLOUR = 12


def raster_segmentation(pixels: Pixels, seeds: Sequence[Seed], *, wraps: bool) -> Segmentation:
    """Take the patches that the points mark or, with no points, all that look like regions."""
    patches = find_patches(pixels, seeds)
    analysis = PatchAnalysis(patches, seeds)
    keyed = keyed_patches(analysis)
    if keyed and seeds:
        labels = _by_colour(keyed, patches, seeds)
    elif keyed:
        labels = _numbered(keyed.area > 0)[keyed.labels]
    else:
        if seeds:
            labels = claim(patches.labels, marked_patches(analysis), seeds)
        else:
            labels = _numbered(likely_regions(analysis))[patches.labels]
        labels = with_pieces(labels, analysis)
        _warn_of_specks(labels, analysis)
        if wraps:
            _join_over_seam(labels, patches)
    names = [seed.name for seed in seeds] or [""] * int(labels.max())
    return Segmentation(pixels, labels, names, is_drawn=True, is_flat=patches.is_exact)


def region_under(pixels: Pixels, seed: Seed) -> tuple[Mask, float]:
    """Give the pixels of the region at a point, which are none at sea, and the outlines' width."""
    analysis = PatchAnalysis(find_patches(pixels, []), [])
    patches, keyed = analysis.patches, keyed_patches(analysis)
    likely = likely_regions(analysis)
    outline = outline_between(np.flatnonzero(likely).tolist(), analysis)
    if keyed and (number := keyed.labels[seed.y, seed.x]):
        return keyed.labels == number, outline
    near = distances_from(seed, patches.labels, LETTER)
    fills = [patch for patch in near if analysis.is_fill[patch]]
    if not fills or analysis.is_background[min(fills, key=near.__getitem__)]:
        return np.zeros(patches.labels.shape, np.bool_), outline
    # The hole of a letter is a fill too, so a likely region close by comes first.
    patch = min(fills, key=lambda each: near[each] + LETTER * (not likely[each]))
    likely[patch] = True
    numbers = _numbered(likely)
    return with_pieces(numbers[patches.labels], analysis) == numbers[patch], outline


def is_board(segmentation: Segmentation) -> bool:
    """Tell regions from the odd patches that a photograph or a network of tracks has.

    Those cover little of the picture, and most of its drawing lies outside them.
    """
    cover = np.count_nonzero(segmentation.labels) / segmentation.labels.size
    if segmentation.is_flat or cover > 0.2:
        return True
    is_busy = gradient(segmentation.pixels, 5) > 60
    is_covered = dilated(segmentation.labels > 0, 9)
    return bool((is_busy & is_covered).sum() >= is_busy.sum() / 2)


def _numbered(chosen: Mask) -> Labels:
    return (np.cumsum(chosen) * chosen).astype(np.int32)


def _warn_of_specks(labels: Labels, analysis: PatchAnalysis) -> None:
    areas = areas_under(labels, len(analysis.seeds) + 1)[1:]
    least = (analysis.width / 10) ** 2
    specks = [
        quoted(seed.name)
        for seed, area in zip(analysis.seeds, areas, strict=False)
        if 0 < area < least
    ]
    if specks:
        notify(
            f"only a speck was found for {listed(specks, most=8)}. "
            "Unless that is a small island, move the point to a clear part of its region."
        )


def _by_colour(keyed: Patches, patches: Patches, seeds: Sequence[Seed]) -> Labels:
    """Match points to colours. Once every colour is taken, a point in the sea names the sea."""
    labels = keyed.labels.copy()
    chosen = match_colours(keyed.labels, seeds)
    if np.isin(np.flatnonzero(keyed.area > np.median(keyed.area[chosen]) / 10), chosen).all():
        for at, patch in enumerate(patches.under(seeds).tolist()):
            if not chosen[at] and patches.thickness[patch] >= 6:
                chosen[at] = labels[patches.labels == patch] = len(keyed.area) + patch
    return claim(labels, chosen, seeds)


def _join_over_seam(labels: Labels, patches: Patches) -> None:
    """Give a region the unmarked patch of its colour that continues it at the other edge."""
    for here, there in ((0, -1), (-1, 0)):
        alike = contrast(patches.pixels[:, here], patches.pixels[:, there]) < _SAME_COLOUR
        rows = alike & (labels[:, here] > 0) & (labels[:, there] == 0)
        facing = patches.labels[:, there]
        for patch in np.unique(facing[rows & (facing > 0)]):
            owners = np.bincount(labels[rows & (facing == patch), here])
            if owners.max() > (facing == patch).sum() / 2:
                labels[patches.labels == patch] = owners.argmax()


def marked_patches(analysis: PatchAnalysis) -> list[int]:
    """Keep the points that lie in a large fill; share out the free patches among the rest.

    A point with no patch in reach has 0, unless it lies far out in the background, and names it.
    """
    under = analysis.patches.under(analysis.seeds)
    is_sure = (analysis.is_large & ~analysis.is_background)[under]
    chosen: list[int] = (under * is_sure).tolist()
    unsure = np.flatnonzero(~is_sure).tolist()
    found = _best_free([analysis.seeds[at] for at in unsure], set(chosen) - {0}, analysis)
    for at, patch in zip(unsure, found, strict=True):
        chosen[at] = patch or _open_background(analysis.seeds[at], analysis)
    taken = set(chosen)
    return [_around(patch, taken, analysis) for patch in chosen]


def _best_free(seeds: list[Seed], taken: set[int], analysis: PatchAnalysis) -> list[int]:
    """Assign at the least cost: the distance, with a penalty for a speck or for an odd colour."""
    patches, reach = analysis.patches, max(8, analysis.width / 2)
    is_usual: Mask = np.zeros(len(patches.area), np.bool_)
    for patch in {patches.colour[patch].tobytes(): patch for patch in taken}.values():
        is_usual |= analysis.like(patch)
    bulk = np.minimum(np.sqrt(patches.area) / reach, 1) * np.minimum(patches.thickness / 2, 1)
    penalty = reach * (0.7 * (1 - bulk) + 0.5 * ~is_usual)
    is_free = (analysis.is_fill | is_usual) & ~analysis.is_background & ~analysis.is_stroke
    is_free[list(taken)] = False
    near = [distances_from(seed, patches.labels, round(reach)) for seed in seeds]
    costs = [{at: far + penalty[at] for at, far in each.items() if is_free[at]} for each in near]
    return matched(costs, 1.5 * reach)


def _open_background(seed: Seed, analysis: PatchAnalysis) -> int:
    patches = analysis.patches
    patch = int(patches.labels[seed.y, seed.x])
    near = list(distances_from(seed, patches.labels, round(analysis.width / 4)))
    is_offshore = (analysis.is_large & ~analysis.is_background)[near].any()
    return patch if analysis.is_large[patch] and not is_offshore else 0


def _around(patch: int, chosen: set[int], analysis: PatchAnalysis) -> int:
    """Step out of a disc or a box to the free fill that surrounds it."""
    sides = analysis.sides[patch]
    if patch == OPEN or not sides:
        return patch
    outer = max(sides, key=lambda other: sides[other].length)
    surrounds = sides[outer].length > 0.6 * sum(side.length for side in sides.values())
    area = analysis.patches.area
    is_free = outer not in chosen and analysis.is_fill[outer] and not analysis.is_background[outer]
    if not (surrounds and is_free):
        return patch
    discs = [other for other in analysis.sides[outer] if len(analysis.sides[other]) == 1]
    is_sole = sum(disc in chosen for disc in discs) < 2
    usual = analysis.width**2
    fits = area[patch] < min(area[outer], usual / 4) and area[outer] < 12 * usual
    return outer if is_sole and fits else patch


_SAMPLE = 500


def likely_regions(analysis: PatchAnalysis) -> Mask:
    """Leave out the background, frames, specks, dots, and the pieces that lettering cuts off."""
    patches, width = analysis.patches, analysis.width
    area, thickness = patches.area, patches.thickness
    chosen = analysis.is_solid & ~analysis.is_background & (area >= max(30, width**2 / 40))
    chosen &= thickness >= max(2, width / 40)
    is_stout = chosen & ((thickness >= width / 7) | analysis.has_lettering)
    for patch in np.flatnonzero(chosen & ~is_stout & (patches.perimeter**2 > 50 * area)).tolist():
        chosen[patch] = (is_stout & analysis.like(patch)).any()  # If not, it is a bold line.
    chosen &= _has_a_usual_colour(chosen, analysis)
    boxes = _boxes(patches.labels * chosen[patches.labels], len(area))
    chosen &= ~_is_frame(boxes, analysis)
    outline = outline_between(np.flatnonzero(chosen).tolist(), analysis)
    for patch in sorted(np.flatnonzero(chosen).tolist(), key=area.__getitem__):
        chosen[patch] = not _is_part(patch, chosen, outline, analysis)
    chosen[_legends(chosen, boxes, analysis)] = False
    return np.asarray(chosen, np.bool_)


def _has_a_usual_colour(chosen: Mask, analysis: PatchAnalysis) -> Mask:
    """Where regions share their colours, a small patch of another is ink, glow or ornament."""
    is_usual: Mask = chosen & (analysis.patches.area > analysis.width**2 / 2)
    large = np.flatnonzero(is_usual)
    colours = analysis.patches.colour
    alike = contrast(colours[chosen][:, None], colours[large[:_SAMPLE]]) < analysis.tolerance
    partners = alike.sum(axis=1) - is_usual[chosen]
    if (partners[is_usual[chosen]] > 0).sum() < 0.7 * len(large):
        return chosen
    is_kin = partners > 0
    has_the_main_colour = partners > 0.7 * len(large)
    if has_the_main_colour.any():  # As on a white board. A strip of glow may be large, but is thin.
        is_usual &= analysis.patches.thickness > analysis.width / 5
        is_usual[chosen] &= is_kin | (analysis.patches.area[chosen] > 2 * analysis.width**2)
        is_kin = has_the_main_colour | (alike[:, is_usual[large[:_SAMPLE]]].sum(axis=1) > 2)
    is_usual[chosen] |= is_kin
    return is_usual


def _boxes(labels: Labels, count: int) -> Labels:
    """Give each patch's top, left, bottom and right."""
    boxes = np.zeros((count, 4), np.int32)
    for patch, box in enumerate(find_objects(labels), 1):
        if box:
            boxes[patch] = box[0].start, box[1].start, box[0].stop, box[1].stop
    return boxes


def _is_frame(boxes: Labels, analysis: PatchAnalysis) -> Mask:
    """Tell the bands of a frame by how long and thin they are, or by keeping to the rim."""
    size = np.array(analysis.patches.labels.shape)
    length = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    is_band = analysis.patches.thickness < np.minimum(analysis.width / 4, length / 25)
    rim = min(size.min() / 30, analysis.width / 3)
    on_rim = (boxes[:, 2:] < rim).any(axis=1) | (boxes[:, :2] > size - rim).any(axis=1)
    return np.asarray(is_band | on_rim)


def _legends(chosen: Mask, boxes: Labels, analysis: PatchAnalysis) -> list[int]:
    """Find small groups of boxes that stand apart. On a board of boxes, they must be a column."""
    patches = np.flatnonzero(chosen).tolist()
    groups = DisjointSet(patches)
    for patch in patches:
        for other in analysis.sides[patch]:
            if chosen[other]:
                groups.merge(patch, other)
    apart = [list(group) for group in groups.subsets() if len(group) < len(patches) / 4]
    if not apart:
        return []
    is_box = {patch: _is_box(patch, boxes[patch], analysis) for patch in patches}
    is_boxy = sum(is_box.values()) > len(patches) / 2
    return [
        patch
        for group in apart
        if sum(map(is_box.__getitem__, group)) >= len(group) / 2
        and not (is_boxy and (len(group) < 3 or np.ptp(boxes[group, 1]) > 2))
        for patch in group
    ]


def _is_box(patch: int, box: Labels, analysis: PatchAnalysis) -> bool:
    top, left, bottom, right = box
    inside = analysis.patches.labels[top:bottom, left:right] == patch
    rows = np.flatnonzero(inside.any(axis=1))
    ends = inside[rows].argmax(axis=1), right - left - 1 - inside[rows, ::-1].argmax(axis=1)
    hull = shapely.linestrings(np.concatenate(ends), np.tile(rows, 2)).convex_hull.area
    return bool(hull > 0.9 * (bottom - top - 1) * (right - left - 1))


def _is_part(patch: int, chosen: Mask, outline: float, analysis: PatchAnalysis) -> bool:
    """Say whether a patch is a dot in a region, is cut off by a word, or is a small island."""
    area = analysis.patches.area[patch] / analysis.width**2
    around = sum(side.length for side in analysis.sides[patch].values())
    sides = {other: side for other, side in analysis.sides[patch].items() if chosen[other]}
    ashore = sum(side.length for side in sides.values())
    if area < 1 / 12 and (len(sides) < 3 or ashore < around / 4):
        return True
    if area > 1 / 2 or not analysis.has_lettering.any():
        return False
    is_bare_island = area < 1 / 4 and ashore < around / 2 and not analysis.has_lettering[patch]
    return is_bare_island or any(
        analysis.are_alike(patch, other)
        and _is_word(side, outline, analysis.has_lettering[patch])
        and side.length > around / 6
        for other, side in sides.items()
    )


def _is_word(side: Side, outline: float, has_a_name: bool) -> bool:
    """Tell a word from a bold outline by its uneven gap, or by the bare patch beside it."""
    is_uneven = side.roughness > 0.9 + outline / 8
    return side.gap > outline + 1 and (is_uneven or not has_a_name)


def outline_between(patches: list[int], analysis: PatchAnalysis) -> float:
    """Give the usual gap around these patches."""
    sides = [side for patch in patches for to, side in analysis.sides[patch].items() if to != OPEN]
    if not sides:
        return 0.0
    return float(
        np.median(np.repeat([each.gap for each in sides], [each.length for each in sides]))
    )


def with_pieces(labels: Labels, analysis: PatchAnalysis) -> Labels:
    """Give the free patches to the regions that they belong to."""
    patches = analysis.patches.labels
    owner = np.zeros(len(analysis.is_fill), np.int32)
    owner[patches[labels > 0]] = labels[labels > 0]
    outline = outline_between(np.flatnonzero(owner).tolist(), analysis)
    free = analysis.is_fill & ~analysis.is_background & (owner == 0)
    free &= analysis.patches.area < 2 * analysis.width**2
    for is_last in (False, False, True, True):
        waiting = np.flatnonzero(free & (owner == 0)).tolist()
        owner[waiting] = [_whole_of(each, owner, outline, analysis, is_last) for each in waiting]
    labels = np.where(labels > 0, labels, owner[patches])
    for _ in range(2):
        _add_islands(labels, owner, np.flatnonzero(free & (owner == 0)).tolist(), analysis)
    return labels


def _whole_of(
    piece: int, owner: Labels, outline: float, analysis: PatchAnalysis, is_last: bool
) -> int:
    """Find the region that surrounds a piece, or that has its colour and is not ruled off.

    In the last rounds, a piece that no word ties to a region goes to a neighbour of its colour.
    """
    sides = {other: side for other, side in analysis.sides[piece].items() if owner[other]}
    if not sides:
        return 0
    is_small = analysis.patches.area[piece] < analysis.width**2 / 4
    around = sum(side.length for side in analysis.sides[piece].values())
    regions = {int(owner[other]) for other in sides}
    if is_small and len(regions) == 1 and sum(s.length for s in sides.values()) > 0.9 * around:
        return regions.pop()
    alike = [other for other in sides if analysis.are_alike(piece, other)]
    if not alike:
        return 0
    worded = [other for other in alike if sides[other].gap > outline + 1.5]
    if worded and analysis.has_lettering.any():
        return int(owner[max(worded, key=lambda o: sides[o].length * (sides[o].gap - outline))])
    if is_last and (is_small or len({owner[other] for other in alike}) == 1):
        return int(owner[max(alike, key=lambda other: sides[other].length * sides[other].gap)])
    return 0


def _add_islands(labels: Labels, owner: Labels, free: list[int], analysis: PatchAnalysis) -> None:
    """An island goes to the nearest region, if that is close and has its colour."""

    def is_at_sea(patch: int) -> bool:
        sides = analysis.sides[patch]
        ashore = sum(side.length for other, side in sides.items() if owner[other])
        return ashore < sum(side.length for side in sides.values()) / 3

    patches = analysis.patches.labels
    is_island = np.isin(np.arange(len(owner)), list(filter(is_at_sea, free)))
    if not is_island.any():
        return
    places = np.flatnonzero(is_island[patches])
    nearest, distance = nearest_labels(patches * (owner > 0)[patches])
    places = places[np.argsort(distance.flat[places], kind="stable")]
    islands, firsts = np.unique(patches.flat[places], return_index=True)
    for island, shore in zip(islands.tolist(), places[firsts].tolist(), strict=True):
        mainland = int(nearest.flat[shore])
        if distance.flat[shore] < 0.4 * analysis.width and analysis.are_alike(island, mainland):
            owner[island] = owner[mainland]
    labels.flat[places] = owner[patches.flat[places]]
