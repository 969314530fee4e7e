"""`svm` and `bp-shape`: find every dark line, and let a classifier say which are cracks (Kong et al.).

`weights/svm.md` and `weights/bp-shape.md` are their cards.
"""

from pathlib import Path

import cv2
import numpy as np

from detection.methods.shapes.candidates import find_candidates
from detection.methods.shapes.classifiers import read_classifier
from detection.methods.tiling import map_tiles
from detection.results import Pixels

_TILE_PX = 1536
_MARGIN_PX = 128
_STRIDE_PX = 8
_STROKE_PX = {1: 3, 2: 4, 4: 7, 8: 12}  # by scale: wide enough for one crack's lines from all sizes to merge


class Shapes:
    cell_px = 1

    def __init__(self, weights: Path) -> None:
        with np.load(weights) as arrays:
            self._classifier = read_classifier(arrays)
            self.low, self.high = map(int, arrays["thresholds"])

    def probability(self, image: Pixels) -> Pixels:
        return map_tiles(image, self._paint, tile_px=_TILE_PX, margin_px=_MARGIN_PX, stride_px=_STRIDE_PX)

    def _paint(self, tile: Pixels) -> Pixels:
        strokes = []
        for found in find_candidates(tile):
            values = np.rint(255 * self._classifier.likelihood(found.features)).tolist()
            lines = found.lines.split(np.rint(found.lines.points).astype(np.int32))
            strokes += [(value, line, _STROKE_PX[found.scale]) for value, line in zip(values, lines, strict=True)]
        painted = np.zeros(tile.shape[:2], np.uint8)
        for value, line, width_px in sorted(strokes, key=lambda stroke: stroke[0]):
            cv2.polylines(painted, [line], False, value, width_px)
        return painted


def build(weights: Path, *, threads: int) -> Shapes:
    return Shapes(weights)
