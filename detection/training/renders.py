"""Rendered samples: cracks and look-alikes drawn on rendered surfaces, on sound photos and on cracked ones."""

from pathlib import Path

import numpy as np

from detection.results import Pixels
from detection.synthetic import random_sample
from detection.training.labels import Drawing, Label, label
from detection.training.sources import read_sample

_SIDE_PX = 384
_EXACT = Drawing(Label.SOUND)


def render_sample(seed: tuple[int, int], photo: Path | None = None, drawing: Drawing = _EXACT) -> Pixels:
    """Draw on a part of `photo`, whose own cracks keep their labels, or on a rendered surface."""
    rng = np.random.default_rng(seed)
    if photo is None:
        image, mask = random_sample(rng, _SIDE_PX)
        return np.dstack([image, label(mask > 0, _EXACT)])
    under = _cut(rng, read_sample(photo, drawing))
    cracked = bool((under[..., 3] >= Label.CRACK).any())
    image, mask = random_sample(
        rng,
        _SIDE_PX,
        background=np.ascontiguousarray(under[..., :3]),
        cracks=rng.random() < (0.4 if cracked else 0.7),
        lookalikes=0.7 if cracked else 1.0,
        camera=False,
    )
    return np.dstack([image, np.maximum(under[..., 3], label(mask > 0, _EXACT))])


def _cut(rng: np.random.Generator, sample: Pixels) -> Pixels:
    """A square from anywhere in the sample, turned by quarters, and mirrored out if the sample is too small."""
    sample = np.rot90(sample, int(rng.integers(4)))
    top, left = (rng.integers(max(1, side - _SIDE_PX)) for side in sample.shape[:2])
    part = sample[top : top + _SIDE_PX, left : left + _SIDE_PX]
    return np.pad(part, [(0, _SIDE_PX - part.shape[0]), (0, _SIDE_PX - part.shape[1]), (0, 0)], "reflect")
