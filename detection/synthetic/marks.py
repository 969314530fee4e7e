"""What gets painted, rubbed, spilt or washed onto a surface."""

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.layers import Colour, coat, grey, shade
from detection.synthetic.noise import Field, Shape, across, clouds, ramp

WHITE_PAINT = (228, 226, 220)
YELLOW_PAINT = (212, 178, 96)


def band(shape: Shape, angle_deg: float, offset_px: float, width_px: float) -> Field:
    """How far each pixel lies inside a straight band; negative outside it."""
    return float(width_px / 2) - np.abs(across(shape, angle_deg) - float(offset_px))


def draw_paint(
    rng: Generator, image: Pixels, depth_px: Field, colour: Colour, *, wear: float, grain_px: float, angle_deg: float
) -> None:
    """Paint where `depth_px` is positive. It wears first at its edges and off the tops of the stones."""
    grain = clouds(rng, image.shape, 3 * grain_px, grain_px / 2, falloff=0.95)
    patches = clouds(rng, image.shape, 30 * grain_px, 3 * grain_px, falloff=0.85, stretch=3, angle_deg=angle_deg)
    edge = ramp(depth_px + (0.12 + 0.4 * wear) * grain_px * (grain + 0.6 * patches), -0.7, 0.7)
    worn = 0.8 * grain + 0.7 * patches + ramp(depth_px, 4 * grain_px, 0)
    alpha = edge * ramp(worn, 3.3 - 3 * wear, 1.9 - 3 * wear) * (0.84 - 0.06 * (patches + 0.6 * grain).clip(-2.5, 4))
    coat(image, alpha, colour, texture=0.45)


def draw_rubber(
    rng: Generator, image: Pixels, angle_deg: float, tyre_px: float, *, count: int, darkness: float = 0.5
) -> None:
    """Tyre marks: ribbed dark bands that fade in and out along the traffic."""
    reach = int(np.hypot(*image.shape[:2]) / 2) + 2
    position, along = np.arange(-reach, reach, dtype=np.float32), np.linspace(-1, 1, 48, dtype=np.float32)
    marks = np.zeros((len(along), len(position)), dtype=np.float32)
    for _ in range(count):
        width = tyre_px * rng.uniform(0.5, 1.2)
        lateral = (position - rng.normal(0, 0.4) * reach + along[:, None] * rng.normal(0, 0.02) * reach) / width
        ribs = ramp(np.abs(np.sin(lateral * np.pi * int(rng.integers(3, 7)))), -0.1, 0.4)
        fade = np.exp(-(((along - rng.uniform(-1, 1)) / rng.uniform(0.3, 1.3)) ** 2)) * rng.uniform(0.2, 0.8)
        marks += ramp(np.abs(lateral), 0.52, 0.4) * ribs * fade[:, None]
    columns, rows = across(image.shape, angle_deg) + reach, across(image.shape, angle_deg + 90) * (23.5 / reach) + 23.5
    amount = cv2.remap(1 - np.exp(-1.3 * marks), columns, rows, cv2.INTER_LINEAR)
    streaks = clouds(rng, image.shape, tyre_px / 5, tyre_px / 80, falloff=0.9, stretch=50, angle_deg=angle_deg)
    streaks += clouds(rng, image.shape, tyre_px / 2, tyre_px / 120, falloff=1.05, stretch=2, angle_deg=angle_deg)
    shade(image, amount * ramp(streaks, -4.5, 2.5) * 1.45, grey(1 - darkness))


def draw_stains(
    rng: Generator, image: Pixels, size_px: float, gain: Colour, *, rarity: Field | float, edge: float
) -> None:
    """Blots of oil, damp or lichen. Both `rarity` and the softness of the `edge` are in deviations of the noise."""
    blots = clouds(rng, image.shape, size_px, max(1.5, size_px / 100), falloff=0.7)
    shade(image, ramp(blots - rarity, 0, edge), gain)


def draw_streaks(rng: Generator, image: Pixels, angle_deg: float, width_px: float, gain: Colour) -> None:
    """The runs that rain, rust or lime leave down a wall."""
    runs = clouds(rng, image.shape, 3 * width_px, width_px / 6, falloff=0.75, stretch=22, angle_deg=angle_deg)
    runs += 0.6 * clouds(rng, image.shape, 6 * width_px, 2, falloff=0.92)
    shade(image, ramp(runs, 0.1, 2.2), gain)
