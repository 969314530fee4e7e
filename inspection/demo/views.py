"""The ways in which the demo's made-up crews photograph a rendered surface."""

import math
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import shapely

from detection.results import Pixels
from detection.surface import plane
from detection.synthetic.views import lay_card
from inspection import geography
from inspection.demo.network import METRES_PER_DEGREE, VAN, VAN_SIZE_PX, VAN_SPACING_M
from inspection.models import Asset

OVERLAPPING_SHARE = 0.7  # of the surface, in each of two photos
VERGE = (74, 104, 48)


def of(surface: Pixels, view: str, mm_per_px: float) -> Iterator[tuple[float, Pixels]]:
    """Each photo, with how many metres up-station of the surface's middle the camera stood."""
    height, width = surface.shape[:2]
    if view == "card":
        yield 0, lay_card(surface, plane.similarity(1 / mm_per_px, shift=(width * 0.42, height * 0.5)), turn_deg=12)
    elif view == "overlap":
        rows = round(OVERLAPPING_SHARE * height)
        ahead_m = (height - rows) / 2 * mm_per_px / 1000
        yield from ((-ahead_m, surface[-rows:]), (ahead_m, surface[:rows]))
    elif view == "van":
        frames = int(height * mm_per_px / 1000 / VAN_SPACING_M) - 1
        for ahead_m in VAN_SPACING_M * (np.arange(frames) - frames / 2):
            yield (
                float(ahead_m - VAN.camera_foot_mm(VAN_SIZE_PX)[1] / 1000),
                _from_the_van(surface, mm_per_px, 1000 * ahead_m),
            )
    else:
        yield 0, surface


def camera_at(asset: Asset, station_m: float, offset_m: float) -> dict[str, Any]:
    """The position and heading that a camera there would record."""
    points = np.array(geography.positions(asset.geometry))
    metres = METRES_PER_DEGREE * np.array([math.cos(math.radians(points[0, 1])), 1])
    line = shapely.LineString((points - points[0]) * metres)
    here, ahead = shapely.get_coordinates(line.interpolate([station_m, station_m + 1]))
    east, north = ahead - here
    longitude, latitude = points[0] + (here + offset_m * np.array([north, -east])) / metres
    return {"position": (latitude, longitude), "heading_deg": math.degrees(math.atan2(east, north))}


def _from_the_van(surface: Pixels, mm_per_px: float, ahead_mm: float) -> Pixels:
    height, width = surface.shape[:2]
    to_surface = plane.similarity(1 / mm_per_px, shift=(width / 2, height / 2 - ahead_mm / mm_per_px)) @ VAN.matrix
    tufts = cv2.resize(np.random.default_rng(0).gamma(9, 1 / 9, (150, 400, 3)), VAN_SIZE_PX)
    verge = np.clip((0.7 * tufts[..., :1] + 0.3 * tufts) * VERGE, 0, 255).astype(np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen = cv2.warpPerspective(surface, to_surface, VAN_SIZE_PX, verge, flags, cv2.BORDER_TRANSPARENT)
    return np.asarray(cv2.GaussianBlur(seen, (0, 0), 0.5), np.uint8)
