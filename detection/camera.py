"""What a camera wrote beside the pixels. Anything missing or malformed reads as None."""

import math
import re
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone

from PIL.ExifTags import GPS, Base

Tags = Mapping[int, object]

_TIME_TAGS = (
    (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
)
_TIME = re.compile(r"(\d{4})[:/-](\d\d)[:/-](\d\d)[ T](\d\d):(\d\d):(\d\d)")
_FRACTION = re.compile(r"[0-9]{1,6}")
_OFFSET = re.compile(r"([+-])(0\d|1[0-4]):?([0-5]\d)")
_FILM_DIAGONAL_MM = math.hypot(36, 24)
_SENSOR_SHAPES = {4 / 3: 4 / 3, 3 / 2: 3 / 2, 16 / 9: 4 / 3}  # by the photo's shape: a wide one is cut from 4:3
_SENSOR_WIDTHS_MM = (13.2, 17.3, 22.4, 23.5, 35.9, 43.8, 53.5)
_RESOLUTION_UNITS_MM: dict[object, float] = {2: 25.4, 3: 10, 4: 1}


def taken_at(tags: Tags) -> datetime | None:
    """When the shutter fired: aware if the camera gave its offset, else naive.

    The plain DateTime tag is left alone, since editors overwrite it with the time of saving.
    """
    for time_tag, fraction_tag, offset_tag in _TIME_TAGS:
        if match := _TIME.match(_text(tags.get(time_tag))):
            year, month, day, hour, minute, second = map(int, match.groups())
            fraction = _FRACTION.match(_text(tags.get(fraction_tag)))
            microsecond = int(fraction[0].ljust(6, "0")) if fraction else 0
            try:
                return datetime(year, month, day, hour, minute, second, microsecond, _zone(tags.get(offset_tag)))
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
    if heading is None:
        heading = _xmp_number(xmp, b"GimbalYawDegree")
    return heading % 360 if heading is not None and abs(heading) <= 360 else None


def focal_px(tags: Tags, size_px: tuple[int, int]) -> float | None:
    """The focal length in this file's pixels. It may have been resized or turned, but not cut to another shape."""
    long_px, shape = max(size_px), max(size_px) / min(size_px)
    recorded = _recorded_size(tags)
    if recorded and not math.isclose(max(recorded) / min(recorded), shape, rel_tol=0.01):
        return None
    if (_number(tags.get(Base.DigitalZoomRatio)) or 1) > 1.01:  # only some makers count it in the focal length
        return None
    widths = _focal_by_film(tags, shape) or (recorded and _focal_by_sensor(tags, max(recorded)))
    return widths * long_px if widths and 0.2 <= widths <= 100 else None


def altitude_m(xmp: object) -> float | None:
    """A drone's height above where it took off, which need not be its height above the surface."""
    altitude = _xmp_number(xmp, b"RelativeAltitude")
    return altitude if altitude is not None and 0.5 <= altitude <= 2000 else None


def tilt_deg(tags: Tags, xmp: object, size_px: tuple[int, int]) -> float | None:
    """A gimbal's tilt: 0 straight down, 90 at the horizon. An oblique photo must have that horizon at its top."""
    pitch = _xmp_number(xmp, b"GimbalPitchDegree")
    if pitch is None or not -135 <= pitch < 90:
        return None
    width, height = _recorded_size(tags) or size_px
    is_turned = tags.get(Base.Orientation) in range(2, 9) or (width > height) != (size_px[0] > size_px[1])
    is_rolled = abs(_xmp_number(xmp, b"GimbalRollDegree") or 0) > 3
    return None if (is_turned or is_rolled) and abs(pitch + 90) > 1 else round(pitch + 90, 6)


def name(tags: Tags) -> str:
    """Maker and model, with the maker said once. Empty if the file names neither."""
    maker, model = _text(tags.get(Base.Make)), _text(tags.get(Base.Model))
    if maker and model.lower().startswith(maker.split()[0].lower()):
        return model
    return f"{maker} {model}".strip()


def _recorded_size(tags: Tags) -> tuple[float, float] | None:
    width, height = _number(tags.get(Base.ExifImageWidth)), _number(tags.get(Base.ExifImageHeight))
    return (width, height) if width and height and min(width, height) > 0 else None


def _focal_by_film(tags: Tags, shape: float) -> float | None:
    """In long sides of the photo. The 35 mm equivalent compares the whole sensor's diagonal with the film's."""
    equivalent_mm = _number(tags.get(Base.FocalLengthIn35mmFilm))
    for photo, sensor in _SENSOR_SHAPES.items():
        if equivalent_mm and math.isclose(shape, photo, rel_tol=0.02):
            return equivalent_mm / _FILM_DIAGONAL_MM * math.hypot(1, 1 / sensor)
    return None


def _focal_by_sensor(tags: Tags, recorded_px: float) -> float | None:
    """In long sides of the photo. Editors rewrite the size but not the resolution, which gives a sensor never made."""
    focal_mm, resolution = _number(tags.get(Base.FocalLength)), _number(tags.get(Base.FocalPlaneXResolution))
    unit_mm = _RESOLUTION_UNITS_MM.get(_number(tags.get(Base.FocalPlaneResolutionUnit, 2)))
    if not (focal_mm and resolution and unit_mm):
        return None
    sensor_mm = recorded_px / resolution * unit_mm
    is_known = any(math.isclose(sensor_mm, known, rel_tol=0.025) for known in _SENSOR_WIDTHS_MM)
    return focal_mm / sensor_mm if is_known else None


def _xmp_number(xmp: object, field: bytes) -> float | None:
    match = isinstance(xmp, bytes) and re.search(field + rb"(?:=[\"']|>)([+-]?\d+(?:\.\d+)?)", xmp)
    return float(match[1]) if match else None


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
