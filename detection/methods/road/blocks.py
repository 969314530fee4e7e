"""A frame at the working size, and the features of its 20 px blocks. None of them says where a block lies."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from detection.results import Pixels

BLOCK_PX = 20
WORKING_BLOCKS = 1600  # 1024x640 px has about this many

_LEVELS = 16
_LOG = np.log(np.arange(256, dtype=np.float32) + 10)


def at_working_size(image: Pixels) -> Pixels:
    """About `WORKING_BLOCKS` whole blocks, in the photo's proportions."""
    height, width = image.shape[:2]
    rows = min(max(round(math.sqrt(WORKING_BLOCKS * height / width)), 4), WORKING_BLOCKS // 4)
    size = (round(WORKING_BLOCKS / rows) * BLOCK_PX, rows * BLOCK_PX)
    # Point samples at twice the size, then means: the time does not grow with the photo.
    doubled = cv2.resize(image, (2 * size[0], 2 * size[1]))
    return np.asarray(cv2.resize(doubled, size, interpolation=cv2.INTER_AREA), np.uint8)


def block_means(plane: NDArray, side_px: int = BLOCK_PX) -> NDArray:
    size = (plane.shape[1] // side_px, plane.shape[0] // side_px)
    return cv2.resize(np.asarray(plane, np.float32), size, interpolation=cv2.INTER_AREA)


def texture(frame: Pixels) -> NDArray:
    """The paper's five: contrast, entropy, correlation and energy of the co-occurrences across and down; mean grey."""
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    rows, columns = grey.shape[0] // BLOCK_PX, grey.shape[1] // BLOCK_PX
    blocks = (grey // (256 // _LEVELS)).reshape(rows, BLOCK_PX, columns, BLOCK_PX).swapaxes(1, 2)
    offsets = np.arange(rows * columns).reshape(rows, columns, 1, 1) * _LEVELS**2
    counts = sum(
        np.bincount((offsets + (side[..., 1:] * _LEVELS + side[..., :-1])).ravel(), minlength=offsets.size * _LEVELS**2)
        for side in (blocks, blocks.swapaxes(2, 3))
    )
    pairs = np.reshape(counts, (rows, columns, _LEVELS, _LEVELS)).astype(np.float32)
    shares = (pairs + pairs.swapaxes(2, 3)).reshape(rows, columns, -1) / (4 * BLOCK_PX * (BLOCK_PX - 1))
    first, second = np.divmod(np.arange(_LEVELS**2, dtype=np.float32), _LEVELS)
    contrast = shares @ (first - second) ** 2
    variance = np.maximum(shares @ first**2 - (shares @ first) ** 2, 1e-3)
    entropy = -(shares * np.log(shares + 1e-9)).sum(axis=2)
    correlation, energy = 1 - contrast / (2 * variance), (shares**2).sum(axis=2)
    return np.dstack([contrast, entropy, correlation, energy, block_means(grey) / 255]).astype(np.float32)


def colour_and_texture(frame: Pixels) -> NDArray:
    """The paper's five, then colour and roughness: as they are, against the frame's near part, and round about."""
    red, green, blue = cv2.split(cv2.LUT(cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), _LOG))
    side = BLOCK_PX // 2
    greenness, warmth = green - (red + blue) / 2, red - blue
    planes = [block_means(plane, side) for plane in (green, greenness, warmth)]
    for plane, sigma in ((green, 0.8), (green, 3), (greenness, 2), (warmth, 2)):
        planes.append(np.log(block_means(np.abs(plane - cv2.GaussianBlur(plane, (0, 0), sigma)), side) + 0.002))
    across, down = (cv2.Sobel(green, -1, x, 1 - x) for x in (1, 0))
    xx, yy, xy = (block_means(product, side) for product in (across * across, down * down, across * down))
    lined = np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-4)  # near 1 on paint and on a shadow's edge

    own = np.dstack([*planes, lined])
    near = np.median(own[len(own) // 2 :], axis=(0, 1))
    around = [cv2.GaussianBlur(own, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE) - near for sigma in (1, 3)]
    return np.dstack([np.log1p(np.abs(texture(frame))), own, own - near, *around]).astype(np.float32)


FEATURES = {"texture": texture, "colour": colour_and_texture}
