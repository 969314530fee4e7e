"""Runs a network over a photo of any size, a tile at a time."""

import math
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from detection.results import Pixels


def map_tiles(
    image: Pixels, predict: Callable[[Pixels], Pixels], *, tile_px: int, margin_px: int, stride_px: int
) -> Pixels:
    """Join `predict`'s (h, w) answers for the tiles of an (h, w, channels) image.

    Each tile is shown with `margin_px` of its neighbours, whose answers are thrown away. Tiles start on multiples
    of `stride_px` and are mirrored out to one, so a strided network sees the same grid in all of them. `tile_px`
    and `margin_px` must be multiples of it.
    """
    height, width = image.shape[:2]
    joined = np.empty((height, width), np.uint8)
    for top, bottom in _spans(height, tile_px, stride_px):
        for left, right in _spans(width, tile_px, stride_px):
            above, before = min(top, margin_px), min(left, margin_px)
            tile = image[top - above : bottom + margin_px, left - before : right + margin_px]
            below, after = -tile.shape[0] % stride_px, -tile.shape[1] % stride_px
            if below or after:
                tile = np.asarray(cv2.copyMakeBorder(tile, 0, below, 0, after, cv2.BORDER_REFLECT_101), np.uint8)
            joined[top:bottom, left:right] = predict(tile)[above : above + bottom - top, before : before + right - left]
    return joined


def _spans(length: int, longest: int, stride: int) -> Iterator[tuple[int, int]]:
    """The fewest spans, of about equal size."""
    size = math.ceil(length / math.ceil(length / longest) / stride) * stride
    for start in range(0, length, size):
        yield start, min(start + size, length)
