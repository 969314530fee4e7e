import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr

import detection


def slot(width_px, *, samples=31, blur_px=0.7, depth=0.85, shift_px=0.0):
    across = np.arange(samples) - (samples - 1) / 2 - shift_px
    return 140 * (1 - depth * (ndtr((across + width_px / 2) / blur_px) - ndtr((across - width_px / 2) / blur_px)))


@settings(deadline=None, derandomize=True)
@given(width_px=st.floats(0.3, 40), blur_px=st.floats(0.5, 0.9), shift_px=st.floats(-2, 2), spare=st.integers(24, 80))
def test_the_width_is_found_from_hairline_to_wide(width_px, blur_px, shift_px, spare):
    profile = slot(width_px, samples=int(width_px) + spare, blur_px=blur_px, shift_px=shift_px)
    assert detection.width_from_profile(profile) == pytest.approx(width_px, abs=0.3, rel=0.05)


@pytest.mark.parametrize("gain", [1 / 255, 0.4, 257])
def test_exposure_and_bit_depth_change_nothing(gain):
    assert detection.width_from_profile(slot(2) * gain) == pytest.approx(
        detection.width_from_profile(slot(2)), abs=1e-3
    )


@pytest.mark.parametrize(
    "surroundings",
    [
        np.linspace(0.7, 1.2, 31),
        np.where(np.arange(31) < 15, 0.6, 1),
        slot(2, shift_px=11) / 140,
        slot(12, blur_px=3, depth=0.3) / 140,
    ],
    ids=["uneven light", "a shadow's edge", "a second crack", "a damp stain"],
)
def test_what_lies_beside_a_crack_is_not_its_width(surroundings):
    assert detection.width_from_profile(slot(2) * surroundings) == pytest.approx(2, abs=0.5)


def test_a_blurred_hairline_is_not_as_wide_as_it_looks():
    assert detection.width_from_profile(slot(1, blur_px=1.8)) == pytest.approx(1, abs=0.5)


def test_a_flat_profile_has_no_width():
    assert detection.width_from_profile([120] * 31) == 0


@settings(deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 255), min_size=5, max_size=300))
def test_any_grey_levels_give_a_finite_width(values):
    assert 0 <= detection.width_from_profile(values) <= 1.5 * len(values)


@pytest.mark.parametrize("values", [[], [1, 2], [[1] * 9] * 2, [1, 2, np.nan, 4, 5], [9, 9, -1, 9, 9]])
def test_what_is_not_a_profile_is_refused(values):
    with pytest.raises(ValueError, match="profile"):
        detection.width_from_profile(values)
