"""Runs a network over a photo of any size, in tiles."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from detection.results import Pixels

Predictor = Callable[[Iterable[Pixels]], Iterable[Pixels]]  # one answer for each tile, in order


class _Span(NamedTuple):
    shown: slice  # of the photo
    mirrored_px: int  # added after that
    kept: slice  # of the answer
    place: slice  # in the joined answers

    @property
    def length_px(self) -> int:
        return self.shown.stop - self.shown.start + self.mirrored_px


def map_tiles(
    image: Pixels, predict: Callable[[Pixels], Pixels], *, tile_px: int, margin_px: int, stride_px: int
) -> Pixels:
    """`stream_tiles`, for a function that takes one tile and answers for each of its pixels."""
    return stream_tiles(image, partial(map, predict), tile_px=tile_px, margin_px=margin_px, stride_px=stride_px)


def stream_tiles(
    image: Pixels, predict: Predictor, *, tile_px: int, margin_px: int, stride_px: int, cell_px: int = 1
) -> Pixels:
    """Join `predict`'s answers, one byte for each `cell_px` square, for the tiles of an (h, w, channels) image.

    Each tile is shown with `margin_px` of its neighbours, whose answers are thrown away. Tiles start on multiples
    of `stride_px` and are mirrored out to one, so a strided network sees the same grid in all of them. `tile_px`
    and `margin_px` must be multiples of it, and it of `cell_px`. Tiles of one shape come together, to fill batches.
    """
    sides = image.shape[:2]
    spans = (_spans(side, tile_px, margin_px, stride_px, cell_px) for side in sides)
    windows = sorted(product(*spans), key=lambda window: [span.length_px for span in window])
    joined = np.empty([math.ceil(side / cell_px) for side in sides], np.uint8)
    for (rows, columns), answer in zip(windows, predict(_cut(image, *window) for window in windows), strict=True):
        joined[rows.place, columns.place] = answer[rows.kept, columns.kept]
    return joined


def _cut(image: Pixels, rows: _Span, columns: _Span) -> Pixels:
    tile, below, after = image[rows.shown, columns.shown], rows.mirrored_px, columns.mirrored_px
    if below or after:
        return np.asarray(cv2.copyMakeBorder(tile, 0, below, 0, after, cv2.BORDER_REFLECT_101), np.uint8)
    return tile


def _spans(length: int, longest: int, margin: int, stride: int, cell: int) -> Iterator[_Span]:
    """The fewest spans, of about equal size."""
    size = math.ceil(length / math.ceil(length / longest) / stride) * stride
    for start in range(0, length, size):
        first, last = max(0, start - margin), min(start + size + margin, length)
        skipped, cells = (start - first) // cell, math.ceil(min(size, length - start) / cell)
        kept, place = slice(skipped, skipped + cells), slice(start // cell, start // cell + cells)
        yield _Span(slice(first, last), (first - last) % stride, kept, place)
