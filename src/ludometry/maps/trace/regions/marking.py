"""The patch that each point stands for, though it lie on a letter, in a disc or off the coast."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from ludometry.maps.trace.regions.sheet import Mask, Seed, distances_from
from ludometry.maps.trace.regions.survey import OPEN, Survey


def marked_patches(survey: Survey) -> list[int]:
    """Keep the points that lie in a large fill; share out the free patches among the rest.

    A point with no patch in reach has 0, unless it lies far out in the ground and so names that.
    """
    under = survey.patches.under(survey.seeds)
    is_sure = (survey.is_large & ~survey.is_ground)[under]
    chosen: list[int] = (under * is_sure).tolist()
    unsure = np.flatnonzero(~is_sure).tolist()
    found = _best_free([survey.seeds[at] for at in unsure], set(chosen) - {0}, survey)
    for at, patch in zip(unsure, found, strict=True):
        chosen[at] = patch or _open_ground(survey.seeds[at], survey)
    return [_around(patch, chosen, survey) for patch in chosen]


def _best_free(seeds: list[Seed], taken: set[int], survey: Survey) -> list[int]:
    """Assign at the least cost: the distance, with a penalty for a speck or for an odd colour."""
    patches, reach = survey.patches, max(8, survey.width / 2)
    is_usual: Mask = np.zeros(len(patches.area), np.bool_)
    for patch in {patches.colour[patch].tobytes(): patch for patch in taken}.values():
        is_usual |= survey.like(patch)
    bulk = np.minimum(np.sqrt(patches.area) / reach, 1) * np.minimum(patches.thickness / 2, 1)
    penalty = reach * (0.7 * (1 - bulk) + 0.5 * ~is_usual)
    is_free = (survey.is_fill | is_usual) & ~survey.is_ground & ~survey.is_stroke
    is_free[list(taken)] = False
    near = [distances_from(seed, patches.labels, round(reach)) for seed in seeds]
    options = sorted({patch for each in near for patch in each if is_free[patch]})
    costs = np.full((len(seeds), len(options) + len(seeds)), 1.5 * reach)
    for row, distances in zip(costs, near, strict=True):
        row[: len(options)] = [distances.get(patch, 2 * reach) for patch in options]
        row[: len(options)] += penalty[options]
    columns = linear_sum_assignment(costs)[1]
    return [options[column] if column < len(options) else 0 for column in columns]


def _open_ground(seed: Seed, survey: Survey) -> int:
    patches = survey.patches
    patch = int(patches.labels[seed.y, seed.x])
    near = list(distances_from(seed, patches.labels, round(survey.width / 4)))
    is_offshore = (survey.is_large & ~survey.is_ground)[near].any()
    return patch if survey.is_large[patch] and not is_offshore else 0


def _around(patch: int, chosen: list[int], survey: Survey) -> int:
    """Step out of a disc or a box to the free fill that surrounds it."""
    sides = survey.sides[patch]
    if patch == OPEN or not sides:
        return patch
    outer = max(sides, key=lambda other: sides[other].length)
    surrounds = sides[outer].length > 0.6 * sum(side.length for side in sides.values())
    area = survey.patches.area
    is_free = outer not in chosen and survey.is_fill[outer] and not survey.is_ground[outer]
    discs = [other for other in survey.sides[outer] if len(survey.sides[other]) == 1]
    is_sole = sum(disc in chosen for disc in discs) < 2
    usual = survey.width**2
    fits = area[patch] < min(area[outer], usual / 4) and area[outer] < 12 * usual
    return outer if surrounds and is_free and is_sole and fits else patch
