"""Tracing's fast work on pixels, against plain ways to do the same."""

import numpy as np
import pytest
import shapely
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from ludometry.maps.trace.regions import filters, segmentation
from ludometry.maps.trace.regions.outlines import outlines_of, paint
from ludometry.maps.trace.regions.patches import find_patches
from ludometry.maps.trace.regions.points import matched

PIXELS = np.random.default_rng(1).integers(100, 130, (70, 45, 3), np.uint8)
LABELS = np.random.default_rng(2).integers(0, 9, (14, 9), np.int32).repeat(5, 0).repeat(5, 1)


@pytest.mark.parametrize("side", [1, 2, 3, 10, 15, 81])
def test_dilation_and_erosion_agree_with_scipy(side):
    box = side, side, 1
    assert np.array_equal(filters.dilated(PIXELS, side), ndimage.maximum_filter(PIXELS, box))
    assert np.array_equal(filters.eroded(PIXELS, side), ndimage.minimum_filter(PIXELS, box))


def test_sums_over_squares_and_dilation_by_a_disc_agree_with_scipy():
    plane, marks = PIXELS[..., 0], PIXELS.min(axis=2) > 124
    sums = ndimage.convolve(plane.astype(int), np.ones((9, 9)), mode="mirror")
    assert np.array_equal(filters.summed(plane, 9), sums)
    for radius in (0.5, 2.3, 5, 8.5, 99):
        near = ndimage.distance_transform_edt(~marks) <= radius
        assert np.array_equal(filters.within(marks, radius), near)


def test_the_median_agrees_with_scipy():
    down = ndimage.median_filter(PIXELS, (15, 1, 1), mode="nearest")
    both = ndimage.median_filter(down, (1, 15, 1), mode="nearest")
    assert np.array_equal(filters.median(PIXELS, 15), both)


def test_the_bilateral_filter_follows_its_formula():
    smooth = filters.bilateral(PIXELS)
    apart = np.add.outer(*[np.arange(-2, 3) ** 2] * 2)
    for y, x in [(2, 2), (31, 20), (32, 20), (67, 42)]:
        near = PIXELS[y - 2 : y + 3, x - 2 : x + 3].astype(float)
        unlike = np.abs(near - near[2, 2]).sum(axis=2)
        weights = np.exp(-(unlike**2) / 800 - apart / 8) * (apart <= 4)
        assert smooth[y, x] == pytest.approx(np.tensordot(weights, near) / weights.sum(), abs=0.51)


def test_areas_colours_and_distances_agree_with_counting_pixels():
    assert np.array_equal(segmentation.areas_under(LABELS), np.bincount(LABELS.ravel()))
    means = [PIXELS[each == LABELS].mean(axis=0).round() for each in range(9)]
    assert np.array_equal(segmentation.mean_colours(PIXELS, LABELS), means)
    _, distance = segmentation.nearest_labels(LABELS)
    assert np.allclose(distance, ndimage.distance_transform_edt(LABELS == 0))
    found = segmentation.distances_from(segmentation.Seed("", 7, 33), LABELS, 70)
    plain = {at: ndimage.distance_transform_edt(at != LABELS)[33, 7] for at in range(1, 9)}
    assert found == pytest.approx(plain)


def test_points_are_matched_at_the_least_cost():
    costs = np.random.default_rng(3).integers(0, 40, (12, 9)).astype(float)
    chosen = matched([dict(enumerate(row.tolist(), 1)) for row in costs], 6)
    whole = np.hstack([costs, np.full((12, 12), 6)])
    total = sum(row[at - 1] if at else 6 for row, at in zip(costs, chosen, strict=True))
    assert total == whole[linear_sum_assignment(whole)].sum()
    assert len(set(chosen) - {0}) == np.count_nonzero(chosen)


def test_outlines_hold_exactly_their_regions_pixels():
    labels = LABELS % 3 + 1
    y, x = np.indices(labels.shape) + 0.5
    *areas, absent = outlines_of(labels, 4, 1)
    for number, area in enumerate(areas, 1):
        assert area.is_valid
        assert np.array_equal(shapely.contains_xy(area, x, y), labels == number)
    assert absent.is_empty


def test_an_outline_keeps_a_single_pixel_and_leaves_out_lettering():
    labels = np.ones((20, 20), np.int32)
    labels[3:6, 3:6], labels[12:15, 12:15], labels[13, 13] = 0, 0, 2
    assert [area.area for area in outlines_of(labels, 2, 1)] == [391, 1]


@pytest.mark.parametrize(
    ("is_even_odd", "turn", "middle"), [(True, 1, 0), (False, 1, 7), (False, -1, 0)]
)
def test_painting_follows_the_fill_rule(is_even_odd, turn, middle):
    square, labels = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), np.zeros((20, 20), np.int32)
    paint(labels, [5 + 9 * square, 5 + 3 * square[::turn]], 7, is_even_odd=is_even_odd)
    assert labels.diagonal()[[0, 2, 5, 14, 15]].tolist() == [7, 7, middle, 7, 0]


def test_thousands_of_small_flat_regions_are_seen_to_be_flat():
    pixels = np.full((1000, 1000, 3), 255, np.uint8)
    pixels[::20] = pixels[:, ::20] = 0
    assert find_patches(pixels, []).is_exact
