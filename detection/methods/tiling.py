"""Runs a network over a photo of any size, in tiles."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from detection.measure.lines import Flags
from detection.results import Pixels

Predictor = Callable[[Iterable[Pixels]], Iterable[Pixels]]  # one answer for each tile, in order
Box = tuple[slice, ...]  # rows and columns
_CALL_SQUARES = 8  # what one more call of a network costs, beyond its pixels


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
    boxes = product(*(_stretches(side, tile_px, stride_px) for side in sides))
    joined = np.empty([math.ceil(side / cell_px) for side in sides], np.uint8)
    for place, answer in _answers(image, predict, boxes, margin_px, stride_px, cell_px):
        joined[place] = answer
    return joined


def answers_in(
    image: Pixels, predict: Predictor, wanted: Flags, *, tile_px: int, margin_px: int, stride_px: int
) -> Iterator[tuple[Box, Pixels]]:
    """Places, none overlapping, that cover the `wanted` squares of `stride_px`, each with its pixels' answers."""
    tiles = product(*(_stretches(side, tile_px // stride_px, 1) for side in wanted.shape))
    boxes = [box for tile in tiles for box in _cover(wanted, tile, 2 * margin_px / stride_px)[1]]
    in_px = [tuple(slice(each.start * stride_px, each.stop * stride_px) for each in box) for box in boxes]
    return _answers(image, predict, in_px, margin_px, stride_px, 1)


def _cover(wanted: Flags, box: Box, margins: float) -> tuple[float, list[Box]]:
    """Boxes that hold the wanted squares of this one, and their area with margins. It is halved while that pays."""
    part = wanted[box]
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    if not len(rows):
        return 0, []
    down = slice(box[0].start + int(rows[0]), box[0].start + int(rows[-1]) + 1)
    across = slice(box[1].start + int(columns[0]), box[1].start + int(columns[-1]) + 1)
    height, width = wanted[down, across].shape
    whole: tuple[float, list[Box]] = (height + margins) * (width + margins) + _CALL_SQUARES, [(down, across)]
    if height * width - np.count_nonzero(part) <= margins * (min(height, width) + margins) + _CALL_SQUARES:
        return whole  # a cut would cost more than all the blank squares
    halves = [(half, across) for half in _halves(down)] if height > width else [(down, h) for h in _halves(across)]
    (first_area, first), (second_area, second) = (_cover(wanted, half, margins) for half in halves)
    return (first_area + second_area, first + second) if first_area + second_area < whole[0] else whole


def _halves(stretch: slice) -> tuple[slice, slice]:
    middle = (stretch.start + stretch.stop) // 2
    return slice(stretch.start, middle), slice(middle, stretch.stop)


def _answers(
    image: Pixels, predict: Predictor, boxes: Iterable[Box], margin: int, stride: int, cell: int
) -> Iterator[tuple[Box, Pixels]]:
    spans = ([_span(box[axis], image.shape[axis], margin, stride, cell) for axis in (0, 1)] for box in boxes)
    windows = sorted(spans, key=lambda window: [span.length_px for span in window])
    for (rows, columns), answer in zip(windows, predict(_cut(image, *window) for window in windows), strict=True):
        yield (rows.place, columns.place), answer[rows.kept, columns.kept]


def _cut(image: Pixels, rows: _Span, columns: _Span) -> Pixels:
    tile, below, after = image[rows.shown, columns.shown], rows.mirrored_px, columns.mirrored_px
    if below or after:
        return np.asarray(cv2.copyMakeBorder(tile, 0, below, 0, after, cv2.BORDER_REFLECT_101), np.uint8)
    return tile


def _stretches(length: int, longest: int, stride: int) -> list[slice]:
    """The fewest, of about equal size."""
    size = math.ceil(length / math.ceil(length / longest) / stride) * stride
    return [slice(start, start + size) for start in range(0, length, size)]


def _span(stretch: slice, length: int, margin: int, stride: int, cell: int) -> _Span:
    start = stretch.start
    first, last = max(0, start - margin), min(stretch.stop + margin, length)
    skipped, cells = (start - first) // cell, math.ceil((min(stretch.stop, length) - start) / cell)
    kept, place = slice(skipped, skipped + cells), slice(start // cell, start // cell + cells)
    return _Span(slice(first, last), (first - last) % stride, kept, place)
