"""`bp-region`: a small network scores a box for a defect. Over a grid of boxes it is a whole-photo method.

The paper's network answers near 0 for a defect and near 1 for sound surface; everything here turns that round into
the likelihood of a defect. `weights/bp-region.md` is its card.
"""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import maximum_filter

from detection.methods.box_features import box_features
from detection.methods.perceptron import Floats, Perceptron
from detection.results import Pixels

CELL_PX = 64
BOX_PX = 96  # a cell is judged with a margin, so that a crack along its edge is seen whole
_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], bool)


def defect_likelihood(network: Perceptron, features: Floats) -> Floats:
    return 1 - network(features).mean(axis=1)


class Regions:
    cell_px = CELL_PX

    def __init__(self, weights: Path) -> None:
        with np.load(weights) as arrays:
            self.network = Perceptron.from_arrays(arrays)
            self.low, self.high = map(int, arrays["thresholds"])

    def probability(self, image: Pixels) -> Pixels:
        grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
        tops, lefts = map(_starts, grey.shape)
        rows = ([box_features(grey[top : top + BOX_PX, left : left + BOX_PX]) for left in lefts] for top in tops)
        own = np.array([defect_likelihood(self.network, np.array(row)) for row in rows])
        # A crack runs on into the next cell. A pit or a stain does not.
        beside = maximum_filter(own, footprint=_NEIGHBOURS, mode="mirror")
        return np.rint(255 * np.minimum(own, (own + beside) / 2)).astype(np.uint8)


def _starts(length_px: int) -> list[int]:
    """Where each cell's box begins. At the photo's edge it slides inwards."""
    return (np.arange(0, length_px, CELL_PX) - (BOX_PX - CELL_PX) // 2).clip(0, max(length_px - BOX_PX, 0)).tolist()


def build(weights: Path, *, threads: int) -> Regions:
    return Regions(weights)


def score_box(weights: Path, grey: Pixels) -> float:
    """The likelihood, 0 to 1, that an (h, w) grey box holds a defect. It is not a severity."""
    if grey.ndim != 2 or grey.dtype != np.uint8 or not grey.size:
        raise ValueError(f"a box is (height, width) of uint8, not {grey.shape} of {grey.dtype}")
    network = _read(weights, weights.stat().st_mtime_ns).network
    return float(defect_likelihood(network, box_features(grey)[None])[0])


@lru_cache(maxsize=16)
def _read(weights: Path, modified_ns: int) -> Regions:
    return Regions(weights)
