"""Each source of a scale, as the fields that it sets on a photo."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from detection.surface import plane, sources
from detection.surface.calibration import Calibration
from detection.surface.plane import Matrix
from inspection import units
from inspection.models import Photo, Rig
from inspection.models.scales import COARSEST_MM_PER_PX, FINEST_MM_PER_PX

Fields = dict[str, Any]
Source = Photo.ScaleSource

TYPED_UNCERTAINTY = 0.02
ALTITUDE_UNCERTAINTY = 0.15  # it is measured from take-off, not from the surface
MOSAIC_UNCERTAINTY = 0.02  # of the mosaic's own scale, which its file does not state
CLICK_ERROR_PX = 2
SHORTEST_SPAN_PX = 20
FILM_DIAGONAL_MM = 43.27


def typed(mm_per_px: float | None) -> Fields:
    """None takes the scale away."""
    return {
        "mm_per_px": mm_per_px,
        "homography": None,
        "scale_source": Source.TYPED if mm_per_px else "",
        "scale_uncertainty": TYPED_UNCERTAINTY if mm_per_px else 0,
        "scale_points": None,
        "scale_pose": None,
        "spacing_m": None,
        "lane_m": None,
    }


def from_two_points(photo: Photo, points: Sequence[Sequence[float]], distance_mm: float) -> Fields:
    if not all(-1 <= x <= photo.width_px and -1 <= y <= photo.height_px for x, y in points):
        raise ValidationError(_("Both points must lie on the photo."))
    span_px = math.dist(*points)
    if span_px < SHORTEST_SPAN_PX:
        raise ValidationError(_("The two points must be at least 20 pixels apart."))
    if not FINEST_MM_PER_PX <= distance_mm / span_px <= COARSEST_MM_PER_PX:
        least, most = (units.width().show(span_px * limit) for limit in (FINEST_MM_PER_PX, COARSEST_MM_PER_PX))
        raise ValidationError(
            _("The distance must be between %(least)s and %(most)s.") % {"least": least, "most": most}
        )
    return typed(distance_mm / span_px) | {
        "scale_source": Source.POINTS,
        "scale_uncertainty": math.hypot(TYPED_UNCERTAINTY, CLICK_ERROR_PX / span_px),
        "scale_points": np.round(points, 1).tolist(),
    }


def from_corners(photo: Photo, points: Sequence[Sequence[float]], first_mm: float, second_mm: float) -> Fields:
    fields = _mapped(photo, Source.CORNERS, lambda: sources.from_rectangle(points, first_mm, second_mm, photo.size_px))
    return fields | {"scale_points": np.round(points, 1).tolist()}


def from_card(photo: Photo) -> Fields:
    if not (card := photo.card):
        raise ValidationError(_("No scale card was found in this photo."))
    return _mapped(photo, Source.CARD, lambda: Calibration(card["matrix"], card["uncertainty"]))


def if_usable(source: Callable[..., Fields], *arguments: object) -> Fields:
    """For a scale that nobody asked for by name: where it does not fit, the photo stays as it is."""
    with suppress(ValidationError):
        return source(*arguments)
    return {}


def from_camera(photo: Photo, distance_m: float | None, tilt_deg: float | None, focal_mm: float | None) -> Fields:
    """What is not given comes from the camera's data. `focal_mm` is the 35 mm equivalent."""
    focal_px = focal_mm * math.hypot(*photo.size_px) / FILM_DIAGONAL_MM if focal_mm else photo.focal_px
    if not focal_px:
        raise ValidationError(_("%(name)s does not record its focal length. Type it in.") % {"name": photo})
    height_m, tilt = distance_m or photo.altitude_m, photo.tilt_deg or 0 if tilt_deg is None else tilt_deg
    if not height_m:
        raise ValidationError(_("%(name)s records no altitude. Type the distance.") % {"name": photo})
    source, doubt = (Source.CAMERA, 0.03) if distance_m else (Source.ALTITUDE, ALTITUDE_UNCERTAINTY)
    fields = _mapped(photo, source, lambda: sources.from_camera(focal_px, photo.size_px, 1000 * height_m, tilt, doubt))
    return fields | {"scale_pose": {"distance_m": height_m, "tilt_deg": tilt, "focal_mm": focal_mm}}


def from_altitude(photo: Photo) -> Fields:
    return from_camera(photo, None, None, None)


def from_rig(photo: Photo, rig: Rig) -> Fields:
    """A photo that was resized since keeps its scale. One of another shape is not the rig's."""
    zoom, calibration = rig.width_px / photo.width_px, rig.calibration
    if calibration is None or abs(photo.height_px * zoom - rig.height_px) > max(zoom, 1):
        sizes = {"name": photo, "rig": rig, "width": rig.width_px, "height": rig.height_px}
        raise ValidationError(_("%(name)s has another shape than the %(width)d × %(height)d px of %(rig)s.") % sizes)
    matrix = calibration.matrix @ plane.similarity(zoom, shift=((zoom - 1) / 2,) * 2)
    fields = _mapped(photo, Source.RIG, lambda: Calibration(matrix, rig.scale_uncertainty))
    return fields | {"spacing_m": rig.spacing_m, "lane_m": rig.lane_m}


def from_mosaic(photo: Photo, to_mm: Matrix) -> Fields:
    """A pixel that is square on the map need not be so on the ground; then each side keeps its own scale."""
    finest, coarsest = map(float, plane.stretches(to_mm[:2, :2]))
    matrix = plane.similarity((finest + coarsest) / 2) if math.isclose(finest, coarsest, rel_tol=1e-4) else to_mm
    return _mapped(photo, Source.MOSAIC, lambda: Calibration.upright(matrix, MOSAIC_UNCERTAINTY, photo.size_px))


def save_rig(photo: Photo, *, name: str, spacing_m: float | None, lane_m: float | None) -> Rig:
    """Photos that were scaled by an earlier rig of this name keep their scale."""
    if not photo.mm_per_px:
        raise ValidationError(_("Give this photo a scale first."))
    if spacing_m and not photo.homography:
        raise ValidationError(_("A forward-looking view needs four corners, or the camera's height and tilt."))
    copied = ("width_px", "height_px", "mm_per_px", "homography", "scale_source", "scale_uncertainty")
    fields = {name: getattr(photo, name) for name in copied} | {"spacing_m": spacing_m, "lane_m": lane_m}
    return Rig.objects.update_or_create(network=photo.network, name=name, defaults=fields)[0]


def _mapped(photo: Photo, source: str, calibrate: Callable[[], Calibration]) -> Fields:
    try:
        calibration = calibrate()
    except ValueError as error:
        raise ValidationError(_(str(error))) from error
    scales = calibration.coarsest_mm_per_px(plane.grid(photo.size_px, 3))
    usual = float(scales[4] if scales[4] <= 4 * np.nanmin(scales) else np.nanmin(scales))
    if not FINEST_MM_PER_PX <= usual <= COARSEST_MM_PER_PX:
        raise ValidationError(_("That gives %(scale).3g mm a pixel, which cannot be right.") % {"scale": usual})
    return typed(usual) | {
        "homography": None if calibration.is_plain else calibration.matrix.tolist(),
        "scale_source": source,
        "scale_uncertainty": calibration.uncertainty,
    }
