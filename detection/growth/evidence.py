"""Whether a crack that is traced in one photo is in the pixels of the other, station by station.

Both photos are read as one straightened strip. The surface on each side of the crack says how well the other photo
shows the spot: a car or a puddle has another grain, and blur weakens it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.growth.alignment import shifts_px
from detection.growth.courses import Course
from detection.growth.views import View, grain, tamed
from detection.measure.lines import Flags, Values
from detection.surface import plane
from detection.surface.plane import Matrix

# Lengths are in steps of the course.
_REACH = 36
ACROSS = np.arange(-_REACH, _REACH + 1)
_WINDOW = 11
_SIDE_FROM = 7  # beyond the crack's edge, and so beyond its halo in the grain
_SIDE = 20
_SIZES = (0.8, 1.6, 3.2)
_VALLEY_WINDOW = 21

_ALIKE = 0.35  # correlation of the grain
_LEAST_CONTRAST = 0.3
_BLANK = 0.5  # of the grain on each side: with less, something smooth lies over the crack
_GONE = 0.45  # of what the other photo should show
_PLAIN = 3.5  # times the depth of the surface's own hollows
_LEAST_DEPTH = 0.03


@dataclass(frozen=True)
class Evidence:
    """Per station. Where the crack is neither there nor absent, the other photo cannot tell."""

    in_view: Flags
    is_clear: Flags  # the other photo shows the surface on both sides
    is_there: Flags
    is_absent: Flags
    own: Values  # (stations, ACROSS): log brightness, negated for a pale crack
    other: Values


def examine(course: Course, own: View, other: View, to_other: Matrix) -> Evidence:
    strip = course.points[:, None] + course.normals()[:, None] * ACROSS[:, None] * course.step_px
    mapped = plane.apply(to_other, strip + shifts_px(course, own, other, to_other)[:, None])
    middle = mapped[:, _REACH]
    in_view = own.judges(course.points) & other.judges(middle) & other.holds(middle, 2 * course.other_step_px)
    here, there = own.read(strip, course.step_px), other.read(mapped, course.other_step_px)
    framed = own.holds(strip) & other.holds(mapped)
    beyond = np.abs(ACROSS) - course.widths_px[:, None] / course.step_px / 2
    beside = framed & (beyond > _SIDE_FROM) & (beyond < _SIDE_FROM + _SIDE)
    a, b = grain(here), grain(there)

    likeness = np.minimum(*(_likeness(tamed(a), tamed(b), beside & side) for side in (ACROSS < 0, ACROSS > 0)))
    contrast = _mean(b * tamed(a), beside, 3 * _WINDOW) / (_mean(a * tamed(a), beside, 3 * _WINDOW) + 1e-9)
    has_grain = _mean(np.abs(b), framed & (beyond < _SIDE_FROM)) > _BLANK * _mean(np.abs(tamed(b)), beside)
    is_clear = in_view & has_grain & (likeness > _ALIKE) & (contrast > _LEAST_CONTRAST)
    on_crack = framed & (beyond < 1.5)
    energy = _mean(a * a, on_crack) + 1e-9
    shown = _mean(a * b, on_crack) / energy
    noise = _mean((b - contrast[:, None] * a) ** 2, beside, 3 * _WINDOW)
    would_show = is_clear & (contrast**2 * energy > noise)

    sign = -1 if _valleys(-here)[0].max(axis=0).mean() > 2 * _valleys(here)[0].max(axis=0).mean() else 1
    depths, hollows = _valleys(sign * there)
    stands_out = (depths > np.maximum(_PLAIN * hollows, _LEAST_DEPTH)).any(axis=0)
    is_there = in_view & (stands_out | (is_clear & (shown >= _GONE * contrast)))
    # Blur takes more from a hairline than from the grain.
    is_absent = would_show & ~is_there & (shown < _GONE * contrast**2)
    return Evidence(in_view, is_clear, is_there, is_absent, sign * here, sign * there)


def _mean(values: Values, within: Flags, window: int = _WINDOW) -> Values:
    sums = cv2.blur(np.column_stack([(values * within).sum(axis=1), within.sum(axis=1)]), (1, window))
    return sums[:, 0] / np.maximum(sums[:, 1], 1)


def _likeness(a: Values, b: Values, within: Flags) -> Values:
    return _mean(a * b, within) / np.sqrt(np.abs(_mean(a * a, within) * _mean(b * b, within)) + 1e-18)


def _valleys(strip: Values) -> tuple[Values, Values]:
    """(sizes, stations) twice: how far the middle is below both its shoulders, and how much that varies beside it."""
    along = cv2.blur(strip, (1, _VALLEY_WINDOW))
    depths, hollows = [], []
    for size in _SIZES:
        smooth, apart = cv2.GaussianBlur(along, (0, 1), size), round(2.5 * size + 1)
        left, right = (np.roll(smooth, step, axis=1) - smooth for step in (apart, -apart))
        depths.append(np.minimum(left, right)[:, np.abs(ACROSS) <= 1].max(axis=1))
        deviation = 1.48 * np.median(np.abs(left + right)[:, apart:-apart] / 2, axis=1, keepdims=True)
        hollows.append(cv2.blur(deviation, (1, 2 * _VALLEY_WINDOW))[:, 0])
    return np.array(depths), np.array(hollows)
