"""The pictures that ga-nn learns from, and which of their cells it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detection.methods.ga_nn.filters import Plane, resized
from detection.results import Pixels
from detection.synthetic import random_sample
from detection.training.labelled import HELD_OUT_SHARE, Mask, read_labelled, split_files
from detection.training.segmenter.labels import Drawing, Label, label

RENDER_PX = 256
# What an error costs, by label. A centre line counts most, so that thin cracks weigh as much as wide ones.
_COSTS = {Label.SOUND: 1.5, Label.UNMARKED: 1, Label.DOUBTFUL: 0.4, Label.CRACK: 1.2, Label.CENTRE: 5}


@dataclass(frozen=True)
class Example:
    image: Pixels
    labels: Pixels  # a `Label` for each pixel
    weight: float = 1.0

    def truth(self, shape: tuple[int, ...]) -> tuple[Mask, Plane]:
        """On a grid of this shape: which cells are crack, and what an error costs in each."""
        costs = np.array([_COSTS.get(Label(value), 0) for value in range(max(Label) + 1)], np.float32)[self.labels]
        is_crack = self.labels >= Label.CRACK
        for_crack, against = resized(costs * is_crack, shape), resized(costs * ~is_crack, shape)
        return for_crack > against, self.weight * np.abs(for_crack - against)


@dataclass(frozen=True)
class Source:
    folder: str
    count: int  # of crops; a photo may give several
    side_px: int
    weight: float = 1.0
    zoom: tuple[float, float] = (1.0, 1.0)
    true_share: float = 1.0  # of the masks' width
    softened: bool = False
    held_out_share: float = HELD_OUT_SHARE

    def split(self, data: Path) -> tuple[list[Path], list[Path]]:
        return split_files(data / self.folder, self.held_out_share)

    def examples(self, photos: list[Path], rng: Generator) -> Iterator[Example]:
        for index in np.resize(rng.permutation(len(photos)), self.count):
            image, mask = read_labelled(photos[index])
            zoom = rng.uniform(*self.zoom)
            window = _window(mask, round(self.side_px / zoom), rng)
            image, mask = image[window], mask[window]
            if zoom != 1:
                size = [max(1, round(side * zoom)) for side in mask.shape[::-1]]
                image = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
                mask = cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0.25
            image = _softened(image, rng) if self.softened else image.copy()
            drawing = Drawing(Label.UNMARKED if mask.any() else Label.SOUND, self.true_share)
            yield Example(image, label(mask, drawing), self.weight)


def renders(count: int, rng: Generator) -> Iterator[Example]:
    """Cracks among joints, paint and shadows."""
    for _ in range(count):
        image, mask = random_sample(rng, RENDER_PX, cracks=rng.random() < 0.5)
        yield Example(image, label(mask > 0, Drawing(Label.SOUND)), 0.6)


def _window(mask: Mask, side_px: int, rng: Generator) -> tuple[slice, ...]:
    """A square about a crack, if there is one."""
    cracked = np.flatnonzero(mask)
    centre = np.unravel_index(rng.choice(cracked) if len(cracked) else rng.integers(mask.size), mask.shape)
    starts = np.clip(np.subtract(centre, side_px // 2), 0, np.maximum(np.subtract(mask.shape, side_px), 0))
    return tuple(slice(start, start + side_px) for start in starts)


def _softened(image: NDArray, rng: Generator) -> Pixels:
    """As a poorer camera would see it: less sharp, with less contrast and colour."""
    soft = cv2.GaussianBlur(image.astype(np.float32), (0, 0), rng.uniform(0.5, 1.2))
    grey = soft.mean(axis=2, keepdims=True)
    contrast = rng.uniform(0.35, 0.9)
    soft = (grey + (soft - grey) * rng.random()) * contrast + (1 - contrast) * rng.uniform(90, 190)
    return (soft + rng.normal(0, rng.uniform(0.5, 2.5), grey.shape)).clip(0, 255).astype(np.uint8)
