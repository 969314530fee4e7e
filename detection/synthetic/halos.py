"""The stains that water leaves beside cracks and joints."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.layers import Colour, shade
from detection.synthetic.lines import Line
from detection.synthetic.noise import Field, Shape, clouds, ramp


@dataclass(frozen=True)
class Halo:
    reach_px: float
    gain: Colour  # below 1 is damp or dirt; above 1 is dust or efflorescence
    leached: bool = False  # a crust with a sharp edge, from which streaks run down the photo


def draw_halo(rng: Generator, image: Pixels, lines: Sequence[Line], halo: Halo, *, strength: float = 1) -> None:
    """Stain the surface beside lines, most beside the widest."""
    height, width = image.shape[:2]
    shrink = max(1.0, halo.reach_px / 3)
    reach = halo.reach_px / shrink
    small = (int(height / shrink) + 1, int(width / shrink) + 1)
    near = _nearness(lines, image.shape, small, reach)
    near *= 1.6 * ramp(clouds(rng, small, 10 * reach, 1, falloff=0.8), -1.4, 1.2)
    grain = clouds(rng, image.shape, halo.reach_px, 1.5, falloff=0.9)
    amount: Field = cv2.resize(near, (width, height))
    amount *= 1.4 * ramp(grain, -2.2, 1.2)
    if halo.leached:
        runs: Field = cv2.resize(_run_down(near, 14 * reach), (width, height))
        runs *= ramp(clouds(rng, image.shape, halo.reach_px, halo.reach_px / 6, stretch=25) + 0.4 * grain, 0.2, 1.3)
        amount = 0.25 * amount + 0.55 * ramp(amount, 0.42, 0.56) + 2.4 * runs.clip(0, 0.3)
    shade(image, amount * strength, halo.gain)


def _nearness(lines: Sequence[Line], shape: Shape, small: Shape, reach: float) -> Field:
    """The lines, thickened and blurred on a reduced grid; `reach` is in that grid's pixels."""
    canvas = np.zeros(small, dtype=np.uint8)
    scale = np.array([small[1] / shape[1], small[0] / shape[0]])
    widths = np.array([line.widths_px.mean() for line in lines])
    for index in widths.argsort():
        share = float(widths[index] / widths.max())
        points = np.rint(((lines[index].points + 0.5) * scale - 0.5) * 16).astype(np.int32)
        thickness = max(1, round(widths[index] * scale[0] + reach * share))
        cv2.polylines(canvas, [points], False, 255 * share, thickness, shift=4)
    return cv2.GaussianBlur(canvas.astype(np.float32) / 255, (0, 0), 0.55 * reach)


def _run_down(field: Field, length: float) -> Field:
    """Smear a field downwards, fading to nothing over `length` rows."""
    weights = np.linspace(0, 1, round(length) + 2, dtype=np.float32)[:, None]
    anchor = (0, len(weights) - 1)
    return cv2.filter2D(field, -1, weights / weights.sum(), anchor=anchor, borderType=cv2.BORDER_CONSTANT)
