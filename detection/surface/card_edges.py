"""Fits a view of the card to every edge of its markers' cells, which is far more exact than their corners are."""

import cv2
import numpy as np

from detection.results import Pixels, Points
from detection.surface import plane, sheet
from detection.surface.plane import Matrix

_ACROSS_MM = np.linspace(-0.45, 0.45, 37) * sheet.CELL_MM
_WORST_MISS_MM = 1.0


def refine(image: Pixels, to_px: Matrix) -> tuple[Matrix, Points, float] | None:
    """A better mapping from card millimetres to pixels, the edge points that it rests on, and their scatter in mm.

    None if fewer edges than two markers have are where the card says.
    """
    sites, normals = _edges()
    for tolerance_mm in (3 * _WORST_MISS_MM, _WORST_MISS_MM, _WORST_MISS_MM):
        misses = _misses_mm(image, to_px, sites, normals)
        used = np.abs(misses) < tolerance_mm
        if used.sum() < len(sites) / 4:
            return None
        to_unit = plane.similarity(0.01, shift=-0.01 * sites[used].mean(axis=0))
        units = plane.apply(to_unit, sites[used])
        rows, (across_x, across_y) = np.c_[units, np.ones(len(units))], normals[used].T[..., None]
        outwards = (units * normals[used]).sum(axis=1, keepdims=True)
        # The last unknown moves every edge towards the white: ink spreads, and glare eats into it.
        design = np.c_[across_x * rows, across_y * rows, -outwards * units, rows[:, 2]] * 100
        step = np.linalg.lstsq(design, misses[used])[0]
        to_px = to_px @ np.linalg.inv(to_unit) @ (np.eye(3) + np.append(step[:8], 0).reshape(3, 3)) @ to_unit
    return to_px, sites[used], float(np.std(misses[used] - design @ step))


def _edges() -> tuple[Points, Points]:
    """Two points on each side that a black cell shares with a white one, and the direction of the white."""
    sites, normals = [], []
    for marker, corner_mm in sheet.MARKERS_MM.items():
        black = np.pad(sheet.black_cells(marker), 1)
        for normal in np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]):
            cells = np.argwhere(black & ~np.roll(black, -normal[::-1], axis=(0, 1)))[:, ::-1] - 0.5
            for along in (-0.15, 0.15):
                sites.append((cells + normal / 2 + along * normal[::-1]) * sheet.CELL_MM + corner_mm)
                normals.append(np.tile(normal, (len(cells), 1)))
    return np.vstack(sites), np.vstack(normals)


def _misses_mm(image: Pixels, to_px: Matrix, sites: Points, normals: Points) -> np.ndarray:
    """How far towards the white each edge really is. NaN where it is hidden or outside the photo."""
    points = plane.apply(to_px, sites[:, None] + _ACROSS_MM[:, None] * normals[:, None])
    seen = ((points >= 0) & (points < np.array(image.shape[1::-1]) - 1)).all(axis=(1, 2))
    misses = np.full(len(sites), np.nan)
    if seen.any():
        profiles = _sample(image, points[seen])
        black, white = profiles[:, :4].mean(axis=1), profiles[:, -4:].mean(axis=1)
        is_edge = white - black > max(10, np.median(white - black) / 3)
        dark_share = (white - profiles.mean(axis=1)) / np.where(is_edge, white - black, np.nan)
        misses[seen] = (dark_share - 0.5) * len(_ACROSS_MM) * (_ACROSS_MM[1] - _ACROSS_MM[0])
    return misses


def _sample(image: Pixels, points: Points) -> np.ndarray:
    """Bilinear grey values. OpenCV's own `remap` refuses photos over 32,767 px."""
    column, row = np.moveaxis(points.astype(int), -1, 0)
    right, down = np.moveaxis(points % 1, -1, 0)
    parts = [
        cv2.cvtColor(image[row + y, column + x], cv2.COLOR_RGB2GRAY) * np.abs((1 - x - right) * (1 - y - down))
        for x in (0, 1)
        for y in (0, 1)
    ]
    return np.sum(parts, axis=0)
