"""How far each pixel stands out from the texture round it as part of a thin dark line."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.results import Pixels

Field = NDArray[np.float32]

SIGMA_PX = 1.1
TEXTURE_PX = 49  # the side of the square that a line must stand out from
FAINTEST = 0.004  # on a surface smoother than this, compression and rounding are the texture

# Contrast is a ratio, so that a shadow does not change it. The offset keeps noise in the blacks from growing.
LOG_GREY = np.log(np.arange(256, dtype=np.float32) + 20)


def _stroke(angle: float) -> Field:
    """A kernel that averages along the lines whose normal has this angle."""
    x, y = np.meshgrid(np.arange(-5, 6), np.arange(-5, 6))
    across, along = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    kernel = np.maximum(0.75 - np.abs(across), 0) * np.exp(-(along**2) / 32) * (np.abs(along) < 5.5)
    return (kernel / kernel.sum()).astype(np.float32)


_STROKES = [(angle, _stroke(angle)) for angle in np.arange(6) * np.pi / 6]


def pyramid(image: Pixels, levels: int) -> Iterator[Pixels]:
    """The image, and then each half of the last. An odd row or column is repeated first."""
    for level in range(levels):
        if level:
            below, after = (side % 2 for side in image.shape[:2])
            even = cv2.copyMakeBorder(image, 0, below, 0, after, cv2.BORDER_REPLICATE) if below or after else image
            image = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        yield image


def valley_depth(grey: Pixels) -> tuple[Field, Field]:
    """The curvature of log grey across the best of six directions, averaged along it; and the texture's own."""
    smooth = cv2.GaussianBlur(cv2.LUT(grey, LOG_GREY), (7, 7), SIGMA_PX)
    xx, yy = (cv2.Sobel(smooth, -1, *order, ksize=1) for order in ((2, 0), (0, 2)))
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=3, scale=0.25)
    depth = np.zeros(grey.shape, np.float32)
    for angle, stroke in _STROKES:
        across = cv2.addWeighted(xx, np.cos(angle) ** 2, yy, np.sin(angle) ** 2, 0)
        cv2.max(depth, cv2.filter2D(cv2.scaleAdd(xy, np.sin(2 * angle), across), -1, stroke), dst=depth)
    return depth, np.abs(xx + yy)


def salience(grey: Pixels) -> Field:
    """About 0.5 on plain texture, and 1.5 or more on a line that the eye can follow."""
    depth, grain = valley_depth(grey)
    # The mean of roots, squared, is hardly raised by the line itself.
    usual = cv2.blur(np.sqrt(grain), (TEXTURE_PX, TEXTURE_PX))
    return np.asarray(depth / (usual * usual + FAINTEST), np.float32)
