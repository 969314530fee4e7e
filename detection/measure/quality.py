"""Whether a photo is good enough for "no cracks" to mean something."""

import numpy as np

from detection.results import Pixels, Quality

MIN_SIDE_PX = 32


def judge(grey: Pixels) -> Quality:
    if min(grey.shape) < MIN_SIDE_PX:
        return Quality.TOO_SMALL
    sample = grey[::4, ::4]
    if np.quantile(sample, 0.75) < 30:
        return Quality.DARK
    if np.median(sample) >= 250:
        return Quality.OVEREXPOSED
    return Quality.OK
