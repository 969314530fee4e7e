"""Whether a crack is wider than it was."""

from collections.abc import Sequence

import cv2
import numpy as np

from detection.growth.courses import Course
from detection.growth.evidence import ACROSS, Evidence
from detection.growth.pairing import Counterpart
from detection.measure.lines import Values

_FEWEST_STATIONS = 30
_BROADER = 1.05
_DARKER = 1.25
_OVERBAND = 3  # times the crack's width
_NEAR = np.abs(ACROSS) <= 12

Followed = tuple[Course, Counterpart, Evidence]


def is_overbanded(later: Sequence[Followed]) -> bool:
    """Whether these cracks look sealed. Sealant also covers hairlines that the earlier photo could not show."""
    ratios = [course.widths_px[old.trace >= 0] / old.widths_px[old.trace >= 0].clip(0.5) for course, old, _ in later]
    shared = np.concatenate([[], *ratios])
    return len(shared) > 0 and bool(np.median(shared) >= _OVERBAND)


def widened_px(later: Sequence[Followed]) -> float:
    """The rise in mean width where both visits traced it, if beyond their errors and borne out by the pixels.

    The valley must be both broader and darker: blur only broadens it, and a harder light only darkens it.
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
