"""A new photo's survey, section, spot and scale, from its own data and from what came with it."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

import shapely
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.surface import plane
from inspection import geography
from inspection.editing import photos as editing
from inspection.editing import placing, scales
from inspection.grading import regions
from inspection.intake.asset_index import AssetIndex
from inspection.models import Asset, Network, Photo, Rig, Section, Survey

if TYPE_CHECKING:
    from inspection.intake.mosaics import Tile

WORTH_SAYING_SHARE = 0.1


@dataclass(frozen=True)
class Destination:
    """A survey; or an asset, whose surveys go by date; or only the network, whose assets go by position."""

    network: Network
    survey: Survey | None = None
    section: Section | None = None
    asset: Asset | None = None

    @property
    def on_asset(self) -> Asset | None:
        within = self.survey or self.section
        return within.asset if within else self.asset


@dataclass(frozen=True)
class Told:
    """What people have said of a photo."""

    mm_per_px: float | None = None
    rig: Rig | None = None
    day: date | None = None  # if it has none of its own
    station_m: float | None = None
    offset_m: float | None = None
    run: placing.Run | None = None


def settle(photo: Photo, tile: "Tile | None", to: Destination, told: Told, index: AssetIndex) -> list[str]:
    """Set the unsaved photo's fields, and open its survey if need be. Returns what its owner should know."""
    notes = _adopt(photo, tile) if tile else []
    asset = to.on_asset or _asset_under(photo, told, index, notes)
    _scale(photo, told, to.survey, notes)
    if asset is None:
        return notes
    sections = [to.section] if to.section else list(asset.sections.all())
    photo.section = sections[0] if len(sections) == 1 else None
    if not (tile and tile.ground and tile.ground.is_mirrored):
        _set(photo, _spot(photo, asset, sections, told, tile, notes))
    if photo.placed_by == Photo.PlacedBy.MOSAIC:
        notes += _overhang(photo)
    photo.survey = to.survey or _survey(photo, asset, told.day, notes)
    if photo.survey.rig and not photo.mm_per_px:
        _set(photo, scales.if_usable(scales.from_rig, photo, photo.survey.rig))
    if photo.spacing_m and photo.placed_by == Photo.PlacedBy.MANIFEST:  # its station is the camera's, behind the view
        photo.placed_by = Photo.PlacedBy.POSITION
    return notes


def _adopt(photo: Photo, tile: "Tile") -> list[str]:
    if tile.imaged == []:
        raise ValidationError(_("This tile is all margin: it shows no surface."))
    photo.imaged = tile.imaged
    fields = scales.if_usable(scales.from_mosaic, photo, tile.ground.to_mm) if tile.ground else {}
    if not (tile.ground and fields):
        return [_("Its coordinate system is missing or cannot be right, so it gives no scale.")] * tile.has_grid
    _set(photo, fields)
    photo.longitude, photo.latitude = tile.ground.longitude, tile.ground.latitude
    photo.heading_deg = tile.ground.heading_deg
    return [_("The tile is stored mirrored, so it is not placed.")] * tile.ground.is_mirrored


def _asset_under(photo: Photo, told: Told, index: AssetIndex, notes: list[str]) -> Asset | None:
    if not photo.position:
        notes.append(_("It has no position, so it waits under Unfiled."))
        return None
    found = index.find(photo.position, is_driving=bool(told.run), heading_deg=photo.heading_deg)
    if len(found.near) > 1:
        names = ", ".join(map(str, found.near[:3]))
        notes.append(_("It could be on any of these, so it waits under Unfiled: %(names)s.") % {"names": names})
    elif not found.asset:
        notes.append(_("Its position is on no asset, so it waits under Unfiled."))
    return found.asset


def _scale(photo: Photo, told: Told, survey: Survey | None, notes: list[str]) -> None:
    if told.mm_per_px and photo.mm_per_px:
        notes.append(_("The tile's own scale is used, not the one given."))
    elif told.mm_per_px:
        _set(photo, scales.typed(told.mm_per_px))
    elif (rig := told.rig or (survey and survey.rig)) and not photo.mm_per_px:
        try:
            _set(photo, scales.from_rig(photo, rig))
        except ValidationError as error:
            notes += error.messages


def _spot(
    photo: Photo, asset: Asset, sections: list[Section], told: Told, tile: "Tile | None", notes: list[str]
) -> dict[str, Any]:
    is_tile = bool(tile and tile.ground)
    if told.station_m is not None and not is_tile:
        fields = placing.by_station(photo, sections, told.station_m, told.offset_m, told.run)
        notes += [_("Not placed: several sections hold its spot.")] * (not fields)
        return fields
    if not photo.position:
        return {}
    if told.run and not is_tile:
        try:
            return placing.by_run(photo, asset, sections, told.run)
        except ValidationError as error:
            notes += error.messages
            return {}
    fields = placing.by_position(photo, asset, sections)
    if not fields and len(geography.positions(asset.geometry)) > 1:
        notes.append(_("Not placed: its position is not on exactly one section."))
    return fields | {"placed_by": Photo.PlacedBy.MOSAIC} if fields and is_tile else fields


def _overhang(photo: Photo) -> list[str]:
    """The line on the map is too rough to cut a tile by: that would drop cracks near the pavement's edge."""
    assert photo.section
    assert photo.calibration
    seen = plane.warp(regions.to_section(photo, photo.calibration), regions.own_region(photo))
    (first_m, last_m), (left_m, right_m) = photo.section.station_limits_m, photo.section.offset_limits_m
    share = (seen - shapely.box(first_m, left_m, last_m, right_m)).area / seen.area
    message = _("%(share)d%% of it lies outside its section, and counts as seen there until an engineer excludes it.")
    return [message % {"share": round(100 * share)}] * (share > WORTH_SAYING_SHARE)


def _survey(photo: Photo, asset: Asset, day: date | None, notes: list[str]) -> Survey:
    if photo.taken_on:
        return editing.survey_near(asset, photo.taken_on, Survey.DatedBy.CAMERA)
    if day:
        return editing.survey_near(asset, day, Survey.DatedBy.PERSON)
    notes.append(_("It has no date, so it is filed as taken today. Check its survey's date."))
    return editing.survey_near(asset, timezone.localdate(), Survey.DatedBy.OPENING)


def _set(photo: Photo, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(photo, name, value)
