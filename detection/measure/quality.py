"""Whether a photo is good enough for "no cracks" to mean something.

Smooth concrete has little detail and is still in focus, so blur is not judged by the amount of detail. It is judged
by how soft the detail is, patch by patch, and a photo passes if some of it is sharp: the background need not be.
"""

import numpy as np

from detection.measure.lines import Values
from detection.results import Pixels, Quality

MIN_SIDE_PX = 32
DARK_BELOW = 40  # grey level of three quarters of a dark photo
BURNT_FROM = 250  # grey level of half of an overexposed one

PATCH_PX = 48
PATCHES_PER_SIDE = 12
SHARP_SHARE = 0.08  # of the patches
SHARP_FROM = 0.075  # fine detail over coarse, in the worst direction
SHAKEN_BELOW = 0.32  # fine detail in the worst direction over that in the best
SOFT_EDGES_BELOW = 0.21  # a step edge scores 0.33, and an endless blur 0.06
NOISE_LEVELS = 2.8  # grain fainter than this many grey levels may be the sensor's


def judge(grey: Pixels) -> Quality:
    if min(grey.shape) < MIN_SIDE_PX:
        return Quality.TOO_SMALL
    patches = _patches(grey)
    median, upper_quartile = np.quantile(patches[:, ::4, ::4], [0.5, 0.75])
    if upper_quartile < DARK_BELOW:
        return Quality.DARK
    if median >= BURNT_FROM:
        return Quality.OVEREXPOSED
    return Quality.BLURRED if _is_blurred(patches) else Quality.OK


def _is_blurred(patches: Values) -> bool:
    fine, middle, coarse = (_bending(patches, lag_px) for lag_px in (2, 4, 8))

    def at_best(per_patch: Values) -> float:
        return float(np.quantile(per_patch, 1 - SHARP_SHARE))

    sharpness = at_best((fine / (coarse + 4)).min(axis=1))  # the 4 keeps mere rounding from passing for detail
    is_faint = at_best(fine.min(axis=1)) < NOISE_LEVELS**2  # brushed or grooved concrete is one-sided, but not faint
    is_shaken = sharpness < 4 * SHARP_FROM and at_best(fine.min(axis=1) / (fine.max(axis=1) + 0.01)) < SHAKEN_BELOW
    # The sensor adds its noise after the lens has blurred. It is the same at every lag, so differences are free of it.
    at_2, at_4, at_8 = (float(bending[:, :2].sum()) for bending in (fine, middle, coarse))
    has_soft_edges = at_8 > 1.3 * at_2 and at_4 - at_2 < SOFT_EDGES_BELOW * (at_8 - at_2)
    return sharpness < SHARP_FROM or (is_faint and (is_shaken or has_soft_edges))


def _patches(grey: Pixels) -> Values:
    side = min(PATCH_PX, *grey.shape)
    tops, lefts = (np.linspace(0, size - side, min(size // side, PATCHES_PER_SIDE)).astype(int) for size in grey.shape)
    return np.array([grey[top : top + side, left : left + side] for top in tops for left in lefts], np.float32)


def _bending(patches: Values, lag_px: int) -> Values:
    """(patches, 4 directions): the mean squared second difference, scaled so that white noise gives its variance."""
    side = patches.shape[1]

    def shifted(rows: int, columns: int) -> Values:
        return patches[:, 8 + rows : side - 8 + rows, 8 + columns : side - 8 + columns]

    slant = round(lag_px * 0.75)
    steps = ((0, lag_px), (lag_px, 0), (slant, slant), (slant, -slant))
    bends = (shifted(rows, columns) + shifted(-rows, -columns) - 2 * shifted(0, 0) for rows, columns in steps)
    return np.column_stack([np.einsum("pij,pij->p", bend, bend) for bend in bends]) / (6 * (side - 16) ** 2)
