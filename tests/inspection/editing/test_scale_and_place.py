import numpy as np
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.surface import plane
from detection.surface.sources import from_camera
from detection.synthetic import surface, to_jpeg
from detection.synthetic.views import lay_card
from inspection import geography
from inspection.demo.views import camera_at
from inspection.editing import photos, review, scales
from inspection.grading import regions
from inspection.grading.cracks import graded_cracks
from inspection.jobs import runner
from inspection.models import Analysis, Asset, Photo

SIZE = (2000, 1000)
TILTED = from_camera(1800, SIZE, 2000, 40)
ROAD = {"type": "LineString", "coordinates": [[8, 50], [8, 50.004], [8.007, 50.005]]}


def rescaled(photo, fields):
    photos.change(Photo.objects.filter(pk=photo.pk), **fields)
    return Photo.objects.get(pk=photo.pk)


def test_four_corners_give_true_lengths_and_widths_in_a_tilted_view_with_no_new_analysis(make):
    ends_mm = [[(-400, -500), (400, -500)], [(-400, 300), (400, 300)], [(0, -500), (0, 300)]]
    lines = [TILTED.to_px(ends) for ends in ends_mm]
    widths_px = [10 / TILTED.mm_per_px_across(line.mean(axis=0), line[1] - line[0]) for line in lines]
    photo = make.photo(make.survey(), widths_px, lines=[line.tolist() for line in lines])
    corners = TILTED.to_px([(-500, -600), (500, -600), (500, 400), (-500, 400)]).tolist()
    cracks = graded_cracks(rescaled(photo, scales.from_corners(photo, corners, 1000, 1000)))
    assert [each.measured.length_mm for each in cracks] == pytest.approx([800] * 3, rel=0.005)
    assert [each.mean_width_mm for each in cracks] == pytest.approx([10] * 3, rel=0.02)
    assert [each.pattern for each in cracks] == ["transverse", "transverse", "longitudinal"]
    assert Analysis.objects.count() == 1


def test_a_card_scales_its_photo_by_itself_and_is_no_part_of_the_surface(make):
    image = lay_card(surface("concrete", 1100, 1400), plane.similarity(2, shift=(700, 550)), turn_deg=20)
    make.upload(make.survey(), content=to_jpeg(image))
    runner.work("cpu")
    photo = Photo.objects.get()
    assert (photo.scale_source, photo.mm_per_px, photo.crack_count) == ("card", pytest.approx(0.5, rel=0.01), 0)
    assert photo.seen_m2 < 0.7 * 0.55 - 0.21 * 0.297


def test_a_drones_altitude_is_used_only_when_asked_and_says_it_is_an_estimate(make, crew):
    survey = make.survey()
    make.photo(survey, [2], camera={"focal_px": 2000, "altitude_m": 10, "tilt_deg": 0})
    assert Photo.objects.get().mm_per_px is None
    crew.post(survey.get_absolute_url(), {"action": "source", "source": "altitude", "everything": 10**9})
    photo = Photo.objects.get()
    assert (photo.mm_per_px, photo.scale_source) == (pytest.approx(5, rel=0.01), "altitude")
    assert photo.scale_uncertainty >= 0.14


def test_a_rig_scales_a_surveys_uploads_also_if_resized_but_not_another_camera(make):
    survey = make.survey()
    survey.rig = scales.save_rig(make.photo(survey, mm_per_px=2), name="Pole", spacing_m=None, lane_m=None)
    halved, other = (make.photo(survey, size=size) for size in [(1000, 500), (900, 900)])
    assert (halved.mm_per_px, halved.scale_source, other.mm_per_px) == (pytest.approx(4), "rig", None)
    with pytest.raises(ValidationError, match="another shape"):
        scales.from_rig(other, survey.rig)


def test_forward_frames_count_one_band_each_as_long_as_the_travel_and_inside_the_lane(make):
    survey = make.survey(make.asset(geometry=ROAD, length_m=None))
    first = make.photo(None)
    first = rescaled(first, scales.from_camera(first, 2, 55, 35))
    survey.rig = scales.save_rig(first, name="Van", spacing_m=1, lane_m=1.5)
    lengthwise = [first.calibration.to_px([(0, 1500), (0, -3000)]).tolist()]
    for station_m in (50, 50.6, 51.4):
        frame = make.photo(survey, [4], lines=lengthwise, camera=camera_at(survey.asset, station_m, 0))
        make.edit(frame, review.set_outline, None)
    Analysis.objects.filter(state="queued").delete()
    runner.work("cpu")
    frames = survey.photos.order_by("station_m")
    assert [frame.seen_m2 for frame in frames] == pytest.approx([0.9, 1.2, 1.5], rel=0.03)
    assert sum(frame.booked_length_m for frame in frames) == pytest.approx(2.4, rel=0.03)


def test_a_photo_is_placed_by_its_position_and_heading_but_never_off_its_asset(make):
    survey = make.survey(road := make.asset(geometry=ROAD, length_m=None))
    camera = camera_at(road, 700, 2)
    photo = make.photo(survey, camera=camera | {"heading_deg": camera["heading_deg"] + 90})
    assert (photo.station_m, photo.offset_m, photo.rotation_deg) == pytest.approx((700, 2, 90), abs=0.2)
    assert (photo.section.name, photo.placed_by) == ("Section 2", "position")
    assert make.photo(survey, camera=camera_at(road, 700, 12)).station_m is None
    assert make.photo(survey, camera={"position": (49.999, 8)}).station_m is None
    photos.move(Photo.objects.filter(pk=make.photo(None, camera=camera_at(road, 100, -1)).pk), survey, None)
    assert Photo.objects.last().offset_m == pytest.approx(-1, abs=0.1)


@settings(derandomize=True)
@given(
    st.floats(-70, 70), st.sampled_from([8, 179.999, -120]), st.floats(0, 6.28), st.floats(5, 195), st.floats(-20, 20)
)
def test_a_spot_beside_any_line_is_found_again(latitude, longitude, turn, station_m, offset_m):
    end = [longitude + 0.0018 * np.sin(turn) / np.cos(np.radians(latitude)), latitude + 0.0018 * np.cos(turn)]
    north, east = camera_at(
        Asset(geometry=geography.from_positions([[longitude, latitude], end])), station_m, offset_m
    )["position"]
    line = geography.from_positions([[longitude, latitude], [(end[0] + 180) % 360 - 180, end[1]]])
    spot = geography.locate(line, [(east + 180) % 360 - 180, north])
    assert (spot.share * geography.length_m(line), spot.offset_m) == pytest.approx((station_m, offset_m), abs=0.1)


def test_what_a_tilted_camera_shows_lies_ahead_of_its_position(make):
    survey = make.survey(road := make.asset(geometry=ROAD, length_m=None))
    photo = make.photo(survey, [4], camera=camera_at(road, 100, 0))
    photo = rescaled(photo, scales.from_camera(photo, 2, 60, 35))
    middle = regions.to_section(photo, photo.calibration) @ (999.5, 499.5, 1)
    assert middle[:2] / middle[2] == pytest.approx((100 + 2 * np.tan(np.radians(60)), 0), abs=0.1)


def test_the_sides_of_a_nearly_square_rectangle_cannot_be_swapped_unnoticed(make):
    photo, corners = make.photo(), [[200, 50], [950, 50], [950, 900], [200, 900]]
    assert scales.from_corners(photo, corners, 150, 170)["mm_per_px"] == pytest.approx(0.2)
    with pytest.raises(ValidationError, match="first side"):
        scales.from_corners(photo, corners, 170, 150)
