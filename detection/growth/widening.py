"""Whether a crack is wider than it was."""

from collections.abc import Sequence

import cv2
import numpy as np

from detection.growth.courses import Course
from detection.growth.evidence import ACROSS, Evidence
from detection.growth.pairing import Counterpart
from detection.measure.lines import Values

_FEWEST_STATIONS = 30
_BROADER = 1.2
_DARKER = 1.2
_NEAR = np.abs(ACROSS) <= 12


def widened_px(later: Sequence[tuple[Course, Counterpart, Evidence]]) -> float:
    """The rise in mean width where both visits traced it, if beyond their errors and borne out by the pixels.

    Blur broadens a valley but adds no darkness, and a harder light darkens it but does not broaden it. So it takes both.
    """
    rows = []
    for course, earlier, evidence in later:
        doubt_px = np.hypot(earlier.uncertainty_px, course.trace.width_uncertainty_px)
        values = [course.widths_px - earlier.widths_px, doubt_px, *_valley(evidence.own), *_valley(evidence.other)]
        rows.append(np.column_stack(values)[(earlier.trace >= 0) & evidence.is_clear])
    shared = np.vstack(rows)
    if len(shared) < _FEWEST_STATIONS:
        return 0
    rise_px, doubt_px, darkness, depth, earlier_darkness, earlier_depth = shared.mean(axis=0)
    is_broader = darkness * earlier_depth > _BROADER * earlier_darkness * depth
    return float(rise_px) if rise_px > doubt_px and is_broader and darkness > _DARKER * earlier_darkness else 0


def _valley(strip: Values) -> tuple[Values, Values]:
    """Per station, the darkness summed across the crack, and its depth."""
    light = np.exp(cv2.blur(strip, (1, 5))[:, _NEAR])
    dark = 1 - light[:, 5:-5] / np.c_[light[:, :5], light[:, -5:]].mean(axis=1, keepdims=True)
    return dark.sum(axis=1), dark.max(axis=1)
