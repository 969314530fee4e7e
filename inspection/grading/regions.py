"""The part of a photo that counts, and where on its section that lies."""

import math
import zlib

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry import shape

from detection.surface import plane
from detection.surface.calibration import Calibration, near_band
from detection.surface.plane import Matrix, Region
from inspection.models import Photo

MOST_COARSENING = 4  # a tilted view counts only where it is within this factor of its finest


def own_region(photo: Photo) -> Region:
    """What would count if no other photo showed the same spot."""
    if photo.overlapping == Photo.Overlapping.OUT:
        return Polygon()
    region: Region = plane.frame(photo.size_px)
    for outline in photo.imaged, photo.outline:
        if outline is not None:
            region = plane.polygonal(region & polygon(outline))
    if calibration := photo.calibration:
        if photo.spacing_m:
            region = _near_band(photo, calibration, region)
        elif photo.homography:
            limit = MOST_COARSENING * _finest_mm_per_px(photo, calibration)
            region = plane.polygonal(region & calibration.finer_than(limit, *photo.size_px))
    return plane.polygonal(region - polygon(photo.card["outline"])) if photo.card else region


def counted_region(photo: Photo, own: Region | None = None) -> Region:
    """An excluded area is taken out last, so that no overlapping photo counts it instead."""
    region = own_region(photo) if own is None else own
    if photo.covered:
        region = plane.polygonal(region - plane.polygonal(shape(photo.covered)))
    for outline in excluded(photo):
        region = plane.polygonal(region - polygon(outline))
    return region


def excluded(photo: Photo) -> list[list[list[float]]]:
    """The engineer's outlines, and those carried over from an earlier survey."""
    own = photo.standing_exclusions if hasattr(photo, "standing_exclusions") else photo.exclusions.filter(ended=None)
    return [*(each.outline for each in own), *photo.carried.get("areas", ())]


def is_whole(photo: Photo, region: Region) -> bool:
    return math.isclose(region.area, photo.width_px * photo.height_px)


def polygon(outline: list[list[float]]) -> Region:
    return plane.polygonal(Polygon(outline)) if len(outline) > 2 else Polygon()


def coarsest_mm_per_px(calibration: Calibration, region: Region) -> float:
    return float(calibration.coarsest_mm_per_px(shapely.get_coordinates(region)).max(initial=0))


def to_section(photo: Photo, calibration: Calibration) -> Matrix:
    """From pixels to (station, offset) in metres. An unplaced photo lies at station 0.

    A position is the camera's, which in a tilted view stands behind what it shows.
    """
    is_from_afar = photo.placed_by == Photo.PlacedBy.POSITION and photo.is_tilted
    origin = plane.similarity(shift=-calibration.camera_foot_mm(photo.size_px)) if is_from_afar else np.eye(3)
    cos, sin = math.cos(turn := math.radians(photo.rotation_deg)), math.sin(turn)
    placing = np.array([[-sin / 1000, -cos / 1000, photo.station_m or 0], [cos / 1000, -sin / 1000, photo.offset_m]])
    return np.vstack([placing, (0, 0, 1)]) @ origin @ calibration.matrix


def key_of(*facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def _finest_mm_per_px(photo: Photo, calibration: Calibration) -> float:
    return float(np.nanmin(calibration.coarsest_mm_per_px(plane.grid(photo.size_px, 5))))


def _near_band(photo: Photo, calibration: Calibration, pavement: Region) -> Region:
    """Where no pixel is fine enough for the standard, the nearest band still counts, and the photo is too coarse."""
    finest, needed = _finest_mm_per_px(photo, calibration), photo.scheme.coarsest_mm_per_px if photo.scheme else 0
    limit = needed if needed > finest else MOST_COARSENING * finest
    usable = plane.polygonal(pavement & calibration.finer_than(limit, *photo.size_px))
    if photo.lane_m and not usable.is_empty:
        surface, half_mm = plane.polygonal(plane.warp(calibration.matrix, usable)), 500 * photo.lane_m
        lane = plane.polygonal(shapely.clip_by_rect(surface, -half_mm, -1e9, half_mm, 1e9))
        usable = plane.warp(np.linalg.inv(calibration.matrix), lane)
    length_m = photo.spacing_m if photo.travel_m is None else photo.travel_m
    return near_band(calibration, photo.size_px, 1000 * (length_m or 0), limit, within=usable)
