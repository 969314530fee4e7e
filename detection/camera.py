"""What a camera wrote beside the pixels. Anything missing or malformed reads as None."""

import math
import re
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone

from PIL.ExifTags import GPS, Base

Tags = Mapping[int, object]

_TIME_TAGS = (
    (Base.DateTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.OffsetTimeDigitized),
)
_TIME = re.compile(r"(\d{4})[:/-](\d\d)[:/-](\d\d)[ T](\d\d):(\d\d):(\d\d)")
_OFFSET = re.compile(r"([+-])(0\d|1[0-4]):?([0-5]\d)")
_GIMBAL_YAW = re.compile(rb"GimbalYawDegree(?:=[\"']|>)([+-]?\d+(?:\.\d+)?)")


def taken_at(tags: Tags) -> datetime | None:
    """When the shutter fired: aware if the camera gave its offset, else naive.

    The plain DateTime tag is left alone, since editors overwrite it with the time of saving.
    """
    for time_tag, offset_tag in _TIME_TAGS:
        if match := _TIME.match(_text(tags.get(time_tag))):
            year, month, day, hour, minute, second = map(int, match.groups())
            try:
                return datetime(year, month, day, hour, minute, second, tzinfo=_zone(tags.get(offset_tag)))
            except ValueError:
                continue
    return None


def position(gps: Tags) -> tuple[float, float] | None:
    """(latitude, longitude) in degrees. Phones write 0, 0 when they withhold it, and receivers "V" without a fix."""
    latitude = _signed_degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef), positive="N", negative="S")
    longitude = _signed_degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef), positive="E", negative="W")
    if latitude is None or longitude is None or _text(gps.get(GPS.GPSStatus)) == "V":
        return None
    if abs(latitude) > 90 or abs(longitude) > 180 or latitude == longitude == 0:
        return None
    return latitude, longitude


def heading_deg(gps: Tags, xmp: object) -> float | None:
    """Where the camera pointed, clockwise from north. Drones record it as their gimbal's yaw."""
    heading = _number(gps.get(GPS.GPSImgDirection))
    if heading is None and isinstance(xmp, bytes) and (match := _GIMBAL_YAW.search(xmp)):
        heading = float(match[1])
    return heading % 360 if heading is not None and abs(heading) <= 360 else None


def name(tags: Tags) -> str:
    """Maker and model, with the maker said once. Empty if the file names neither."""
    maker, model = _text(tags.get(Base.Make)), _text(tags.get(Base.Model))
    if maker and model.lower().startswith(maker.split()[0].lower()):
        return model
    return f"{maker} {model}".strip()


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if not isinstance(value, str):
        return ""
    return "".join(filter(str.isprintable, value.partition("\0")[0][:48])).strip()


def _number(value: object) -> float | None:
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, ArithmeticError):
        return None
    return number if math.isfinite(number) else None


def _zone(value: object) -> timezone | None:
    if not (match := _OFFSET.fullmatch(_text(value))):
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3]))
    return timezone(-offset if match[1] == "-" else offset)


def _signed_degrees(value: object, reference: object, *, positive: str, negative: str) -> float | None:
    sign = {positive: 1, negative: -1}.get(_text(reference)[:1].upper())
    parts = value if isinstance(value, tuple) else (value,)
    if sign is None or not 1 <= len(parts) <= 3:
        return None
    degrees = 0.0
    for place, part in enumerate(map(_number, parts)):
        if part is None or part < 0 or (place and part > 60):
            return None
        degrees += part / 60**place
    return sign * degrees
