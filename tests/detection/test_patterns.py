import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.patterns import linear_pattern, net_pattern
from detection.results import Pattern


@pytest.mark.parametrize(
    ("direction_deg", "pattern"),
    [(0, "longitudinal"), (160, "longitudinal"), (45, "diagonal"), (135, "diagonal"), (75, "transverse")],
)
def test_direction_names_a_crack(direction_deg, pattern):
    assert linear_pattern(direction_deg) == pattern


@given(st.integers(0, 179), st.integers(-720, 720))
def test_turning_crack_and_axis_together_changes_nothing(direction_deg, turn_deg):
    assert linear_pattern(direction_deg + turn_deg, axis_deg=turn_deg) == linear_pattern(direction_deg)


def test_blocks_begin_at_300_mm():
    assert (net_pattern(299), net_pattern(300)) == (Pattern.ALLIGATOR, Pattern.BLOCK)
