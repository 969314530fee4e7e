"""Saves a render as a camera would."""

import io
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from detection.results import Pixels


def to_jpeg(
    image: Pixels, *, taken_at: datetime | None = None, position: tuple[float, float] | None = None, quality: int = 90
) -> bytes:
    """An RGB image as a JPEG, with the time and the (latitude, longitude) in degrees in its EXIF data."""
    exif = Image.Exif()
    if taken_at is not None:
        details = exif.get_ifd(IFD.Exif)
        details[Base.DateTimeOriginal] = taken_at.strftime("%Y:%m:%d %H:%M:%S")
        if offset := taken_at.strftime("%z"):
            details[Base.OffsetTimeOriginal] = f"{offset[:3]}:{offset[3:5]}"
    if position is not None:
        latitude, longitude = position
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitudeRef: "S" if latitude < 0 else "N",
                GPS.GPSLatitude: _degrees_minutes_seconds(latitude),
                GPS.GPSLongitudeRef: "W" if longitude < 0 else "E",
                GPS.GPSLongitude: _degrees_minutes_seconds(longitude),
            }
        )
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=quality, exif=exif)
    return file.getvalue()


def _degrees_minutes_seconds(angle_deg: float) -> tuple[int, int, float]:
    minutes, seconds = divmod(abs(angle_deg) * 3600, 60)
    return int(minutes // 60), int(minutes % 60), round(seconds, 4)
