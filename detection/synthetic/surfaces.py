"""Sound asphalt and concrete, with features sized in millimetres."""

from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.aggregate import stones
from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.layers import Colour, coat, grey, shade
from detection.synthetic.lines import Line
from detection.synthetic.noise import Shape, clouds, ramp, random_point, white

Material = Literal["plain", "concrete", "asphalt"]
LARGEST_TILE_PX = 2048


def surface(material: Material, height_px: int, width_px: int, *, mm_per_px: float = 1, seed: int = 0) -> Pixels:
    """An evenly lit RGB surface of any size; `plain` is grey 170 with faint noise. Large ones repeat, mirrored."""
    rng = np.random.default_rng(seed)
    shape = (min(height_px, LARGEST_TILE_PX), min(width_px, LARGEST_TILE_PX))
    if material == "plain":
        tile = np.rint(170 + 1.5 * white(rng, shape)).astype(np.uint8)[..., None].repeat(3, axis=2)
    elif material == "concrete":
        tile = concrete(rng, shape, mm_per_px)
    elif material == "asphalt":
        tile = asphalt(rng, shape, mm_per_px)
    else:
        raise ValueError(f"There is no material called {material!r}")
    return np.asarray(cv2.copyMakeBorder(tile, 0, height_px - shape[0], 0, width_px - shape[1], cv2.BORDER_REFLECT))


def asphalt(
    rng: Generator, shape: Shape, mm_per_px: float, *, colour: Colour = (122, 121, 120), wear: float = 1
) -> Pixels:
    """`wear` is how far the stones stand out of the binder: 0.4 when new, 2 when ravelled."""
    stone_px = rng.uniform(10, 14) / mm_per_px
    tone, relief = rng.uniform(15, 23) * wear, rng.uniform(7, 15) * wear
    coarse = stones(rng, shape, stone_px, tone=tone, tint=rng.uniform(1.5, 3.5) * wear, relief=relief, voids=12 * wear)
    fine = stones(rng, shape, max(2.2, stone_px / 2.7), tone=11, tint=1, relief=9, voids=6)
    bared = 0.72 + 0.17 * clouds(rng, shape, 500 / mm_per_px, 25 / mm_per_px, falloff=0.85)
    coat(coarse, (1 - bared).clip(0, 1), grey(124), texture=0)
    image = _coloured(coarse, fine, colour)
    shade(image, clouds(rng, shape, 900 / mm_per_px, 9 / mm_per_px, falloff=0.88), (1.052, 1.05, 1.047))
    return image


def concrete(
    rng: Generator, shape: Shape, mm_per_px: float, *, colour: Colour = (170, 168, 161), wear: float = 1
) -> Pixels:
    """`wear` is how far the skin of cement has gone: 0.4 when smooth from the form, 3 when the stones show."""
    sand = stones(rng, shape, max(2.5, 0.9 / mm_per_px), tone=3.4 * wear, tint=0.7, relief=2.6 * wear, voids=2.2 * wear)
    bared = 0.33 * wear**3
    gravel = stones(rng, shape, max(4, 7 / mm_per_px), tone=bared, tint=0.2 * bared, relief=bared, voids=bared)
    image = _coloured(sand, gravel, colour)
    shade(image, clouds(rng, shape, 260 / mm_per_px, 1, falloff=0.84), grey(1.045))
    shade(image, clouds(rng, shape, 400 / mm_per_px, 20 / mm_per_px), (1.018, 1.015, 1.008))
    bumps = clouds(rng, (shape[0] + 1, shape[1] + 1), 5 / mm_per_px, 1, falloff=0.55)
    slopes = bumps[1:, 1:] - bumps[:-1, :-1]
    rough = ramp(clouds(rng, shape, 90 / mm_per_px, 6 / mm_per_px), -1.2, 2)
    shade(image, slopes * rough / slopes.std(), grey(1 + 0.04 * wear**0.5))
    blotches = clouds(rng, shape, 40 / mm_per_px, max(1.5, 1 / mm_per_px), falloff=0.74)
    shade(image, ramp(blotches, 1.3, 2.1), grey(rng.choice([0.87, 0.92, 1.08])))
    return image


def _coloured(first: Pixels, second: Pixels, colour: Colour) -> Pixels:
    return np.asarray(cv2.transform(cv2.addWeighted(first, 1, second, 1, -128), np.diag(colour) / 128))


def draw_pits(rng: Generator, image: Pixels, count: int, size_px: float, *, sun_deg: float) -> None:
    """Bug holes and lost stones: most are about `size_px` across, and a few are four times that."""
    pits = []
    for size in size_px * np.minimum(0.5 + 0.5 * rng.pareto(2.2, count), 4):
        points = random_point(rng, image.shape) + rng.normal(0, 0.22 * size, (3, 2))
        pits.append(Line(points, size * rng.uniform(0.5, 1, 3)))
    look = Look(darkness=0.68, fading=0.7, ragged=0.9, lit_floor=0.9, rim=0.25, depth=0.4, sun_deg=sun_deg)
    draw_cracks(image, pits, look, seed=int(rng.integers(2**31)))
