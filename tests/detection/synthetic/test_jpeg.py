import io
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from detection.synthetic import to_jpeg

RED = np.full((16, 24, 3), (200, 30, 30), dtype=np.uint8)


def saved(**camera_data):
    return Image.open(io.BytesIO(to_jpeg(RED, **camera_data)))


def test_colours_survive_and_no_camera_data_is_made_up():
    assert np.abs(np.asarray(saved()).astype(int) - RED).max() < 4
    assert not saved().getexif()


def test_the_time_is_written_with_its_offset():
    taken_at = datetime(2024, 5, 6, 7, 8, 9, tzinfo=timezone(timedelta(hours=-5)))
    details = saved(taken_at=taken_at).getexif().get_ifd(IFD.Exif)
    assert (details[Base.DateTimeOriginal], details[Base.OffsetTimeOriginal]) == ("2024:05:06 07:08:09", "-05:00")


def test_the_position_is_written_with_its_hemispheres():
    gps = saved(position=(-33.8568, 151.2153)).getexif().get_ifd(IFD.GPSInfo)
    assert (gps[GPS.GPSLatitudeRef], gps[GPS.GPSLongitudeRef]) == ("S", "E")
    degrees = np.array([gps[GPS.GPSLatitude], gps[GPS.GPSLongitude]], dtype=float) @ (1, 1 / 60, 1 / 3600)
    assert degrees == pytest.approx([33.8568, 151.2153], abs=1e-6)
