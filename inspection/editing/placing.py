"""Where a photo lies on its asset, as the fields that say so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from inspection import geography, units
from inspection.models import Asset, Kind, Photo, Section, Survey
from inspection.models.sections import PLACING_SLACK_M

UNPLACED = {"station_m": None, "offset_m": 0, "rotation_deg": 0, "placed_by": ""}
RECEIVER_ERROR_M = 5
FAR_M = 1000  # beyond any error of a receiver under a bridge
LEVEL_DEG = 80  # a camera that is tilted further looks at a bridge's side or underside


@dataclass(frozen=True)
class Run:
    """A vehicle's pass, whose frames have the way ahead at their top."""

    is_with_stations: bool | None  # None leaves it to each frame's heading
    lane_offset_m: float | None  # to the driver's right of the centre line; None leaves it to the position


def check_section(section: Section | None, asset: Asset | None) -> None:
    if section and section.asset != asset:
        raise ValidationError({"section": _("That section is not part of this asset.")})


def by_hand(
    photo: Photo, section: Section | None, station_m: float | None, offset_m: float, rotation_deg: float
) -> dict[str, Any]:
    """A filed photo's section, and its spot there if a station is given."""
    check_section(section, photo.survey.asset if photo.survey else None)
    if station_m is not None:
        if section is None:
            raise ValidationError({"section": _("Choose the section that the photo is placed on.")})
        if not section.holds(station_m, 0):
            ends = {"start": units.length().show(section.start_m), "end": units.length().show(section.end_m)}
            message = _("This section's stations run from %(start)s to %(end)s, counted from the asset's start.")
            raise ValidationError({"station_m": message % ends})
        if not section.holds(station_m, offset_m):
            raise ValidationError({"offset_m": _("This offset is outside the section.")})
    return {
        "section": section,
        "station_m": station_m,
        "offset_m": 0 if station_m is None else offset_m,
        "rotation_deg": rotation_deg % 360,
        "placed_by": "" if station_m is None else Photo.PlacedBy.PERSON,
        "overlapping": photo.overlapping if photo.overlapping == Photo.Overlapping.OUT else "",
    }


def by_position(photo: Photo, asset: Asset, sections: Sequence[Section]) -> dict[str, Any]:
    """Nothing, unless the camera stood on exactly one of the sections: a spot is never guessed."""
    spot = photo.position and geography.locate(asset.geometry, photo.position)
    if not spot or (asset.kind == Kind.BRIDGE and (photo.tilt_deg or 0) > LEVEL_DEG):
        return {}
    station_m = spot.share * asset.length_m
    under = [section for section in sections if section.holds(station_m, spot.offset_m)]
    if len(under) != 1:
        return {}
    return {
        "section": under[0],
        "station_m": round(station_m, 2),
        "offset_m": round(spot.offset_m, 2),
        "rotation_deg": 0 if photo.heading_deg is None else round(photo.heading_deg - spot.bearing_deg, 1) % 360,
        "placed_by": Photo.PlacedBy.POSITION,
    }


def strays(survey: Survey) -> QuerySet[Photo]:
    """Its unplaced photos whose positions are far outside the box round the asset. They may show something else."""
    asset = survey.asset
    if not (points := geography.positions(asset.geometry)):
        return survey.photos.none()
    longitudes, latitudes = ([point[axis] for point in points] for axis in (0, 1))
    up = math.degrees((FAR_M + asset.width_m + asset.length_m * (len(points) == 1)) / geography.EARTH_RADIUS_M)
    across = up / max(math.cos(math.radians(max(map(abs, latitudes)))), 1e-6)
    near, west, east = Q(latitude__range=(min(latitudes) - up, max(latitudes) + up)), min(longitudes), max(longitudes)
    if west - across > -180 and east + across < 180:
        near &= Q(longitude__range=(west - across, east + across))
    return survey.photos.filter(~near, station_m=None, latitude__isnull=False)


def runs_with(heading_deg: float, spot: geography.Spot) -> bool | None:
    """Whether a heading is with the stations. None if it crosses them."""
    turn_deg = abs((heading_deg - spot.bearing_deg + 180) % 360 - 180)
    return None if 45 < turn_deg < 135 else turn_deg <= 45


def by_run(photo: Photo, asset: Asset, sections: Sequence[Section], run: Run) -> dict[str, Any]:
    """The position gives the station, and the lane the offset: a receiver cannot tell one lane from the next."""
    spot = photo.position and geography.locate(asset.geometry, photo.position)
    if not spot or abs(spot.offset_m) > asset.width_m / 2 + RECEIVER_ERROR_M:
        raise ValidationError(_("Not placed: its position is off the asset's line on the map."))
    is_with = run.is_with_stations if photo.heading_deg is None else runs_with(photo.heading_deg, spot)
    if is_with is None:
        raise ValidationError(_("Not placed: the vehicle was standing or turning, or its direction is not known."))
    if run.is_with_stations not in (None, is_with):
        raise ValidationError(_("Not placed: the vehicle was going the other way than was stated."))
    offset_m = spot.offset_m if run.lane_offset_m is None else None
    station_m = round(spot.share * asset.length_m, 2)
    fields = by_station(photo, sections, station_m, offset_m, Run(is_with, run.lane_offset_m))
    if not fields:
        raise ValidationError(_("Not placed: several sections hold its spot."))
    return fields | {"placed_by": Photo.PlacedBy.POSITION}


def by_station(
    photo: Photo, sections: Sequence[Section], station_m: float, offset_m: float | None, run: Run | None
) -> dict[str, Any]:
    """Nothing if several sections hold the spot."""
    is_against = run is not None and run.is_with_stations is False
    if offset_m is None:
        offset_m = ((run and run.lane_offset_m) or 0) * (-1 if is_against else 1)
    under = [section for section in sections if section.holds(station_m, offset_m)]
    if not under:
        spot = {"station": units.length().show(station_m, digits=5), "offset": units.length().show(offset_m)}
        raise ValidationError(_("Station %(station)s at offset %(offset)s is outside the section or asset.") % spot)
    is_joint = len(under) == 2 and math.isclose(under[0].end_m, under[1].start_m, abs_tol=2 * PLACING_SLACK_M)
    if len(under) > 1 and not is_joint:
        return {}
    return {
        "section": under[-1],
        "station_m": round(max(0, station_m), 2),
        "offset_m": round(offset_m, 2),
        "rotation_deg": 180 * is_against,
        "placed_by": Photo.PlacedBy.MANIFEST,
    }
