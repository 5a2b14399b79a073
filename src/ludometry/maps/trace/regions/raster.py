"""Which patches of a picture are regions."""

from collections.abc import Sequence

import cv2
import numpy as np

from ludometry.core.notices import notify
from ludometry.core.words import listed, quoted
from ludometry.files.images import Pixels
from ludometry.maps.trace.regions.guessing import likely_regions
from ludometry.maps.trace.regions.keyed import keyed_patches, match_colours
from ludometry.maps.trace.regions.marking import marked_patches
from ludometry.maps.trace.regions.patches import Patches, find_patches
from ludometry.maps.trace.regions.pieces import outline_between, with_pieces
from ludometry.maps.trace.regions.points import claim
from ludometry.maps.trace.regions.sheet import (
    LETTER,
    Labels,
    Mask,
    Seed,
    Sheet,
    contrast,
    distances_from,
)
from ludometry.maps.trace.regions.survey import Survey

_SAME_COLOUR = 12


def raster_sheet(pixels: Pixels, seeds: Sequence[Seed], *, wraps: bool) -> Sheet:
    """Take the patches that the points mark or, with no points, all that look like regions."""
    patches = find_patches(pixels, seeds)
    survey = Survey(patches, seeds)
    keyed = keyed_patches(survey)
    if keyed and seeds:
        labels = _by_colour(keyed, patches, seeds)
    elif keyed:
        labels = _numbered(keyed.area > 0)[keyed.labels]
    else:
        if seeds:
            labels = claim(patches.labels, marked_patches(survey), seeds)
        else:
            labels = _numbered(likely_regions(survey))[patches.labels]
        labels = with_pieces(labels, survey)
        _warn_of_specks(labels, survey)
        if wraps:
            _join_over_seam(labels, patches)
    names = [seed.name for seed in seeds] or [""] * int(labels.max())
    return Sheet(pixels, labels, names, is_drawn=True, is_flat=patches.is_exact)


def region_under(pixels: Pixels, seed: Seed) -> tuple[Mask, float]:
    """Give the pixels of the region at a point, which are none at sea, and the outlines' width."""
    survey = Survey(find_patches(pixels, []), [])
    patches, keyed = survey.patches, keyed_patches(survey)
    likely = likely_regions(survey)
    outline = outline_between(np.flatnonzero(likely).tolist(), survey)
    if keyed and (number := keyed.labels[seed.y, seed.x]):
        return keyed.labels == number, outline
    near = distances_from(seed, patches.labels, LETTER)
    fills = [patch for patch in near if survey.is_fill[patch]]
    if not fills or survey.is_ground[min(fills, key=near.__getitem__)]:
        return np.zeros(patches.labels.shape, np.bool_), outline
    # The hole of a letter is a fill too, so a likely region close by comes first.
    patch = min(fills, key=lambda each: near[each] + LETTER * (not likely[each]))
    likely[patch] = True
    numbers = _numbered(likely)
    return with_pieces(numbers[patches.labels], survey) == numbers[patch], outline


def is_board(sheet: Sheet) -> bool:
    """Tell regions from the odd patches that a photograph or a network of tracks has.

    Those cover little of the picture, and most of its drawing lies outside them.
    """
    cover = np.count_nonzero(sheet.labels) / sheet.labels.size
    if sheet.is_flat or cover > 0.2:
        return True
    near = np.ones((5, 5), np.uint8)
    is_busy = contrast(cv2.dilate(sheet.pixels, near), cv2.erode(sheet.pixels, near)) > 60
    is_covered = cv2.dilate((sheet.labels > 0).view(np.uint8), near, iterations=2) > 0
    return bool((is_busy & is_covered).sum() >= is_busy.sum() / 2)


def _numbered(chosen: Mask) -> Labels:
    return (np.cumsum(chosen) * chosen).astype(np.int32)


def _warn_of_specks(labels: Labels, survey: Survey) -> None:
    areas = np.bincount(labels.ravel(), minlength=len(survey.seeds) + 1)[1:]
    least = (survey.width / 10) ** 2
    specks = [
        quoted(seed.name)
        for seed, area in zip(survey.seeds, areas, strict=False)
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
