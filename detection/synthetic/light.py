"""Shadows, and what a camera does to a scene."""

import cv2
import numpy as np
from numpy.random import Generator

from detection.results import Pixels
from detection.synthetic.layers import Colour, grey, shade
from detection.synthetic.noise import Field, Shape, clouds, ramp, white

SHADE_COLOUR = (1, 0.93, 0.8)  # shade is lit by the sky alone, so it loses less blue than red


def draw_shadow(image: Pixels, amount: Field, darkness: float) -> None:
    shade(image, amount, [1 - darkness * loss for loss in SHADE_COLOUR])


def foliage(rng: Generator, shape: Shape, leaf_px: float, cover: Field | float, *, softness: float = 0.6) -> Field:
    """The dappled shadow of a tree. `cover` is about -2 in the open and 2 under the crown."""
    return ramp(clouds(rng, shape, 6 * leaf_px, leaf_px, falloff=0.95) + cover, -softness, softness)


def expose(rng: Generator, image: Pixels, balance: Colour, *, uneven: float, vignette: float = 0) -> None:
    """Apply exposure and white balance, with light that varies across the frame by a share `uneven`."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 32, dtype=np.float32)] * 2)
    light = uneven * clouds(rng, (32, 32), 16, 8, falloff=0.4) - vignette * ((x**2 + y**2) / 2 - 0.3)
    shade(image, cv2.resize(light, (image.shape[1], image.shape[0])), grey(2))
    image[:] = cv2.transform(image, np.diag(balance))


def photograph(rng: Generator, image: Pixels, *, blur_px: float, noise: float, sharpen: float = 0) -> Pixels:
    """The image through a lens of deviation `blur_px`, with `noise` in grey levels, then sharpened as cameras do."""
    result = cv2.GaussianBlur(image, (0, 0), blur_px)
    grain = cv2.convertScaleAbs(white(rng, image.shape), alpha=noise, beta=128)
    result = cv2.addWeighted(result, 1, cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB), 1, -128)
    if sharpen:
        result = cv2.addWeighted(result, 1 + sharpen, cv2.GaussianBlur(result, (5, 5), 0), -sharpen, 0)
    return np.asarray(result)
