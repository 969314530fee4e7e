import io
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from detection import camera
from detection.photos import read_header
from detection.synthetic import to_jpeg

SOUTH_WEST = {
    GPS.GPSLatitudeRef: "S",
    GPS.GPSLatitude: (33, 30, 36),
    GPS.GPSLongitudeRef: "W",
    GPS.GPSLongitude: (70, 45, 0),
}


def header_with(exif):
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "JPEG", exif=exif)
    return read_header(file)


def test_a_header_carries_time_place_heading_and_camera():
    exif = Image.Exif()
    exif.update({Base.Make: "NIKON CORPORATION", Base.Model: "NIKON D850"})
    exif[IFD.Exif] = {Base.DateTimeOriginal: "2024:05:06 07:08:09", Base.OffsetTimeOriginal: "-03:30"}
    exif[IFD.GPSInfo] = SOUTH_WEST | {GPS.GPSImgDirection: 123.5}
    header = header_with(exif)
    assert header.taken_at == datetime(2024, 5, 6, 10, 38, 9, tzinfo=UTC)
    assert (header.latitude, header.longitude) == pytest.approx((-33.51, -70.75))
    assert (header.heading_deg, header.camera) == (123.5, "NIKON D850")


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_broken_camera_data_does_not_cost_the_photo():
    header = header_with(b"Exif\0\0II*\0\x08\0\0\0\xff\xff" + b"\x25\x88" * 20)
    assert (header.width_px, header.taken_at, header.latitude, header.camera) == (8, None, None, "")


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({Base.DateTimeOriginal: "2024:05:06 07:08:09"}, datetime(2024, 5, 6, 7, 8, 9)),
        (
            {Base.DateTimeOriginal: "2024:05:06 07:08:09", Base.SubsecTimeOriginal: "05 "},
            datetime(2024, 5, 6, 7, 8, 9, 50_000),
        ),
        ({Base.DateTimeOriginal: "0000:00:00 00:00:00"}, None),
        ({Base.DateTime: "2024:05:06 07:08:09"}, None),
    ],
)
def test_only_a_real_time_of_capture_counts(tags, expected):
    assert camera.taken_at(tags) == expected


@pytest.mark.parametrize(
    "change",
    [
        {GPS.GPSLatitude: (0, 0, 0), GPS.GPSLongitude: (0, 0, 0)},
        {GPS.GPSLatitude: (IFDRational(0, 0), 0, 0)},
        {GPS.GPSLatitude: (95, 0, 0)},
        {GPS.GPSLongitudeRef: None},
        {GPS.GPSStatus: "V"},
    ],
)
def test_a_doubtful_position_is_no_position(change):
    assert camera.position(SOUTH_WEST | change) is None


def test_a_drone_gives_its_heading_as_gimbal_yaw():
    assert camera.heading_deg({}, b'<x drone-dji:GimbalYawDegree="-140.00"/>') == 220


anything = st.recursive(st.none() | st.floats() | st.integers() | st.text() | st.binary(), st.tuples, max_leaves=3)


@settings(deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow])
@given(st.dictionaries(st.sampled_from([*SOUTH_WEST, GPS.GPSImgDirection, Base.Make, Base.DateTimeOriginal]), anything))
def test_no_tag_value_raises(tags):
    assert camera.name(tags).isprintable()
    assert 0 <= (camera.heading_deg(tags, None) or 0) <= 360
    assert abs((camera.position(tags) or (0, 0))[0]) <= 90
    assert isinstance(camera.taken_at(tags), datetime | None)


PHONE = {Base.FocalLengthIn35mmFilm: 26, Base.ExifImageWidth: 4032, Base.ExifImageHeight: 3024}
REFLEX = {Base.FocalLength: 50, Base.FocalPlaneXResolution: 4233, Base.ExifImageWidth: 6000, Base.ExifImageHeight: 4000}


@pytest.mark.parametrize(
    ("tags", "size_px", "expected"),
    [
        (PHONE, (4032, 3024), 3029),
        (PHONE, (1512, 2016), 1514),
        (PHONE, (2566, 3313), None),
        (PHONE | {Base.DigitalZoomRatio: 2}, (4032, 3024), None),
        ({Base.FocalLengthIn35mmFilm: 20}, (4000, 2250), 2311),
        ({Base.FocalLengthIn35mmFilm: 26}, (12000, 3000), None),
        ({Base.FocalLengthIn35mmFilm: 0}, (4000, 3000), None),
        (REFLEX, (6000, 4000), 8333),
        (REFLEX, (1000, 1500), 2083),
        (REFLEX | {Base.ExifImageWidth: 1500, Base.ExifImageHeight: 1000}, (1500, 1000), None),
        (REFLEX | {Base.FocalPlaneXResolution: IFDRational(1, 0)}, (6000, 4000), None),
    ],
)
def test_the_focal_length_is_in_the_files_own_pixels_or_unknown(tags, size_px, expected):
    assert camera.focal_px(tags, size_px) == pytest.approx(expected, abs=1)


def test_a_rendered_drone_photo_gives_its_camera_data_back():
    stated = {"focal_px": 70.5, "altitude_m": 12.25, "tilt_deg": 30, "heading_deg": 45}
    header = read_header(io.BytesIO(to_jpeg(np.zeros((50, 70, 3), np.uint8), **stated)))
    assert {name: getattr(header, name) for name in stated} == pytest.approx(stated)


def test_a_drone_below_its_take_off_has_no_altitude():
    assert camera.altitude_m(b'RelativeAltitude="-3.20"') is None


def test_a_turned_or_rolled_photo_has_a_tilt_only_when_it_looks_straight_down():
    oblique, down = b'GimbalPitchDegree="-45.0" ', b'GimbalPitchDegree="-90.0" '
    assert camera.tilt_deg(PHONE, oblique, (4032, 3024)) == 45
    assert camera.tilt_deg(PHONE, oblique, (3024, 4032)) is None
    assert camera.tilt_deg(PHONE, oblique + b'GimbalRollDegree="+20"', (4032, 3024)) is None
    assert camera.tilt_deg(PHONE, down + b'GimbalRollDegree="+180"', (3024, 4032)) == 0
