import subprocess
import sys

import numpy as np
import pytest
import shapely

from detection.surface import plane
from detection.surface.calibration import Calibration, near_band
from detection.surface.sources import from_camera, from_rectangle, scale_errors

SIZE = (2000, 1500)
CENTRE = (999.5, 749.5)
SLAB_MM = np.array([(-400, -250), (400, -250), (400, 250), (-400, 250)], float)
OBLIQUE = from_camera(1600, SIZE, 1000, 40)
RIG = from_camera(1600, SIZE, 1500, 80)


def test_a_plain_scale_is_the_same_everywhere():
    plain = Calibration.plain(0.5, 0.02, SIZE)
    assert plain.is_plain and not OBLIQUE.is_plain
    assert plain.to_mm([CENTRE, (1009.5, 729.5)]).tolist() == [[0, 0], [5, -10]]
    assert plain.mm_per_px_across([(0, 0), (9, 9)], [(3, 4), (0, 0)]) == pytest.approx([0.5, 0.5])
    assert plain.area_mm2(plain.finer_than(0.5, *SIZE)) == pytest.approx(1000 * 750)
    assert plain.finer_than(0.49, *SIZE).is_empty


@pytest.mark.parametrize("mm_per_px", [0, -1, np.nan, np.inf])
def test_a_plain_scale_is_a_positive_number(mm_per_px):
    with pytest.raises(ValueError, match="above zero"):
        Calibration.plain(mm_per_px, 0.02)


def test_a_square_on_camera_gives_distance_over_focal_length():
    calibration = from_camera(1600, SIZE, 800, distance_uncertainty=0.1)
    assert calibration.is_plain
    assert calibration.matrix == pytest.approx(Calibration.plain(0.5, 0, SIZE).matrix)
    assert 0.1 < calibration.uncertainty < 0.15


def test_a_tilted_camera_sees_farther_towards_the_top():
    ten_degrees_up = (CENTRE[0], CENTRE[1] - 1600 * np.tan(np.radians(10)))
    ahead_mm = 1000 * (np.tan(np.radians(50)) - np.tan(np.radians(40)))
    assert OBLIQUE.to_mm([CENTRE, ten_degrees_up]) == pytest.approx(np.array([(0, 0), (0, -ahead_mm)]), abs=1e-6)


@pytest.mark.parametrize("tilt_deg", [90, 95])
def test_the_sky_has_no_scale_and_moves_the_origin_to_the_bottom_edge(tilt_deg):
    calibration = from_camera(1600, SIZE, 1500, tilt_deg)
    assert calibration.to_mm((CENTRE[0], 1499.5)) == pytest.approx((0, 0), abs=1e-6)
    assert np.isnan(calibration.to_mm((5, 5))).all() and np.isnan(calibration.coarsest_mm_per_px((5, 5)))
    with pytest.raises(ValueError, match="horizon"):
        calibration.area_mm2(plane.frame(SIZE))


@pytest.mark.parametrize("arguments", [(0, SIZE, 1), (1600, SIZE, np.nan), (1600, SIZE, 1, 130), (1600, SIZE, 1, 400)])
def test_an_impossible_camera_is_refused(arguments):
    with pytest.raises(ValueError, match=r"above zero|tilt"):
        from_camera(*arguments)


@pytest.mark.parametrize("angle_rad", [0, 0.6, 1.57, 2.2])
def test_a_width_in_pixels_becomes_the_true_perpendicular_width(angle_rad):
    along, across = plane.similarity(turn_rad=angle_rad)[:2, :2].T
    start, end, other_edge = OBLIQUE.to_px(np.add((500, -300), [(0, 0), along, 0.1 * across]))
    width_px = abs(np.linalg.det([end - start, other_edge - start])) / np.linalg.norm(end - start)
    assert width_px * OBLIQUE.mm_per_px_across(start, end - start) == pytest.approx(0.1, rel=1e-3)


