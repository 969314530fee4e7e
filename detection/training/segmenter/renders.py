"""Rendered samples: cracks and look-alikes drawn on rendered surfaces, on sound photos and on cracked ones."""

from pathlib import Path

import numpy as np

from detection.results import Pixels
from detection.synthetic import Look, alligator_net, block_net, draw_cracks, random_sample, uneven
from detection.synthetic.noise import log_uniform
from detection.training.segmenter.labels import Drawing, Label, label
from detection.training.segmenter.sources import read_sample

_SIDE_PX = 384
_NET_SHARE = 0.08
_EXACT = Drawing(Label.SOUND)


def render_sample(seed: tuple[int, int], photo: Path | None = None, drawing: Drawing = _EXACT) -> Pixels:
    """Draw on a part of `photo`, whose own cracks keep their labels, or on a rendered surface."""
    rng = np.random.default_rng(seed)
    under = None if photo is None else _cut(rng, read_sample(photo, drawing))
    cracked = under is not None and bool((under[..., 3] >= Label.CRACK).any())
    netted = not cracked and rng.random() < _NET_SHARE
    image, mask = random_sample(
        rng,
        _SIDE_PX,
        background=None if under is None else np.ascontiguousarray(under[..., :3]),
        cracks=not netted and rng.random() < (0.4 if cracked else 0.7),
        lookalikes=0.3 if netted else 0.7 if cracked else 1.0,
        camera=under is None,
    )
    labels = label((_draw_net(rng, image) if netted else mask) > 0, _EXACT)
    return np.dstack([image, labels if under is None else np.maximum(under[..., 3], labels)])


def _draw_net(rng: np.random.Generator, image: Pixels) -> Pixels:
    """A net that is finer or cleaner than any in the labelled photos, as cracking looks from far away."""
    piece_px = log_uniform(rng, 14, 170)
    reach = np.minimum(piece_px * rng.uniform(2, 6, 2), 0.6 * _SIDE_PX)
    (left, top), (right, bottom) = _SIDE_PX / 2 - reach, _SIDE_PX / 2 + reach
    net = block_net if piece_px > 70 and rng.random() < 0.6 else alligator_net
    width_px, variation = log_uniform(rng, 0.9, min(5, 1 + piece_px / 22)), rng.choice([0, 0.3])
    ways = net(rng, (left, top, right, bottom), piece_px, leg_px=min(piece_px / 4, rng.uniform(4, 14)))
    lines = [uneven(rng, way, width_px, variation=variation) for way in ways]
    return draw_cracks(image, lines, Look(darkness=rng.uniform(0.55, 0.9), fading=rng.choice([0, 0.4])))


def _cut(rng: np.random.Generator, sample: Pixels) -> Pixels:
    """A square from anywhere in the sample, turned by quarters, and mirrored out if the sample is too small."""
    sample = np.rot90(sample, int(rng.integers(4)))
    top, left = (rng.integers(max(1, side - _SIDE_PX)) for side in sample.shape[:2])
    part = sample[top : top + _SIDE_PX, left : left + _SIDE_PX]
    return np.pad(part, [(0, _SIDE_PX - part.shape[0]), (0, _SIDE_PX - part.shape[1]), (0, 0)], "reflect")
