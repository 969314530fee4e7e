"""The two ways in which a field changes an RGB image, both in place."""

from collections.abc import Sequence

import cv2
import numpy as np

from detection.results import Pixels
from detection.synthetic.noise import Field

Colour = Sequence[float]  # red, green, blue


def grey(level: float) -> Colour:
    return (level, level, level)


def mean_colour(image: Pixels) -> Field:
    step = max(1, min(image.shape[:2]) // 24)
    return image[::step, ::step].mean(axis=(0, 1))


def shade(image: Pixels, amount: Field, gain: Colour) -> None:
    """Multiply by `gain` where `amount` is 1 and by 1 where it is 0, keeping the texture."""
    amount = amount.astype(np.float32, copy=False)
    planes = {level: amount * float(level - 1) + 1 for level in set(gain)}
    image[:] = cv2.multiply(image, cv2.merge([planes[level] for level in gain]), dtype=cv2.CV_8U)


def coat(image: Pixels, alpha: Field, colour: Colour, *, texture: float = 0.3) -> None:
    """Cover with `colour` where `alpha` is 1, letting a share of the texture show through."""
    matrix = np.column_stack([np.eye(3) * texture, np.asarray(colour) - texture * mean_colour(image)])
    alpha = alpha.astype(np.float32, copy=False)
    image[:] = cv2.blendLinear(cv2.transform(image, matrix), image, alpha, 1 - alpha)
