"""Where a photo lies on its asset, as the fields that say so."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection import geography, units
from inspection.models import Asset, Photo, Section

UNPLACED = {"station_m": None, "offset_m": 0, "rotation_deg": 0, "placed_by": ""}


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
    if not spot:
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
