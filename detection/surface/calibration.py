"""The mapping from a photo's pixels to millimetres on a flat surface, whatever its source.

Surface coordinates keep the photo's handedness: x right, y down. The origin lies under the photo's centre or, if that
is above the horizon, under the middle of its bottom edge. There, the photo's "up" is the surface's -y.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely import Polygon

from detection.results import Points
from detection.surface import plane
from detection.surface.plane import Matrix, Region, Size


@dataclass(frozen=True, eq=False)
class Calibration:
    """Points are (..., 2). Whatever is asked of a pixel beyond the horizon is NaN."""

    matrix: Matrix  # (3, 3), pixels to millimetres; its third row is positive before the horizon
    uncertainty: float  # the true scale is within this share of the stated one 9 times in 10

    def __post_init__(self) -> None:
        matrix = np.array(self.matrix, float).reshape(3, 3)
        if not np.isfinite(matrix).all() or np.linalg.det(matrix) <= 0 or not 0 <= self.uncertainty < math.inf:
            raise ValueError(f"not a scale: {matrix.tolist()} within {self.uncertainty}")
        matrix.flags.writeable = False
        object.__setattr__(self, "matrix", matrix)

    @classmethod
    def plain(cls, mm_per_px: float, uncertainty: float, size_px: Size = (1, 1)) -> Self:
        """One scale for the whole photo. Without its size, the origin is the top-left pixel."""
        if not 0 < mm_per_px < math.inf:
            raise ValueError(f"a scale is above zero, not {mm_per_px}")
        return cls(plane.similarity(mm_per_px, shift=mm_per_px * (1 - np.array(size_px)) / 2), uncertainty)

    @classmethod
    def upright(cls, matrix: Matrix, uncertainty: float, size_px: Size) -> Self:
        """From a mapping to millimetres with any origin, direction and handedness."""
        if np.linalg.det(matrix) < 0:
            matrix = np.diag([-1, 1, 1]) @ matrix
        centre = (np.array(size_px) - 1) / 2
        anchors = np.vstack([centre, (centre[0], size_px[1] - 0.5), plane.corners(size_px)])
        depths = plane.depth(matrix, anchors)
        if depths.max() <= 0:
            raise ValueError("The surface is not in view.")
        anchor = anchors[np.argmax(depths > 1e-6 * depths.max())]
        down = plane.jacobians(matrix, anchor)[:, 1]
        turn = plane.similarity(turn_rad=math.atan2(down[0], down[1]))
        centred = turn @ plane.similarity(shift=-plane.apply(matrix, anchor)) @ matrix
        return cls(centred / plane.depth(matrix, anchor), uncertainty)

    @property
    def is_plain(self) -> bool:
        """Whether one number is the scale everywhere and in every direction."""
        finest, coarsest = plane.stretches(self.matrix[:2, :2])
        return bool(np.abs(self.matrix[2, :2]).max() <= 1e-12 * self.matrix[2, 2] and math.isclose(finest, coarsest))

    def to_mm(self, points: ArrayLike) -> Points:
        return plane.apply(self.matrix, points)

    def to_px(self, points_mm: ArrayLike) -> Points:
        """NaN for a point behind the camera."""
        return plane.apply(np.linalg.inv(self.matrix), points_mm)

    def mm_per_px_across(self, points: ArrayLike, directions: ArrayLike) -> NDArray[np.float64]:
        """True width over width in pixels, for lines that run along the (dx, dy) `directions`, of any length.

        A short piece of line covers its length times its width, both in the photo and on the surface.
        """
        steps, along = plane.jacobians(self.matrix, points), np.asarray(directions, float)
        along = np.where(along.any(axis=-1, keepdims=True), along, (1, 0))
        along_mm = np.linalg.norm((steps @ along[..., None])[..., 0], axis=-1)
        return np.multiply(*plane.stretches(steps)) * np.linalg.norm(along, axis=-1) / along_mm

    def coarsest_mm_per_px(self, points: ArrayLike) -> NDArray[np.float64]:
        """The scale in the most foreshortened direction."""
        return plane.stretches(plane.jacobians(self.matrix, points))[1]

    def finer_than(self, mm_per_px: float, width_px: int, height_px: int) -> Polygon:
        """The part of the frame that is before the horizon and at least this fine in every direction. May be empty."""
        size_px = (width_px, height_px)
        depths = plane.depth(self.matrix, plane.corners(size_px))
        if np.ptp(depths) <= 1e-9 * depths.max():
            is_fine = self.coarsest_mm_per_px((0, 0)) <= mm_per_px * (1 + 1e-9)
            return plane.frame(size_px) if is_fine else Polygon()
        return plane.largest(_fine_rows(self.matrix, mm_per_px, size_px) & plane.frame(size_px))

    def camera_foot_mm(self, size_px: Size) -> Points:
        """The point under the camera, for the lens that makes the surface's axes square and of one length."""
        to_px = plane.similarity(shift=(1 - np.array(size_px)) / 2) @ np.linalg.inv(self.matrix)
        x, y = to_px[:, 0], to_px[:, 1]
        across = np.array([2 * x[:2] @ y[:2], x[:2] @ x[:2] - y[:2] @ y[:2]])
        along = np.array([2 * x[2] * y[2], x[2] ** 2 - y[2] ** 2])
        if across @ along >= 0:
            return np.zeros(2)
        focal_px = math.sqrt(-(across @ across) / (across @ along))
        x, y, origin = (to_px / [[focal_px], [focal_px], [1]]).T
        return -np.array([x @ origin, y @ origin]) / (x @ x)

    def area_mm2(self, polygon: Region) -> float:
        """Of a region in pixels. One that reaches the horizon has no area: cut it with `finer_than` first."""
        if (plane.depth(self.matrix, shapely.get_coordinates(polygon)) <= 0).any():
            raise ValueError("The area reaches the horizon.")
        return float(plane.warp(self.matrix, polygon).area)