@pytest.mark.parametrize("roll_rad", [0, 0.3, 2])
@pytest.mark.parametrize(("view", "limit"), [(RIG, 5), (RIG, 60), (OBLIQUE, 0.7), (OBLIQUE, 1.2), (OBLIQUE, 9)])
def test_the_fine_part_holds_exactly_the_fine_pixels(view, limit, roll_rad):
    roll = plane.similarity(1, roll_rad, CENTRE) @ plane.similarity(shift=-np.array(CENTRE))
    calibration = Calibration.upright(view.matrix @ roll, 0, SIZE)
    points = plane.grid(SIZE, 80)
    inside = shapely.contains_xy(calibration.finer_than(limit, *SIZE), points)
    assert inside.any()
    assert np.mean(inside != (calibration.coarsest_mm_per_px(points) <= limit)) < 0.001
    assert calibration.finer_than(0.1, *SIZE).is_empty


@pytest.mark.parametrize(("order", "sides_mm"), [([0, 1, 2, 3], (800, 500)), ([2, 1, 0, 3], (500, 800))])
def test_a_rectangle_gives_the_view_back_from_any_corner_either_way_round(order, sides_mm):
    slab_mm = plane.apply(plane.similarity(turn_rad=0.3), SLAB_MM)
    calibration = from_rectangle(OBLIQUE.to_px(slab_mm)[order], *sides_mm, SIZE)
    assert calibration.matrix == pytest.approx(OBLIQUE.matrix, abs=1e-6)
    assert calibration.area_mm2(shapely.Polygon(OBLIQUE.to_px(slab_mm))) == pytest.approx(800 * 500)


def test_a_rectangles_uncertainty_covers_slips_of_the_hand_and_grows_as_it_shrinks():
    corners, rng = OBLIQUE.to_px(SLAB_MM), np.random.default_rng(1)
    stated = from_rectangle(corners, 800, 500, SIZE).uncertainty
    slipped = [plane.fit(corners + rng.normal(0, 1, (4, 2)), SLAB_MM) for _ in range(300)]
    errors = np.array([scale_errors(matrix, OBLIQUE.matrix, plane.corners(SIZE)) for matrix in slipped])
    assert 0.85 < (errors <= stated).mean(axis=0).min() < 0.96
    assert from_rectangle(OBLIQUE.to_px(SLAB_MM / 4), 200, 125, SIZE).uncertainty > 4 * stated


@pytest.mark.parametrize(
    ("corners", "sides_mm", "cause"),
    [
        ([(0, 0), (800, 0), (0, 500), (800, 500)], (800, 500), "cross"),
        ([(0, 0), (400, 0), (800, 1), (0, 500)], (800, 500), "in a line"),
        ([(0, 0), (0, 0), (800, 500), (0, 500)], (800, 500), "too close"),
        ([(0, 0), (800, 0), (800, 500)], (800, 500), "four corners"),
        ([(0, 0), (9000, 0), (800, 500), (0, 500)], (800, 500), "outside"),
        ([(0, 0), (800, 0), (800, 500), (0, 500)], (800, 0), "above zero"),
        ([(0, 0), (800, 0), (800, 500), (0, 500)], (500, 800), "first side"),
        ([(0, 0), (20, 0), (20, 20), (0, 20)], (50, 50), "too small"),
    ],
)
def test_a_bad_rectangle_is_refused_with_its_cause(corners, sides_mm, cause):
    with pytest.raises(ValueError, match=cause):
        from_rectangle(corners, *sides_mm, SIZE)


def test_the_bands_of_consecutive_frames_tile_the_lane():
    lane = shapely.Polygon(RIG.to_px([(-800, 7000), (800, 7000), (800, -9000), (-800, -9000)]))
    band = plane.warp(RIG.matrix, near_band(RIG, SIZE, 2000, 20, lane))
    following = plane.warp(plane.similarity(shift=(0, -2000)), band)
    assert band.bounds[3] == pytest.approx(RIG.to_mm((0, 1499.5))[1])
    assert (band | following).area == pytest.approx(1600 * 4000)
    assert (band | following).envelope.area == pytest.approx(1600 * 4000)


def test_a_band_ends_where_the_pixels_get_too_coarse():
    band = near_band(RIG, SIZE, 50_000, 5, None)
    assert RIG.coarsest_mm_per_px(shapely.get_coordinates(band)).max() == pytest.approx(5)
    assert near_band(RIG, SIZE, 0, 5, None).is_empty and near_band(RIG, SIZE, 2000, 0.5, None).is_empty


def test_scales_need_no_opencv():
    code = "import sys, detection.surface.sources; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
