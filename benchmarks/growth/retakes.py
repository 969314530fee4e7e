"""Makes a photo look as if taken on another day."""

import io
import math

import cv2
import numpy as np
from numpy.random import Generator

from detection import synthetic
from detection.photos import decode
from detection.results import Pixels
from detection.surface import plane
from detection.surface.plane import Matrix, Size
from detection.synthetic import light
from detection.synthetic.noise import across, ramp


def framing(rng: Generator, size_px: Size) -> Matrix:
    """Up to 6% aside, 10 degrees turned, 12% zoomed and about 8 degrees tilted. Each visit draws its own."""
    zoom, turn_deg, *lean = rng.uniform(-1, 1, 4) * (0.12, 10, 0.14, 0.14)
    middle = np.divide(size_px, 2)
    tilt = np.vstack([np.eye(3)[:2], [*np.divide(lean, max(size_px)), 1]])
    moved = plane.similarity(1 + zoom, math.radians(turn_deg), middle * rng.uniform(0.88, 1.12, 2))
    return moved @ tilt @ plane.similarity(shift=-middle)


def retaken(rng: Generator, image: Pixels, matrix: Matrix) -> Pixels:
    view = cv2.warpPerspective(image, matrix, image.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
    curves = (np.arange(256)[:, None] / 255) ** rng.uniform(0.8, 1.25) * rng.uniform(0.75, 1.1)
    lit = cv2.LUT(view, (255 * curves * rng.uniform(0.94, 1.06, 3)).clip(0, 255).astype(np.uint8)[None])
    lit, shape = np.asarray(lit, np.uint8), image.shape[:2]
    edge = across(shape, rng.uniform(0, 360)) / max(shape) + rng.uniform(-0.3, 0.3)
    light.draw_shadow(lit, ramp(edge, 0, rng.uniform(0.05, 0.5)), rng.uniform(0, 0.45))
    lit = light.photograph(rng, lit, blur_px=rng.uniform(0.3, 0.9), noise=rng.uniform(1, 4))
    return decode(io.BytesIO(synthetic.to_jpeg(lit, quality=int(rng.integers(75, 96)))))


def spoilt(rng: Generator, image: Pixels, how: str) -> Pixels:
    """A photo that cannot show all that a good one does."""
    height, width = image.shape[:2]
    if how == "blurred":
        return light.photograph(rng, image, blur_px=2, noise=1)
    if how == "dark":
        return light.photograph(rng, cv2.convertScaleAbs(image, alpha=0.2).astype(np.uint8), blur_px=0.5, noise=3)
    hidden, part = image.copy(), np.s_[height // 3 : 2 * height // 3, width // 4 : 3 * width // 4]
    if how == "hidden":
        hidden[part] = image[part].mean(axis=(0, 1))
    else:  # covered by something as grainy as the surface
        hidden[part] = image[::-1][: height // 3 + 1][: len(hidden[part]), part[1]]
    return light.photograph(rng, hidden, blur_px=0.3, noise=2)
