"""Whether a crack is wider than it was."""

from collections.abc import Sequence

import numpy as np

from detection.growth.courses import Course
from detection.growth.evidence import Evidence
from detection.growth.pairing import Counterpart

_FEWEST_STATIONS = 30
_DARKER = 1.25


def widened_px(later: Sequence[tuple[Course, Counterpart, Evidence]]) -> float:
    """The rise in mean width where both visits traced it, if beyond their errors and borne out by the pixels.

    Blur spreads a crack but adds no darkness, so the darkness summed across it must have risen too.
    """
    rows = []
    for course, earlier, evidence in later:
        doubt_px = np.hypot(earlier.uncertainty_px, course.trace.width_uncertainty_px)
        darkness = _darkness(evidence.own) * np.maximum(evidence.contrast, 1), _darkness(evidence.other)
        values = np.column_stack([course.widths_px - earlier.widths_px, doubt_px, *darkness])
        rows.append(values[(earlier.trace >= 0) & evidence.is_there & (evidence.contrast > 0)])
    shared = np.vstack(rows)
    if len(shared) < _FEWEST_STATIONS:
        return 0
    rise_px, doubt_px, now, then = shared.mean(axis=0)
    return float(rise_px) if rise_px > doubt_px and now > _DARKER * then else 0


def _darkness(strip: np.ndarray) -> np.ndarray:
    middle = strip.shape[1] // 2
    near = strip[:, middle - 14 : middle + 15]
    return (np.c_[near[:, :7], near[:, -7:]].mean(axis=1, keepdims=True) - near[:, 7:-7]).sum(axis=1)
