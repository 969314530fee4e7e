"""Homographies on points and polygons. A matrix's sign matters: its third row is positive before the horizon."""

import math
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely import MultiPolygon, Polygon

from detection.results import Points

Matrix = NDArray[np.floating]
Size = tuple[int, int]
Region: TypeAlias = Polygon | MultiPolygon


def frame(size_px: Size) -> Polygon:
    return shapely.box(-0.5, -0.5, size_px[0] - 0.5, size_px[1] - 0.5)


def corners(size_px: Size) -> Points:
    return shapely.get_coordinates(frame(size_px))[:4]


def grid(size_px: Size, count: int) -> Points:
    """`count` by `count` points from edge to edge."""
    return np.stack(np.meshgrid(*(np.linspace(0, side - 1, count) for side in size_px)), axis=-1).reshape(-1, 2)


def depth(matrix: Matrix, points: ArrayLike) -> NDArray[np.float64]:
    """The third homogeneous coordinate: zero on the horizon and negative beyond it."""
    return np.asarray(points, float) @ matrix[2, :2] + matrix[2, 2]


def apply(matrix: Matrix, points: ArrayLike) -> Points:
    """Map (..., 2) points. Those beyond the horizon become NaN."""
    return (np.asarray(points, float) @ matrix[:2, :2].T + matrix[:2, 2]) / _divisor(matrix, points)[..., None]


def jacobians(matrix: Matrix, points: ArrayLike) -> NDArray[np.float64]:
    """(..., 2, 2): what the mapping does to a small step at each point."""
    steps = matrix[:2, :2] - apply(matrix, points)[..., None] * matrix[2, :2]
    return steps / _divisor(matrix, points)[..., None, None]


def stretches(steps: Matrix) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The smaller and larger singular values of (..., 2, 2) matrices. Unlike an SVD, this lets NaN through."""
    a, b, c, d = steps[..., 0, 0], steps[..., 0, 1], steps[..., 1, 0], steps[..., 1, 1]
    turning, mirroring = np.hypot(a + d, c - b) / 2, np.hypot(a - d, c + b) / 2
    return np.abs(turning - mirroring), turning + mirroring


def fit(source: Points, target: Points) -> Matrix:
    """The homography through four or more pairs of points, by the normalised direct linear transform."""
    to_unit = [_normalising(points) for points in (source, target)]
    near, far = np.c_[apply(to_unit[0], source), np.ones(len(source))], apply(to_unit[1], target)
    rows = np.block([[near, 0 * near, -far[:, :1] * near], [0 * near, near, -far[:, 1:] * near]])
    matrix = np.linalg.inv(to_unit[1]) @ np.linalg.eigh(rows.T @ rows)[1][:, 0].reshape(3, 3) @ to_unit[0]
    return matrix / depth(matrix, source.mean(axis=0))


def similarity(scale: float = 1, turn_rad: float = 0, shift: ArrayLike = (0, 0)) -> Matrix:
    cos, sin, (x, y) = scale * np.cos(turn_rad), scale * np.sin(turn_rad), np.asarray(shift, float)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def lens(focal_px: float, size_px: Size) -> Matrix:
    """From a ray's direction to its pixel, for a lens centred on the photo."""
    return similarity(focal_px, shift=(np.array(size_px) - 1) / 2)


def warp(matrix: Matrix, region: Region) -> Region:
    """Map a region that lies wholly before the horizon."""
    return shapely.transform(region, lambda points: apply(matrix, points))


def warp_ahead(matrix: Matrix, region: Region) -> Region:
    """Map any region, without the part that is beyond the horizon."""
    depths = depth(matrix, shapely.get_coordinates(region))
    if region.is_empty or depths.max() <= 0:
        return Polygon()
    if depths.min() < (least := depths.max() / 1000):
        slope, reach = math.hypot(*matrix[2, :2]), 2 * np.abs(region.bounds).max()
        ahead = shapely.box((least - matrix[2, 2]) / slope, -reach, reach, reach)
        turn = similarity(turn_rad=math.atan2(matrix[2, 1], matrix[2, 0]))
        region = polygonal(region & warp(turn, ahead))
    seen = warp(matrix, region)
    return seen if seen.is_valid else polygonal(seen)


def polygonal(geometry: shapely.Geometry) -> Region:
    """Only the parts that have an area."""
    parts = [part for part in shapely.get_parts(shapely.get_parts(shapely.make_valid(geometry))) if part.area > 0]
    return MultiPolygon(parts) if len(parts) > 1 else next(iter(parts), Polygon())


def largest(geometry: shapely.Geometry) -> Polygon:
    return max(shapely.get_parts(polygonal(geometry)), key=lambda part: part.area, default=Polygon())


def _divisor(matrix: Matrix, points: ArrayLike) -> NDArray[np.float64]:
    depths = depth(matrix, points)
    return np.where(depths > 0, depths, np.nan)


def _normalising(points: Points) -> Matrix:
    centre = points.mean(axis=0)
    scale = 1 / np.abs(points - centre).mean()
    return similarity(scale, shift=-scale * centre)
