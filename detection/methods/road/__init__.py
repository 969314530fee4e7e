"""The road finder: which part of a forward-looking photo is pavement (Lü and Pan, on unstructured roads).

A small network judges each 20 px block, and straight edges are fitted to its answers. The paper gives neither its
frames' size nor how the co-occurrences are counted: we take frames of about 0.64 MP, 16 grey levels and the nearest
neighbours. `weights/road.md` is its card.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from detection.methods.perceptron import Perceptron
from detection.methods.road.blocks import FEATURES, at_working_size
from detection.methods.road.edges import EDGES, outline
from detection.results import Pixels, Points, require_rgb

_LEAST_SHARE = 0.04  # of the frame


@dataclass(frozen=True)
class RoadFinder:
    network: Perceptron
    features: str  # a key of FEATURES
    edges: str  # a key of EDGES
    threshold: float

    @classmethod
    def read(cls, weights: Path) -> Self:
        with np.load(weights) as stored:
            features, edges = map(str, stored["form"])
            return cls(Perceptron.from_arrays(stored), features, edges, float(stored["threshold"]))

    def write(self, weights: Path) -> None:
        arrays = self.network.arrays() | {"form": np.array([self.features, self.edges])}
        with weights.open("wb") as file:
            np.savez(file, allow_pickle=False, threshold=self.threshold, **arrays)

    def find(self, image: Pixels) -> Points | None:
        blocks = FEATURES[self.features](at_working_size(image))
        chance = self.network(blocks.reshape(-1, blocks.shape[2])).reshape(blocks.shape[:2])
        votes = 2 * (chance - self.threshold)
        if (votes > 0).mean() < _LEAST_SHARE:
            return None
        corners = outline(EDGES[self.edges](votes), votes.shape)
        if len(corners) < 3 or cv2.contourArea(corners.astype(np.float32)) < _LEAST_SHARE * votes.size:
            return None
        return (corners / votes.shape[::-1]).clip(0, 1) * image.shape[1::-1]


_read = lru_cache(maxsize=8)(RoadFinder.read)


def find_road(image: Pixels, weights: Path) -> Points | None:
    """The pavement in an upright (h, w, 3) RGB photo, or None if there is none.

    The answer is a convex polygon of at most nine (x, y) corners, not closed. The whole frame is (0, 0) to (w, h).
    """
    require_rgb(image)
    return _read(weights).find(image)
