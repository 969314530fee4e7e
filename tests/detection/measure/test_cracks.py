import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.measure.cracks import measure_cracks
from detection.synthetic import Line, Look, meander, straight

CENTRE = (250, 250)
repeatable = settings(deadline=None, max_examples=40, derandomize=True)


@repeatable
@given(width_px=st.floats(1.5, 40), angle_deg=st.floats(0, 180), shift_px=st.floats(0, 1))
def test_a_straight_crack_has_its_true_size_at_any_angle(measure, width_px, angle_deg, shift_px):
    (crack,), areas, _ = measure([Line.of(straight(CENTRE, angle_deg, 400) + shift_px, width_px)])
    assert crack.mean_width_px == pytest.approx(width_px, abs=0.3, rel=0.1)
    assert abs(crack.mean_width_px - width_px) <= crack.width_uncertainty_px <= 0.4 * width_px
    assert crack.length_px == pytest.approx(400, rel=0.02)
    assert abs((crack.direction_deg - angle_deg + 90) % 180 - 90) < 1
    assert areas == []


@repeatable
@given(width_px=st.floats(1.5, 10), angle_deg=st.floats(0, 180), seed=st.integers(0, 1000))
def test_a_jagged_crack_is_one_entry_of_its_true_length(measure, width_px, angle_deg, seed):
    line = Line.of(meander(np.random.default_rng(seed), *straight(CENTRE, angle_deg, 400), leg_px=25), width_px)
    (crack,), _, _ = measure([line])
    assert crack.length_px == pytest.approx(line.length_px, rel=0.03)
    assert crack.length_px == pytest.approx(Line.of(crack.points, 1).length_px)


@pytest.mark.parametrize("angle_deg", [0, 20])
def test_a_wide_crack_is_measured_to_the_edges_of_the_photo(measure, angle_deg):
    (crack,), _, _ = measure([Line.of(straight(CENTRE, angle_deg, 700), 30)])
    assert crack.length_px == pytest.approx(499 / np.cos(np.radians(angle_deg)), rel=0.015)


@repeatable
@given(width_px=st.floats(2, 14), angle_deg=st.floats(0, 180), apart_deg=st.floats(50, 90))
def test_two_cracks_that_cross_stay_two_and_no_wider(measure, width_px, angle_deg, apart_deg):
    cracks, _, _ = measure([Line.of(straight(CENTRE, angle_deg + turn, 400), width_px) for turn in (0, apart_deg)])
    assert [crack.length_px for crack in cracks] == pytest.approx([400, 400], rel=0.03)
    assert max(crack.max_width_px for crack in cracks) < 1.1 * width_px + 0.3


def test_a_branch_is_its_own_entry_and_its_trunk_stays_whole(measure):
    trunk, branch = Line.of(straight(CENTRE, 0, 400), 8), Line.of([CENTRE, (400, 350)], 3)
    cracks, _, _ = measure([trunk, branch])
    assert [crack.length_px for crack in cracks] == pytest.approx([400, branch.length_px], rel=0.03)
    assert [crack.max_width_px for crack in cracks] == pytest.approx([8, 3], abs=0.5)


@pytest.mark.parametrize(("width_px", "pit_px"), [(2, 12), (4, 24), (10, 40)])
def test_a_pit_does_not_set_the_maximum_width(measure, width_px, pit_px):
    (crack,), _, _ = measure([Line.of(straight(CENTRE, 30, 440), width_px), Line.of(straight(CENTRE, 0, 0.1), pit_px)])
    assert crack.max_width_px == pytest.approx(width_px, abs=0.3, rel=0.1)


def test_a_crack_that_widens_reports_its_widest_part(measure):
    (crack,), _, _ = measure([Line.of(np.linspace((250, 30), (250, 470), 5), [3, 3, 6, 9, 9])])
    assert crack.max_width_px == pytest.approx(9, rel=0.05)
    assert crack.widths_px == pytest.approx(np.interp(crack.points[:, 1], [140, 360], [3, 9]), abs=0.5)


@pytest.mark.parametrize("look", [Look(darkness=0.4), Look(lit_floor=0.6), Look(darkness=-0.35)])
def test_a_faint_lit_or_pale_crack_is_measured_by_its_edges(measure, look):
    (crack,), _, _ = measure([Line.of(straight(CENTRE, 30, 400), 16)], look)
    assert crack.mean_width_px == pytest.approx(16, rel=0.1)


