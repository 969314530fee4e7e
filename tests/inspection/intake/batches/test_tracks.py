from datetime import datetime, timedelta

import pytest
from django.core.exceptions import ValidationError

from detection.surface import plane
from inspection.editing import scales
from inspection.forms.batches import parse_offset
from inspection.grading import regions
from inspection.intake import table_files
from inspection.intake.batches import steering, tracks

UTC_START = datetime(2024, 5, 13, 8)
AHEAD_S = 7203


def gpx(fixes):
    points = "".join(
        f'<trkpt lat="{lat}" lon="{lon}"><time>{UTC_START + timedelta(seconds=s):%Y-%m-%dT%H:%M:%S}Z</time></trkpt>'
        for s, (lon, lat) in fixes
    )
    head = '<?xml version="1.0" encoding="UTF-8"?><gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
    return f"{head}<trk><trkseg>{points}</trkseg></trk></gpx>"


def frame(make, second):
    return make.jpeg(taken_at=UTC_START + timedelta(seconds=second + AHEAD_S))


@pytest.fixture
def out_and_back(make, field):
    """15 m/s, with fixes that are 4 m off to one side, and none in a tunnel from 40 to 56 s."""
    there = [(s, field.at(15 * s, 4)) for s in range(0, 61, 2) if not 40 < s < 56]
    back = [(100 + s, field.at(900 - 15 * s, 4)) for s in range(0, 61, 2)]
    return {"van.gpx": gpx(there + back)} | {f"{s}.jpg": frame(make, s) for s in (11, 37, 48, 111, 400)}


def test_frames_are_placed_by_time_in_their_lane_and_turned_by_their_direction(field, out_and_back):
    road = field.road()
    lines = field.lines(field.take(out_and_back, {"clock_offset_s": AHEAD_S, "lane_offset_m": 1.75}))
    for name, expected in {"11.jpg": (165, 1.75, 0), "37.jpg": (555, 1.75, 0), "111.jpg": (735, -1.75, 180)}.items():
        photo = lines[name].photo
        assert (photo.station_m, photo.offset_m, photo.rotation_deg) == pytest.approx(expected, abs=0.1)
        assert (photo.survey.asset, photo.section.holds(photo.station_m, 0)) == (road, True)
    assert "a second is 15" in lines["11.jpg"].message
    for name in ("48.jpg", "400.jpg"):
        assert (lines[name].photo.position, "no position for its time" in lines[name].message) == (None, True)


def test_a_forward_looking_frame_counts_the_road_ahead_of_the_van(make, field, out_and_back):
    sample = make.upload().photo
    vars(sample).update(scales.from_camera(sample, 2, 60, 28))
    rig = scales.save_rig(sample, name="Van", spacing_m=3, lane_m=3.5)
    answers = {"clock_offset_s": AHEAD_S, "lane_offset_m": 1.75, "rig": rig}
    lines = field.lines(field.take(out_and_back, answers, asset=field.road()))
    for name, centre in {"11.jpg": (165 + 3.46, 1.75), "111.jpg": (735 - 3.46, -1.75)}.items():
        photo = lines[name].photo
        assert plane.apply(regions.to_section(photo, photo.calibration), (99.5, 49.5)) == pytest.approx(centre, abs=0.6)


def test_a_frame_that_goes_against_the_stated_direction_is_not_placed(field, out_and_back):
    answers = {"clock_offset_s": AHEAD_S, "lane_offset_m": 1.75, "direction": "against"}
    lines = field.lines(field.take(out_and_back, answers, asset=field.road()))
    assert (lines["11.jpg"].photo.station_m, "other way" in lines["11.jpg"].message) == (None, True)
    assert lines["111.jpg"].photo.rotation_deg == 180


def test_a_van_is_not_on_the_road_that_it_crosses(field, out_and_back):
    road = field.road()
    field.road(name="Side street", geometry=field.line([165, -100], [165, 100]), length_m=200)
    batch = field.take(out_and_back, {"clock_offset_s": AHEAD_S, "lane_offset_m": 1.75})
    assert field.lines(batch)["11.jpg"].photo.survey.asset == road


def test_the_clock_offset_is_never_guessed(field, out_and_back):
    batch = field.take(out_and_back, asset=field.road())
    assert (batch.stage, batch.counts["stored"]) == ("asking", 0)
    for answers, cause in [({}, "Say how far"), ({"clock_offset_s": 0}, "outside the time")]:
        with pytest.raises(ValidationError, match=cause):
            steering.answer(batch, **answers)
    steering.answer(batch, ignore_track=True, clock_offset_s=AHEAD_S)
    assert field.lines(field.work())["11.jpg"].photo.position is None


def test_an_offset_is_read_only_where_it_has_one_meaning():
    assert [parse_offset(text) for text in ("0", "+2:00:03", "−0:00:03,5")] == [0, 7203, -3.5]
    for text in ("2", "2:00", "nan"):
        with pytest.raises(ValidationError):
            parse_offset(text)


@pytest.mark.parametrize(
    "table",
    [
        "time,lat,lon\n2024-05-13T08:00:00Z,60,10\n2024-05-13T08:00:01Z,0,0\n2024-05-13T08:00:02Z,60.0002,10",
        "Time;Latitude;Longitude\n2024-05-13T10:00:02+02:00;60,0002;10\n2024-05-13T10:00:00+02:00;60;10",
        "date,time,lat,lng\n13/05/2024,08:00:00,60,10\n13/05/2024,8:00:02,60.0002,10",
        "timestamp,lat,lon\n1715587200000,60,10\n1715587202000,60.0002,10",
    ],
)
def test_a_table_is_a_track(table):
    fix = tracks.from_table(table_files.read_text(table)).at(tracks.seconds(UTC_START) + 0.5)
    assert (*fix.position, fix.heading_deg, fix.speed_m_per_s) == pytest.approx((10, 60.00005, 0, 11.12), abs=0.005)
    assert fix.position[1] == pytest.approx(60.00005, abs=1e-8)


def test_a_standing_receivers_drift_is_no_heading(field):
    track = tracks.from_gpx(gpx([(s, field.at(100 + s % 3, s % 2)) for s in range(60)]).encode())
    assert track.at(tracks.seconds(UTC_START) + 30).heading_deg is None


def test_tracks_that_cannot_serve_are_named(make, field):
    good = gpx([(0, field.at(0)), (5, field.at(50))])
    for cause, files in {
        "cut short": {"a.gpx": good[:-20]},
        "at least two": {"a.gpx": gpx([])},
        "same time": {"a.gpx": good, "b.gpx": good},
        "Line 2": {"a.csv": "time,lat,lon\n01/02/2024 10:00:00,60,10"},
    }.items():
        assert cause in field.take(files | {"1.jpg": make.jpeg()}).found["unreadable"][0]
