"""Which patches are regions, where no points say so."""

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.ndimage import find_objects

from ludometry.maps.trace.regions.pieces import outline_between
from ludometry.maps.trace.regions.sheet import Labels, Mask, contrast
from ludometry.maps.trace.regions.survey import Side, Survey

_SAMPLE = 500


def likely_regions(survey: Survey) -> Mask:
    """Leave out the ground, frames, specks, dots, and the pieces that lettering cuts off."""
    patches, width = survey.patches, survey.width
    area, thickness = patches.area, patches.thickness
    chosen = survey.is_solid & ~survey.is_ground & (area >= max(30, width**2 / 40))
    chosen &= thickness >= max(2, width / 40)
    is_stout = chosen & ((thickness >= width / 7) | survey.has_lettering)
    for patch in np.flatnonzero(chosen & ~is_stout & (patches.perimeter**2 > 50 * area)).tolist():
        chosen[patch] = (is_stout & survey.like(patch)).any()  # If not, it is a bold line.
    chosen &= _has_a_usual_colour(chosen, survey)
    boxes = _boxes(patches.labels * chosen[patches.labels], len(area))
    chosen &= ~_is_frame(boxes, survey)
    outline = outline_between(np.flatnonzero(chosen).tolist(), survey)
    for patch in sorted(np.flatnonzero(chosen).tolist(), key=area.__getitem__):
        chosen[patch] = not _is_part(patch, chosen, outline, survey)
    chosen[_legends(chosen, boxes, survey)] = False
    return np.asarray(chosen, np.bool_)


def _has_a_usual_colour(chosen: Mask, survey: Survey) -> Mask:
    """Where regions share their colours, a small patch of another is ink, glow or ornament."""
    is_usual: Mask = chosen & (survey.patches.area > survey.width**2 / 2)
    large = np.flatnonzero(is_usual)
    colours = survey.patches.colour
    alike = contrast(colours[chosen][:, None], colours[large[:_SAMPLE]]) < survey.tolerance
    partners = alike.sum(axis=1) - is_usual[chosen]
    if (partners[is_usual[chosen]] > 0).sum() < 0.7 * len(large):
        return chosen
    is_kin = partners > 0
    has_the_main_colour = partners > 0.7 * len(large)
    if has_the_main_colour.any():  # As on a white board. A strip of glow may be large, but is thin.
        is_usual &= survey.patches.thickness > survey.width / 5
        is_usual[chosen] &= is_kin | (survey.patches.area[chosen] > 2 * survey.width**2)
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


def _is_frame(boxes: Labels, survey: Survey) -> Mask:
    """Tell the bands of a frame by how long and thin they are, or by keeping to the rim."""
    size = np.array(survey.patches.labels.shape)
    length = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    is_band = survey.patches.thickness < np.minimum(survey.width / 4, length / 25)
    rim = min(size.min() / 30, survey.width / 3)
    on_rim = (boxes[:, 2:] < rim).any(axis=1) | (boxes[:, :2] > size - rim).any(axis=1)
    return np.asarray(is_band | on_rim)


def _legends(chosen: Mask, boxes: Labels, survey: Survey) -> list[int]:
    """Find small groups of boxes that stand apart. On a board of boxes, they must be a column."""
    patches = np.flatnonzero(chosen).tolist()
    groups = DisjointSet(patches)
    for patch in patches:
        for other in survey.sides[patch]:
            if chosen[other]:
                groups.merge(patch, other)
    is_box = {patch: _is_box(patch, boxes[patch], survey) for patch in patches}
    is_boxy = sum(is_box.values()) > len(patches) / 2
    return [
        patch
        for group in map(list, groups.subsets())
        if len(group) < len(patches) / 4
        and sum(map(is_box.__getitem__, group)) >= len(group) / 2
        and not (is_boxy and (len(group) < 3 or np.ptp(boxes[group, 1]) > 2))
        for patch in group
    ]


def _is_box(patch: int, box: Labels, survey: Survey) -> bool:
    top, left, bottom, right = box
    inside = survey.patches.labels[top:bottom, left:right] == patch
    hull = cv2.contourArea(cv2.convexHull(np.argwhere(inside)))
    return bool(hull > 0.9 * (bottom - top - 1) * (right - left - 1))


def _is_part(patch: int, chosen: Mask, outline: float, survey: Survey) -> bool:
    """Say whether a patch is a dot in a region, is cut off by a word, or is a small island."""
    area = survey.patches.area[patch] / survey.width**2
    around = sum(side.length for side in survey.sides[patch].values())
    sides = {other: side for other, side in survey.sides[patch].items() if chosen[other]}
    ashore = sum(side.length for side in sides.values())
    if area < 1 / 12 and (len(sides) < 3 or ashore < around / 4):
        return True
    if area > 1 / 2 or not survey.has_lettering.any():
        return False
    is_bare_island = area < 1 / 4 and ashore < around / 2 and not survey.has_lettering[patch]
    return is_bare_island or any(
        survey.are_alike(patch, other)
        and _is_word(side, outline, survey.has_lettering[patch])
        and side.length > around / 6
        for other, side in sides.items()
    )


def _is_word(side: Side, outline: float, has_a_name: bool) -> bool:
    """Tell a word from a bold outline by its uneven gap, or by the bare patch beside it."""
    is_uneven = side.roughness > 0.9 + outline / 8
    return side.gap > outline + 1 and (is_uneven or not has_a_name)
