"""What the networks see of each pixel. A list of planes holds one feature in each."""

import cv2
import numpy as np

from detection.methods.ga_nn.filters import (
    Plane,
    along_lines,
    along_paths,
    blurred,
    curvature,
    halved,
    length,
    resized,
    slope,
)
from detection.results import Pixels

_GREY = np.array([[0.30, 0.59, 0.11]])
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)  # the offset keeps noise in deep shade from looking like contrast
_LEAST_TEXTURE = 0.012
_EQUALISED_PX = 64


def neighbourhood(image: Pixels) -> list[Plane]:
    """The paper's nine: each pixel's 3x3 neighbourhood in the equalised and smoothed grey."""
    height, width = image.shape[:2]
    grid = (max(1, width // _EQUALISED_PX), max(1, height // _EQUALISED_PX))
    equalised = cv2.createCLAHE(2.0, grid).apply(cv2.transform(image, _GREY))
    framed = np.pad(blurred(equalised.astype(np.float32) / 255, 1.6), 1, "edge")
    return [framed[row : row + height, column : column + width] for row in range(3) for column in range(3)]


def ridges(image: Pixels) -> list[Plane]:
    """Features of each 2x2 cell. They are taken from the logarithm of the grey, to which a shadow only adds.

    Contrasts are in units of the surrounding texture, so that one network serves plaster and coarse asphalt.
    """
    fine = np.asarray(cv2.LUT(cv2.transform(image, _GREY), _LOG), np.float32)
    grey = halved(fine)
    around = blurred(grey, 4)
    texture = blurred(np.abs(grey - blurred(grey, 1.5)), 12) + _LEAST_TEXTURE
    gain = 1 / texture
    dark = (around - grey) * gain
    mean, upright, slanted = curvature(blurred(fine, 0.9))
    hairline = halved(np.maximum(mean + length(upright, slanted), 0)) * gain
    grain = halved(np.abs(mean)) * gain
    planes = [np.log(texture), around, _eased(dark), _eased(hairline), blurred(grain, 1.5), blurred(grain, 12)]
    wider = blurred(grey, 20)
    planes += [_eased((wider - around) * gain), wider - blurred(grey, 1.5)]
    planes += _straightness(blurred(grey, 0.6), None, (2, 8))

    level = blurred(grey, 0.7)
    for _ in range(4):
        mean, upright, slanted = curvature(level)
        line = length(blurred(upright, 1.2), blurred(slanted, 1.2))
        planes += [_eased(resized(plane, grey.shape) * gain) for plane in (2 * mean, 4 * line, slope(level))]
        level = blurred(halved(level), 0.8)

    red, green, blue = cv2.split(cv2.LUT(cv2.resize(image, grey.shape[::-1]), _LOG))
    warmth = blurred(np.asarray(red + green - 2 * blue, np.float32), 0.8)
    warmth = (warmth - blurred(warmth, 6)) * gain
    planes += [_eased(warmth), _eased(blurred(np.abs(warmth), 8))]

    thin = blurred(grey, 2) - grey
    return (
        planes
        + along_lines(thin * gain, (np.maximum, np.minimum))
        + along_paths(dark, 6)
        + along_paths(4 * hairline, 12)
    )


def context(logits: Plane) -> list[Plane]:
    """What the pass before found around each cell: whether a line runs through it, how far, and how straight."""
    chance = 1 / (1 + np.exp(-logits))
    firm = np.sqrt(chance)
    planes = [logits, blurred(firm, 1), blurred(firm, 2.5), np.sqrt(blurred(chance, 8)), np.sqrt(blurred(chance, 24))]
    planes += along_lines(firm) + along_paths(logits / 2 + 1, 8)[:2]

    coarse = halved(cv2.dilate(firm, np.ones((2, 2), np.uint8)))
    planes += [resized(plane, logits.shape) for plane in along_paths(coarse, 16) + along_lines(coarse)[1:]]
    return planes + _straightness(blurred(chance, 0.8), chance, (3, 10))


def _straightness(plane: Plane, weights: Plane | None, sigmas: tuple[float, ...]) -> list[Plane]:
    """How far the ridges nearby agree in direction. Those of a joint add up; those of a crack partly cancel."""
    _, upright, slanted = curvature(plane)
    strength = length(upright, slanted)
    parts = [halved(part * (strength if weights is None else weights)) for part in (upright, slanted, strength)]
    planes = []
    for sigma in sigmas:
        x, y, total = (blurred(part, sigma) for part in parts)
        agreement = length(x, y) / (total + 1e-7)
        planes.append(resized(np.sqrt(np.abs(1.01 - agreement)), plane.shape))
    return planes


def _eased(plane: Plane) -> Plane:
    """Large values are drawn in, so that a black crack does not swamp the scale of a faint one."""
    return plane / (1 + 0.2 * np.abs(plane))


FEATURES = {"neighbourhood": neighbourhood, "ridges": ridges}
