"""A small per-pixel network whose start weights a genetic algorithm chose (Chen, Gao, He and Gao, on runway cracks).

The paper's layer sizes disagree with each other: we read them as 9-6-1 on the 3x3 neighbourhood. Its speck rule
compares a piece's diameter with its area, and the formula is lost. That ratio alone depends on the scale, so we keep a
piece whose diameter is some multiple of its mean width, which is its area over its diameter.

The shipped form has other features and several passes, each of which also sees the map of the one before.
`weights/ga-nn.md` is its card.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from detection.methods.ga_nn.features import FEATURES, context
from detection.methods.ga_nn.filters import Plane, resized
from detection.methods.perceptron import Perceptron
from detection.methods.tiling import map_tiles
from detection.results import Pixels

LEAST_ELONGATION = 4.0  # a disc has 2.5

_TILE_PX = 1280
_MARGIN_PX = 64
_STRIDE_PX = 16
_CHUNK_CELLS = 8192
_MOST_LOGIT = 9
_RULED_OUT = -4  # later passes skip the cells with no higher logit nearby, which are most of a photo


@dataclass(frozen=True)
class GaNn:
    features: str  # a key of FEATURES
    passes: tuple[Perceptron, ...]
    low: int
    high: int
    cell_px: int = 1

    @classmethod
    def read(cls, weights: Path) -> Self:
        with np.load(weights) as stored:
            low, high = map(int, stored["thresholds"])
            return cls(str(stored["features"]), unpacked(dict(stored)), low, high)

    def write(self, weights: Path) -> None:
        arrays = packed(self.passes) | {"features": np.array(self.features)}
        with weights.open("wb") as file:
            np.savez(file, allow_pickle=False, thresholds=[self.low, self.high], **arrays)

    def probability(self, image: Pixels) -> Pixels:
        def cleaned(tile: Pixels) -> Pixels:
            return without_specks(self.answer(tile), self.low)

        return map_tiles(image, cleaned, tile_px=_TILE_PX, margin_px=_MARGIN_PX, stride_px=_STRIDE_PX)

    def answer(self, tile: Pixels) -> Pixels:
        """The networks' own map, with its specks."""
        planes = FEATURES[self.features](tile)
        found = logits(self.passes[0], planes)
        for network in self.passes[1:]:
            cells = np.flatnonzero(cv2.dilate(found, np.ones((7, 7), np.uint8)) > _RULED_OUT)
            found.put(cells, logits(network, [plane.take(cells) for plane in planes + context(found)]))
        chance = found.clip(0, 1) if self.passes[-1].output == "linear" else 1 / (1 + np.exp(-found))
        return np.asarray(cv2.convertScaleAbs(resized(chance, tile.shape), alpha=255), np.uint8)


def logits(network: Perceptron, planes: list[Plane]) -> Plane:
    """The network's sum at its output unit, for every cell."""
    linear, flat = replace(network, output="linear"), [plane.ravel() for plane in planes]
    found = np.empty(planes[0].size, np.float32)
    for start in range(0, len(found), _CHUNK_CELLS):
        cells = slice(start, start + _CHUNK_CELLS)
        found[cells] = linear(np.array([plane[cells] for plane in flat]).T)[:, 0]
    return found.clip(-_MOST_LOGIT, _MOST_LOGIT).reshape(planes[0].shape)


def without_specks(probability: Pixels, low: int) -> Pixels:
    """Blank the rounded pieces. The diagonal of a piece's box stands for its diameter."""
    is_marked = probability >= low
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_marked.view(np.uint8))
    width, height, area = stats[:, 2:].astype(float).T
    is_kept = width**2 + height**2 >= LEAST_ELONGATION * area
    kept, marked = probability.copy(), np.flatnonzero(is_marked)
    kept.put(marked[~is_kept[labels.take(marked)]], 0)
    return kept


def packed(networks: tuple[Perceptron, ...]) -> dict[str, np.ndarray]:
    return {f"{index}.{name}": array for index, each in enumerate(networks) for name, array in each.arrays().items()}


def unpacked(arrays: dict[str, np.ndarray]) -> tuple[Perceptron, ...]:
    count = sum(name.endswith(".parameters") for name in arrays)
    return tuple(
        Perceptron.from_arrays({name.removeprefix(f"{index}."): array for name, array in arrays.items()})
        for index in range(count)
    )


def build(weights: Path, *, threads: int) -> GaNn:
    return GaNn.read(weights)