@pytest.mark.parametrize(
    ("second", "entries"),
    [([(255, 250), (450, 250)], 1), ([(330, 250), (450, 250)], 2), ([(240, 265), (50, 265)], 2)],
    ids=["a short gap", "a long gap", "side by side"],
)
def test_only_a_short_gap_straight_ahead_is_bridged(measure, second, entries):
    cracks, _, mask = measure([Line.of([(50, 250), (240, 250)], 3), Line.of(second, 3)])
    assert len(cracks) == cv2.connectedComponents(mask)[0] - 1 == entries


def arc(turns, *, wobble=0.0):
    angles = np.linspace(0, 2 * np.pi * turns, 200)
    radii_px = 100 * (1 + wobble * np.sin(5 * angles))
    return Line.of(250 + radii_px[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), 4)


@pytest.mark.parametrize("line", [arc(1, wobble=0.1), arc(0.5)], ids=["an uneven ring", "a curve"])
def test_a_ring_or_a_curve_is_one_entry(measure, line):
    (crack,), _, _ = measure([line])
    assert crack.length_px == pytest.approx(line.length_px, rel=0.02)


@pytest.mark.parametrize("turns", [1, 0.75])
def test_the_rim_of_a_round_hole_is_no_crack(measure, turns):
    cracks, _, mask = measure([arc(turns)])
    assert (cracks, mask.any()) == ([], False)


def test_a_speck_is_in_neither_the_list_nor_the_mask(measure):
    cracks, _, mask = measure([Line.of([(50, 100), (450, 100)], 3), Line.of([(50, 400), (58, 400)], 3)])
    assert (len(cracks), mask[100].any(), mask[200:].any()) == (1, True, False)


@pytest.mark.parametrize(
    ("row", "first_column", "reported"),
    [(50, 280, 2), (50, 400, 1), (90, 20, 1)],
    ids=["in line", "too far on", "alongside"],
)
def test_a_doubtful_piece_is_reported_only_where_it_carries_on_a_sure_crack(row, first_column, reported):
    probability = np.zeros((100, 600), np.uint8)
    probability[50:54, 20:200] = 255
    probability[row : row + 4, first_column : first_column + 180] = 225
    cracks, _, mask = measure_cracks(255 - probability, probability, low=100, high=240)
    assert (len(cracks), np.count_nonzero(mask)) == (reported, reported * 4 * 180)
    assert max(cracks, key=lambda crack: crack.confidence).points[:, 0].max() < 200


def test_a_strip_longer_than_opencv_can_sample_is_measured():
    probability = np.zeros((40, 33_000), np.uint8)
    probability[18:22] = 255
    (crack,), _, _ = measure_cracks(np.where(probability, 30, 150).astype(np.uint8), probability, low=128, high=128)
    assert (crack.length_px, crack.mean_width_px) == pytest.approx((33_000, 4), rel=0.05)


@settings(deadline=None, max_examples=150, derandomize=True)
@given(shape=st.tuples(st.integers(1, 120), st.integers(1, 120)), grain_px=st.floats(0.3, 8), seed=st.integers(0, 999))
def test_any_map_gives_finite_figures_and_a_mask_that_agrees_with_them(shape, grain_px, seed):
    rng = np.random.default_rng(seed)
    noise = cv2.GaussianBlur(rng.random(shape), (0, 0), grain_px)
    probability = np.where(noise <= np.quantile(noise, rng.uniform(0.05, 1)), 255, 0).astype(np.uint8)
    cracks, _, mask = measure_cracks(rng.integers(0, 256, shape, np.uint8), probability, low=128, high=128)

    count, patches = cv2.connectedComponents(mask)
    touched = set()
    for crack in cracks:
        assert ((crack.points >= 0) & (crack.points <= np.subtract(shape[::-1], 1))).all()
        assert crack.length_px > 0
        assert 0 <= crack.mean_width_px <= crack.max_width_px + 1e-9 < np.inf
        assert 0 <= crack.confidence <= 1
        drawn = cv2.polylines(np.zeros_like(mask), [crack.points.round().astype(np.int32)], False, 1)
        under = set(patches[drawn > 0]) - {0}
        assert under
        touched |= under
    assert len(touched) == count - 1
