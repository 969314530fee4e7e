"""Whether a crack that is traced in one photo is in the pixels of the other, station by station."""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.growth.courses import Course, zoom
from detection.growth.sight import look
from detection.growth.views import View
from detection.measure.lines import Flags, Values
from detection.surface import plane
from detection.surface.plane import Matrix

# Lengths are in steps of the course.
_REACH = 32
_WINDOW = 15
_SLACK = 1
_SIZES = (0.8, 1.6, 3.2)
_GONE = 0.4  # of the depth that the other photo should show
_PLAIN = 3.0  # times the depth of the surface's own hollows
_LEAST_DEPTH = 0.03
_LEAST_CONTRAST = 0.35


@dataclass(frozen=True)
class Evidence:
    """Per station. Where it is neither there nor absent, the other photo cannot tell."""

    in_view: Flags
    is_there: Flags
    is_absent: Flags
    own: Values  # (stations, samples): log brightness across the crack
    other: Values
    contrast: Values  # as in Sight; 0 where the surface differs


def examine(course: Course, own: View, other: View, to_other: Matrix) -> Evidence:
    other_step_px = course.step_px * float(np.nan_to_num(zoom(to_other, course.points.mean(axis=0)), nan=1))
    sight = look(course, own, other, to_other, other_step_px)
    strip = (
        course.points[:, None] + course.normals()[:, None] * np.arange(-_REACH, _REACH + 1)[:, None] * course.step_px
    )
    mapped = plane.apply(to_other, strip + sight.shifts_px[:, None])
    middle = mapped[:, _REACH]
    in_view = own.judges(course.points) & other.judges(middle) & other.holds(middle, 3 * other_step_px)
    here, there = own.read(strip, course.step_px), other.read(mapped, other_step_px)

    dark, pale = _valleys(here)[0], _valleys(-here)[0]
    sign, depths = (-1, pale) if pale.max(axis=0).mean() > 2 * dark.max(axis=0).mean() else (1, dark)
    found, noise = _valleys(sign * there)
    size = int(np.argmax((depths / _valleys(sign * here)[1]).mean(axis=1)))
    expected = depths[size] * sight.contrast
    stands_out = (found > np.maximum(_PLAIN * noise, _LEAST_DEPTH)).any(axis=0)
    is_clear = sight.is_same & (sight.contrast > _LEAST_CONTRAST)
    would_show = is_clear & (expected > np.maximum(_PLAIN * noise[size], _LEAST_DEPTH))
    is_absent = would_show & ~stands_out & (found[size] < _GONE * expected)
    is_there = stands_out | (is_clear & (found[size] >= _GONE * expected))
    return Evidence(
        in_view, in_view & is_there, in_view & is_absent, sign * here, sign * there, sight.contrast * is_clear
    )


def _valleys(strip: Values) -> tuple[Values, Values]:
    """(sizes, stations) twice: how far the middle is below both its shoulders, and how much that varies beside it."""
    along = cv2.blur(strip, (1, _WINDOW))
    depths, noises = [], []
    for size in _SIZES:
        smooth, apart = cv2.GaussianBlur(along, (0, 1), size), round(2.5 * size + 1)
        left, right = (np.roll(smooth, step, axis=1) - smooth for step in (apart, -apart))
        depths.append(np.minimum(left, right)[:, _REACH - _SLACK : _REACH + _SLACK + 1].max(axis=1))
        spread = np.median(np.abs(left + right)[:, apart:-apart], axis=1, keepdims=True) * 0.74
        noises.append(cv2.blur(spread, (1, 2 * _WINDOW))[:, 0] + 1e-3)
    return np.array(depths), np.array(noises)
