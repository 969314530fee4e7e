"""What `bp-region` knows of a box: the paper's seven features, and then the dark lines in it at four sizes.

The paper does not say which filter it uses, or what the moments are moments of. We take a median filter, and weigh
each pixel by how far it lies below the box's mean grey.
"""

import math

import cv2
import numpy as np

from detection.methods.perceptron import Floats
from detection.methods.valleys import LOG_GREY, pyramid, salience
from detection.results import Pixels

PAPER_FEATURES = 7
LEVELS = 4
LINE_FEATURES = 11
FEATURES = PAPER_FEATURES + 6 + LEVELS * LINE_FEATURES
LARGEST_PX2 = 448 * 448  # a larger box is shrunk to this, to be scored in time
LINE_SALIENCE = 1.1


def box_features(box: Pixels) -> Floats:
    """(FEATURES,) for an (h, w) grey box."""
    shrink = math.sqrt(LARGEST_PX2 / box.size)
    if shrink < 1:
        size = [math.ceil(side * shrink) for side in box.shape[::-1]]
        box = np.asarray(cv2.resize(box, size, interpolation=cv2.INTER_AREA), np.uint8)
    sides = np.log(np.clip(sorted(box.shape), 8, 1024))
    return np.concatenate([_paper_features(box), sides, _tones(box), *map(_line_features, pyramid(box, LEVELS))])


def _paper_features(box: Pixels) -> list[float]:
    """The normalised moment of inertia, the first four invariant moments, mean and variance, mostly as logarithms."""
    filtered = cv2.medianBlur(box, 3)
    mean, spread = (value.item() for value in cv2.meanStdDev(filtered))
    moments = cv2.moments(np.maximum(np.float32(mean) - filtered, 0) + np.float32(1e-3))
    inertia = math.sqrt(abs(moments["mu20"] + moments["mu02"])) / moments["m00"]
    return [*np.log(np.abs([inertia, *cv2.HuMoments(moments)[:4, 0]]) + 1e-12), mean, math.log(spread**2 + 1)]


def _tones(box: Pixels) -> Floats:
    """How far the darkest and the brightest pixels lie from the median. A crack that fills a small box is no line."""
    below = np.cumsum(cv2.calcHist([box], [0], None, [256], [0, 256]))
    *tones, median = LOG_GREY[np.searchsorted(below, np.multiply([0.005, 0.1, 0.9, 0.995, 0.5], below[-1]))]
    return np.log(np.abs(tones - median) + 0.01)


def _line_features(box: Pixels) -> Floats:
    """How much dark line there is; and the strongest line's length, shape and darkness, and whether it is an edge."""
    strength = salience(box)
    peak = strength.max()
    is_line = strength >= min(LINE_SALIENCE, 0.7 * peak)
    labels = cv2.connectedComponents(is_line.view(np.uint8))[1]
    pixels = np.flatnonzero(is_line)
    owner, strengths = labels.take(pixels), strength.take(pixels)
    masses = np.bincount(owner, strengths * strengths + 1e-3)
    strongest = owner == masses.argmax()
    pixels = pixels[strongest]
    points = np.array(np.divmod(pixels, box.shape[1]), np.float64)
    points -= points.mean(axis=1, keepdims=True)
    breadth, length = np.sqrt(np.linalg.eigvalsh(points @ points.T / len(pixels)) + 0.1)

    grey = cv2.LUT(box, LOG_GREY)
    around = cv2.blur(grey, (11, 11))
    darkness = np.mean(around.take(pixels) - grey.take(pixels))
    slope = np.hypot(*(cv2.Sobel(around, -1, *order, ksize=1).take(pixels) for order in ((1, 0), (0, 1)))).mean()
    grain = cv2.norm(grey, around, cv2.NORM_L1) / box.size
    sizes = [
        peak,
        masses.sum() / box.size,
        masses.max(),
        strengths[strongest].mean(),
        length,
        breadth,
        len(pixels) / length,
    ]
    return np.array(
        [
            *np.log(np.add(sizes, 0.05)),
            masses.max() / masses.sum(),
            np.arcsinh(darkness / 0.01),
            *np.log([slope + 0.002, grain + 0.002]),
        ]
    )
