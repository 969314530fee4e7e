"""Other views of a labelled frame, so that the network learns neither a camera nor where its verges lie."""

import cv2
import numpy as np
from numpy.random import Generator

from detection.methods.road.blocks import at_working_size
from detection.results import Pixels
from detection.training.road.frames import OTHER, PAVEMENT, with_label

_PAINTS = np.array([[240, 185, 50], [255, 195, 40], [225, 200, 90], [240, 240, 235], [20, 20, 22]])
_SKIES = np.array([[120, 165, 225], [175, 205, 238], [200, 205, 214], [240, 243, 247]])


def view(frame: Pixels, rng: Generator, scenery: list[Pixels]) -> Pixels:
    """A part of the frame at the working size, in other light. Some views get sky and `scenery` beside or above."""
    frame = _cropped(frame, rng)
    if scenery and rng.random() < 0.35:
        frame = _in_landscape(frame, scenery[rng.integers(len(scenery))], rng)
    frame = at_working_size(frame)
    if rng.random() < 0.3:
        _paint(frame, rng)
    frame[..., :3] = _relit(frame[..., :3], rng)
    return frame


def _cropped(frame: Pixels, rng: Generator) -> Pixels:
    height, width = np.ceil(rng.uniform(0.55, 1.1, 2).clip(max=1) * frame.shape[:2]).astype(int)
    top = round(rng.random() ** 3 * (frame.shape[0] - height))  # verges are mostly far off
    left = round(rng.beta(0.4, 0.4) * (frame.shape[1] - width))
    return frame[top : top + height, left : left + width][:, :: rng.choice([-1, 1])].copy()


def _in_landscape(frame: Pixels, scenery: Pixels, rng: Generator) -> Pixels:
    horizon = round(len(frame) * rng.uniform(0.1, 1))
    height, width = horizon + len(frame), frame.shape[1]
    whole = np.asarray(cv2.resize(_cropped(scenery, rng), (width, height)), np.uint8)
    y, x = np.ogrid[: len(frame), :width]
    apex, spread = rng.uniform(0.2, 0.8) * width, rng.uniform(0.7, 4) * width / len(frame) / 2
    np.copyto(whole[horizon:], frame, where=(np.abs(x - apex) < 0.1 * width + spread * y)[..., None])
    if sky_px := round(horizon * rng.choice([0, rng.uniform(0.4, 1)])):
        tints = _SKIES[rng.integers(len(_SKIES), size=2)]
        cloud = rng.random((rng.integers(1, 6), rng.integers(1, 8), 1))
        colours = (tints[0] + cloud * (tints[1] - tints[0])).astype(np.uint8)
        whole[:sky_px] = with_label(np.asarray(cv2.resize(colours, (width, sky_px)), np.uint8), OTHER)
    return whole


def _paint(frame: Pixels, rng: Generator) -> None:
    """A marking or a black seal, on the pavement only."""
    stripe = np.zeros(frame.shape[:2], np.uint8)
    ends = rng.uniform(0, 1, (3, 2)) * stripe.shape[::-1]
    cv2.polylines(stripe, [ends.astype(np.int32)], False, 1, int(rng.integers(8, 60)))
    painted = (stripe > 0) & (frame[..., 3] == PAVEMENT)
    cover = rng.uniform(0.6, 0.95)
    frame[painted, :3] = cover * _PAINTS[rng.integers(len(_PAINTS))] + (1 - cover) * frame[painted, :3]


def _relit(image: Pixels, rng: Generator) -> Pixels:
    saturation = rng.uniform(0.7, 1.3)
    mix = (saturation * np.eye(3) + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.025, (3, 1)) + rng.normal(0, 0.15))
    lit = cv2.transform(np.ascontiguousarray(image), mix)
    if rng.random() < 0.5:
        size = image.shape[1::-1]
        leaves = sum(cv2.resize(rng.normal(0, 1 / n**0.6, (2 * n, n)).astype(np.float32), size) for n in (3, 10, 35))
        shade = np.clip((leaves - rng.uniform(-0.15, 0.45)) * rng.uniform(3, 15), 0, 1)
        blue = rng.uniform(0, 0.35)  # shade is lit by the sky
        shaded = cv2.transform(lit, np.diag([1 - blue, 1, 1 + 1.3 * blue]) * rng.uniform(0.15, 0.55))
        lit = cv2.blendLinear(shaded, lit, shade, 1 - shade)
    return np.asarray(lit, np.uint8)
