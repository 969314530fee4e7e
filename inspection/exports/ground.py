"""From stations and offsets to longitudes and latitudes in WGS 84: the way back from `geography.locate`."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
import shapely
from django.utils.translation import gettext as _
from shapely import Geometry
from shapely.affinity import translate

from detection.results import Points
from inspection import geography
from inspection.models import Asset, Section

DECIMALS = 9  # of a degree: a tenth of a millimetre
STEP_M = 100  # between the points of a long outline
MOST_STRETCH = 0.05
_WORLD = shapely.box(-180, -90, 180, 90)


@dataclass(frozen=True)
class Line:
    """An asset's line on the map. Its stated length is spread evenly along it."""

    points: Points  # longitudes run on across 180°
    stations_m: np.ndarray
    stretch: float  # its length on the map, over the stated one

    @classmethod
    def of(cls, asset: Asset) -> Self | None:
        points = np.array([point[:2] for point in geography.positions(asset.geometry)], float)
        legs_m = np.array([geography.length_m(geography.from_positions([*leg])) for leg in pairwise(points.tolist())])
        if not legs_m.sum():
            return None
        points[:, 0] = np.unwrap(points[:, 0], period=360)
        stretch = float(legs_m.sum() / asset.length_m)
        return cls(points[np.r_[True, legs_m > 0]], np.r_[0, legs_m[legs_m > 0].cumsum()] / stretch, stretch)

    def at(self, stations_m: Any) -> Points:
        return np.stack([np.interp(stations_m, self.stations_m, axis) for axis in self.points.T], axis=-1)

    def lay(self, shapes: np.ndarray, station_m: float) -> list[Geometry]:
        """Shapes in (station, offset) from the photo at one station. They stay true to size, even on a bend."""
        around_m = np.clip(station_m, 0, self.stations_m[-1]) + np.array([-0.1, 0, 0.1])
        before, foot, after = self.at(around_m)
        east, north = _from(before, after[None])[0] / _ellipsoid().inv(*before, *after)[2]
        turn = np.array([[east, north], [north, -east]])
        return _within_180(shapely.transform(shapes, lambda points: _to(foot, (points - (station_m, 0)) @ turn)))

    def outline(self, section: Section) -> Geometry:
        steps_m = np.linspace(section.start_m, section.end_m, math.ceil(section.length_m / STEP_M) + 1)
        bends_m = self.stations_m[(self.stations_m > section.start_m + 0.01) & (self.stations_m < section.end_m - 0.01)]
        middle = self.at(section.start_m + section.length_m / 2)
        centre_line = shapely.LineString(_from(middle, self.at(np.union1d(steps_m, bends_m))))
        strip = centre_line.buffer(section.width_m / 2, cap_style="flat", join_style="mitre", mitre_limit=2)
        (whole,) = _within_180(shapely.transform(np.array([strip]), lambda points: _to(middle, points)))
        return shapely.orient_polygons(shapely.MultiPolygon(list(shapely.get_parts(whole))))


def remark(line: Line | None, asset: Asset, section: Section | None) -> str:
    """Why something is not on the map, or how far its place there can be trusted."""
    if line is None:
        return _("Not drawn: the asset has no line on the map.")
    remarks = []
    if abs(line.stretch - 1) > MOST_STRETCH:
        remarks.append(
            _("Approximate: the line is %(share).0f%% of the asset's length.") % {"share": 100 * line.stretch}
        )
    if section and section.width_m < asset.width_m - 0.01:
        remarks.append(_("The section is narrower than its asset, and is taken to be centred on the line."))
    return " ".join(remarks)


@cache
def _ellipsoid() -> Any:
    from pyproj import Geod

    return Geod(ellps="WGS84")


def _from(origin: np.ndarray, positions: Points) -> Points:
    """Metres east and north."""
    azimuths, _back, distances_m = _ellipsoid().inv(*np.broadcast_to(origin, positions.shape).T, *positions.T)
    turns = np.radians(azimuths)
    return np.column_stack([distances_m * np.sin(turns), distances_m * np.cos(turns)])


def _to(origin: np.ndarray, metres: Points) -> Points:
    azimuths = np.degrees(np.arctan2(*metres.T))
    longitudes, latitudes, _back = _ellipsoid().fwd(
        *np.broadcast_to(origin, metres.shape).T, azimuths, np.hypot(*metres.T)
    )
    return np.column_stack([np.unwrap(longitudes, period=360), latitudes]).round(DECIMALS)


def _within_180(shapes: np.ndarray) -> list[Geometry]:
    """What crosses the antimeridian is cut there, or it would be drawn right round the world."""
    crosses = np.abs(shapely.bounds(shapes)[:, ::2]).max(axis=1) > 180
    return [
        shapely.union_all([translate(shape, turn) & _WORLD for turn in (-360, 0, 360)]) if is_cut else shape
        for shape, is_cut in zip(shapes, crosses, strict=True)
    ]
