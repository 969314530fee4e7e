"""Places on the Earth, as GeoJSON: positions are [longitude, latitude] in degrees."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

EARTH_RADIUS_M = 6_371_008.8
MOST_POINTS = 10_000
_NUMBER = r"([-+]?\d+(?:\.\d+)?)\s*°?\s*"
_POSITION = re.compile(rf"\(?{_NUMBER}([NS])?(?:\s*[,;]\s*|\s+){_NUMBER}([EW])?\)?", re.IGNORECASE)


def positions(geometry: dict[str, Any] | None) -> list[list[float]]:
    if not geometry:
        return []
    found: list[list[float]] = [geometry["coordinates"]] if geometry["type"] == "Point" else geometry["coordinates"]
    return found


def from_positions(points: list[list[float]]) -> dict[str, Any] | None:
    if len(points) > 1:
        return {"type": "LineString", "coordinates": points}
    return {"type": "Point", "coordinates": points[0]} if points else None


def validate_geometry(geometry: Any) -> None:
    try:
        points = positions(geometry)
        counted = geometry["type"] == "Point" or (geometry["type"] == "LineString" and 1 < len(points) <= MOST_POINTS)
        on_earth = all(abs(longitude) <= 180 and abs(latitude) <= 90 for longitude, latitude, *_height in points)
    except (KeyError, TypeError, ValueError):
        counted = on_earth = False
    if not counted:
        raise ValidationError(_("Give a GeoJSON Point, or a LineString of up to 10,000 points."))
    if not on_earth:
        raise ValidationError(_("Latitude must be within ±90 and longitude within ±180."))


def parse_positions(text: str) -> list[list[float]]:
    """One "latitude, longitude" a line, as maps copy them."""
    points = []
    for line in filter(None, map(str.strip, text.replace("−", "-").splitlines())):
        match = _POSITION.fullmatch(line)
        if not match:
            message = _("“%(line)s” is not a position. Write decimal degrees, such as 47.6205, -122.3493.")
            raise ValidationError(message, params={"line": line[:60]})
        latitude, north, longitude, east = match.groups("")
        points.append([_signed(longitude, east in ("W", "w")), _signed(latitude, north in ("S", "s"))])
    return points


def _signed(number: str, negative: bool) -> float:
    return -abs(float(number)) if negative else float(number)


def length_m(geometry: dict[str, Any] | None) -> float:
    """Along great circles, which is within half a percent of the ellipsoid."""
    total = 0.0
    for start, end in pairwise(positions(geometry)):
        east, north = math.radians(end[0] - start[0]), math.radians(end[1] - start[1])
        across = math.cos(math.radians(start[1])) * math.cos(math.radians(end[1]))
        total += 2 * math.asin(min(1, math.sqrt(math.sin(north / 2) ** 2 + across * math.sin(east / 2) ** 2)))
    return total * EARTH_RADIUS_M


@dataclass(frozen=True)
class Spot:
    share: float  # of the line's length
    offset_m: float  # to its right
    bearing_deg: float  # of the line there, clockwise from north


def locate(geometry: dict[str, Any] | None, position: list[float]) -> Spot | None:
    """Where a position lies beside a line. None beyond its ends, or if there is no line."""
    points = np.array([point[:2] for point in positions(geometry)], float)
    if len(points) < 2:
        return None
    degrees = points - position
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    line = shapely.LineString(np.radians(degrees) * EARTH_RADIUS_M * (math.cos(math.radians(position[1])), 1))
    along_m = line.project(shapely.Point(0, 0))
    if not 0 < along_m < line.length:
        return None
    before, foot, after = shapely.get_coordinates(
        line.interpolate(np.clip(along_m + np.array([-0.1, 0, 0.1]), 0, None))
    )
    east, north = after - before
    offset_m = math.copysign(math.hypot(*foot), foot[1] * east - foot[0] * north)
    return Spot(along_m / line.length, offset_m, math.degrees(math.atan2(east, north)) % 360)
