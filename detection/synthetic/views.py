"""Rendered views whose geometry is known, for tests, benchmarks and the demo."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from detection.results import Pixels
from detection.surface import plane, sheet
from detection.surface.plane import Matrix, Size


def lay_card(image: Pixels, to_px: Matrix, at_mm: tuple[float, float] = (0, 0), turn_deg: float = 0) -> Pixels:
    """The photo with the card's sheet centred on a point of the surface. `to_px` maps the surface's millimetres."""
    to_px = to_px @ plane.similarity(1, math.radians(turn_deg), at_mm)
    px_per_mm = float(plane.stretches(plane.jacobians(to_px, (0, 0)))[0])
    centred = plane.similarity(1 / px_per_mm, shift=0.5 / px_per_mm - np.array(sheet.A4_MM) / 2)
    size_px = (image.shape[1], image.shape[0])
    laid = cv2.warpPerspective(
        sheet.draw_card(px_per_mm), to_px @ centred, size_px, image.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    return np.asarray(laid, np.uint8)


def overlapping_views(
    rng: np.random.Generator, image: Pixels, overlap: float, *, shake: float = 1
) -> Iterator[tuple[Pixels, Matrix]]:
    """Three rows of three photos that cover an image, each with the mapping from the image's pixels to its own.

    A `shake` of 1 turns each by up to 6 degrees, zooms it by 5%, tilts it by about 8 degrees, and relights it.
    """
    whole = np.array(image.shape[1::-1])
    size = np.ceil(whole / (3 - 2 * overlap)).astype(int)
    for row, column in np.ndindex(3, 3):
        middle = np.round((whole - size) * (column, row) / 2) + (size - 1) / 2
        zoom, turn_deg, *lean = shake * rng.uniform(-1, 1, 4) * (0.05, 6, 0.14, 0.14)
        tilt = np.vstack([np.eye(3)[:2], [*np.divide(lean, size.max()), 1]])
        matrix = plane.similarity(1 + zoom, math.radians(turn_deg), (size - 1) / 2) @ tilt
        matrix = matrix @ plane.similarity(shift=-middle)
        yield _relit(rng, _view(image, matrix, (size[0], size[1])), shake), matrix


def _view(image: Pixels, matrix: Matrix, size_px: Size) -> np.ndarray:
    return cv2.warpPerspective(image, matrix, size_px, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _relit(rng: np.random.Generator, image: np.ndarray, strength: float) -> Pixels:
    gains = 1 + strength * (rng.uniform(-0.15, 0.1) + rng.uniform(-0.1, 0.1, (2, 2)))
    light = cv2.resize(gains.astype(np.float32), image.shape[1::-1])[..., None]
    noise = 2 * strength * rng.standard_normal(light.shape, np.float32)
    return np.clip(image * light + noise + 0.5, 0, 255).astype(np.uint8)
