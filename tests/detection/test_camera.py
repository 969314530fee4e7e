import io
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from detection import camera
from detection.photos import read_header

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
