"""Calibrations from a known rectangle and from a camera's pose. A ValueError's message is meant for the user."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detection.results import Points
from detection.surface import plane
from detection.surface.calibration import Calibration
from detection.surface.plane import Matrix, Size

TRIALS = 200
NINE_IN_TEN = 1.645  # standard deviations
_COARSEST = 4  # the uncertainty holds for pixels up to this many times as coarse as the reference's
_SHORTEST_SIDE_PX = 10
_SHARPEST_CORNER_DEG = 5
_WORST_FIT = 1.1  # of the typed proportions to those that any lens would show


def from_rectangle(
    corners: ArrayLike, width_mm: float, height_mm: float, size_px: Size, *, click_px: float | None = None
) -> Calibration:
    """From four corners in order, either way round. The side from the first to the second is the width.

    `click_px` is the standard deviation of a click: by default 1 px, and more on photos over 3,000 px long.
    """
    clicked = np.asarray(corners, float)
    _check_corners(clicked, size_px)
    if not (0 < width_mm < 1e7 and 0 < height_mm < 1e7):
        raise ValueError("The rectangle's width and height must be above zero and under 10 km.")
    true_mm = np.array([(0, 0), (width_mm, 0), (width_mm, height_mm), (0, height_mm)], float)
    matrix = plane.fit(clicked, true_mm)
    slips = np.random.default_rng(0).normal(0, click_px or max(1, max(size_px) / 3000), (TRIALS, 4, 2))
    trials = [plane.fit(clicked + slip, true_mm) for slip in slips]
    uncertainty = worst_uncertainty(matrix, trials, clicked, size_px)
    if uncertainty >= 1:
        raise ValueError("The rectangle is too small to scale the whole photo. Mark a larger one, or two points.")
    if (misfit := _misfit([matrix, *trials], size_px)) > _WORST_FIT:
        raise ValueError("No view of such a rectangle has this shape. The first side that you mark is the width.")
    return Calibration.upright(matrix, math.hypot(uncertainty, misfit - 1), size_px)


def from_camera(
    focal_px: float,
    size_px: Size,
    distance_mm: float,
    tilt_deg: float = 0,
    distance_uncertainty: float = 0.05,
    *,
    focal_uncertainty: float = 0.04,
    tilt_uncertainty_deg: float = 2,
) -> Calibration:
    """From a level camera `distance_mm` off the surface, measured square to it.

    A tilt of 0 looks square-on, and 90 at the horizon, with the near surface at the bottom of the photo.
    """
    if not (0 < focal_px < 1e7 and 0 < distance_mm < 1e7):
        raise ValueError("The focal length and the distance must be above zero, and the distance under 10 km.")
    if not -90 < tilt_deg < 180:
        raise ValueError("The tilt is 0 degrees for a square-on view and 90 for a view of the horizon.")
    matrix = _seen_from(focal_px, size_px, distance_mm, tilt_deg)
    points = plane.grid(size_px, 9)
    if (depths := plane.depth(matrix, points)).max() <= 0:
        raise ValueError("At this tilt the surface is not in view.")
    spread = np.array([focal_uncertainty, distance_uncertainty, tilt_uncertainty_deg]) / NINE_IN_TEN
    errors = np.random.default_rng(0).normal(0, spread, (TRIALS, 3))
    trials = (
        _seen_from(focal_px * math.exp(focal), size_px, distance_mm * math.exp(distance), tilt_deg + tilt)
        for focal, distance, tilt in errors
    )
    nearest = points[depths >= depths.max() * (1 - 1e-9)]
    return Calibration.upright(matrix, worst_uncertainty(matrix, trials, nearest, size_px), size_px)


def scale_errors(matrix: Matrix, truth: Matrix, points: Points) -> NDArray[np.float64]:
    """At each point, the share by which a true length differs from the stated one, in the worst direction. Up to 1."""
    undone = plane.jacobians(np.linalg.inv(matrix), plane.apply(matrix, points))
    least, most = plane.stretches(plane.jacobians(truth, points) @ undone)
    return np.fmin(np.maximum(1 - least, most - 1), 1)


def worst_uncertainty(matrix: Matrix, trials: Iterable[Matrix], reference: Points, size_px: Size) -> float:
    """The error that 9 in 10 of the trials stay within, where in the frame that is largest.

    Errors grow without bound towards the horizon, so pixels far coarser than at the `reference` points are left out.
    """
    points = np.vstack([plane.grid(size_px, 17), reference])
    coarseness = plane.stretches(plane.jacobians(matrix, points))[1]
    points = points[coarseness <= _COARSEST * coarseness[-len(reference) :].max()]
    return float(np.quantile([scale_errors(matrix, trial, points) for trial in trials], 0.9, axis=0).max())


def _seen_from(focal_px: float, size_px: Size, distance_mm: float, tilt_deg: float) -> Matrix:
    cos, sin = math.cos(math.radians(tilt_deg)), math.sin(math.radians(tilt_deg))
    level = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    return np.diag([distance_mm, distance_mm, 1]) @ level @ np.linalg.inv(plane.lens(focal_px, size_px))


def _check_corners(corners: Points, size_px: Size) -> None:
    if corners.shape != (4, 2) or not np.isfinite(corners).all():
        raise ValueError("Mark exactly four corners.")
    if (corners < -1).any() or (corners > size_px).any():
        raise ValueError("A corner is outside the photo.")
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1)
    if lengths.min() < _SHORTEST_SIDE_PX:
        raise ValueError("Two corners are too close together.")
    sides /= lengths[:, None]
    sines = np.linalg.det(np.stack([sides, np.roll(sides, -1, axis=0)], axis=1))
    if np.abs(sines).min() < math.sin(math.radians(_SHARPEST_CORNER_DEG)):
        raise ValueError("Three of the corners lie in a line.")
    if sines.min() < 0 < sines.max():
        raise ValueError("The sides cross or turn inwards. Mark the corners in order around the rectangle.")


def _misfit(trials: list[Matrix], size_px: Size) -> float:
    """A millimetre is as long one way as the other in space. The nearest to that ratio of 1 that any lens comes."""
    lenses = np.array([plane.lens(focal, size_px) for focal in max(size_px) * np.geomspace(0.25, 20, 32)])
    axes = (np.linalg.inv(lenses)[:, None] @ np.linalg.inv(trials[:20]))[..., :2]
    return float(np.linalg.cond(axes).min())