def near_band(
    calibration: Calibration, size_px: Size, length_mm: float, coarsest_mm_per_px: float, within: Region | None = None
) -> Polygon:
    """The nearest `length_mm` of surface that a forward-looking frame shows finely enough, in pixels.

    With the distance to the next frame as its length, the bands of a rig's frames abut. The band is shorter where the
    fine pixels end first, and empty for a vehicle at rest.
    """
    usable = calibration.finer_than(coarsest_mm_per_px, *size_px)
    if within is not None:
        usable = plane.largest(usable & plane.polygonal(within))
    if usable.is_empty or not length_mm > 0:
        return Polygon()
    surface = plane.polygonal(plane.warp(calibration.matrix, usable))
    left, farthest, right, nearest = surface.bounds
    band = plane.largest(surface & shapely.box(left, max(nearest - length_mm, farthest), right, nearest))
    return plane.largest(plane.warp(np.linalg.inv(calibration.matrix), band))


def _fine_rows(matrix: Matrix, limit: float, size_px: Size) -> Region:
    """With the horizon level, a step is [[along, shear], [0, away]], and only the shear changes along a row.

    It does so linearly, so each row's fine part is one interval, about the same column.
    """
    turn = plane.similarity(turn_rad=-math.atan2(matrix[2, 0], matrix[2, 1]))
    level = matrix @ turn
    sideways, (slope, offset), volume = level[:2, 0], level[2, 1:], np.linalg.det(level)
    unit = math.hypot(*sideways)
    middle = sideways @ (level[:2, 1] * offset / slope - level[:2, 2]) / unit**2
    frame_depths = plane.depth(matrix, plane.corners(size_px))
    first = max(unit / limit, math.sqrt(volume / unit / limit), frame_depths.min())
    if first >= frame_depths.max():
        return Polygon()
    depths = first + (frame_depths.max() - first) * np.linspace(0, 1, 64) ** 3
    along, away = unit / depths, volume / unit / depths**2
    shear = limit * np.sqrt(np.maximum((1 - (along / limit) ** 2) * (1 - (away / limit) ** 2), 0))
    half, reach, rows = shear * depths**2 / (unit * slope), 2 * sum(size_px), (depths - offset) / slope
    left, right = (np.c_[np.clip(middle + side * half, -reach, reach), rows] for side in (-1, 1))
    return plane.polygonal(Polygon(plane.apply(turn, np.vstack([left, right[::-1]]))))
