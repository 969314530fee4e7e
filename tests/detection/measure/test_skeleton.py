import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.morphology import thin

from detection.measure.regions import find_regions
from detection.measure.skeleton import skeleton_of


@settings(deadline=None, max_examples=60, derandomize=True)
@given(seed=st.integers(0, 10_000), grain_px=st.floats(0.4, 5), share=st.floats(0.1, 0.8))
def test_the_branches_are_scikit_image_s_thinning_walked_pixel_by_pixel(seed, grain_px, share):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).random((60, 70)), (0, 0), grain_px)
    regions = find_regions((noise < np.quantile(noise, share)).astype(np.uint8), low=1, high=1)
    expected = thin(regions.framed).astype(np.uint8)
    expected[cv2.boxFilter(expected, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) == 1] = 0  # specks

    branches = skeleton_of(regions).branches
    assert set(regions.pixels_at(branches.points)) == set(np.flatnonzero(expected))
    assert all((np.abs(np.diff(points, axis=0)).max(axis=1) == 1).all() for points in branches.split(branches.points))


def test_a_faint_patch_counts_only_if_it_touches_a_sure_pixel():
    probability = np.zeros((9, 20), np.uint8)
    probability[[2, 6], 2:18] = 100
    probability[6, 9] = 200
    regions = find_regions(probability, low=100, high=200)
    assert regions.points_of(regions.pixels).tolist() == [[x, 6] for x in range(2, 18)]


def test_a_pinhole_is_filled_and_a_piece_of_surface_is_not():
    probability = np.full((30, 30), 255, np.uint8)
    probability[4:6, 4:6] = probability[12:24, 12:24] = 0
    assert len(find_regions(probability, low=128, high=128).pixels) == 30**2 - 12**2


@pytest.mark.parametrize("share", [0, 0.05, 0.4, 0.6, 1])
def test_regions_are_those_that_opencv_labels(share):
    noise = np.random.default_rng(0).random((97, 131))
    regions = find_regions((noise < share).astype(np.uint8), low=1, high=1)
    count, labels = cv2.connectedComponents(regions.framed, connectivity=8)
    assert len(set(zip(regions.labels, labels.ravel()[regions.pixels], strict=True))) == regions.count == count - 1
