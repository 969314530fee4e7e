"""Corrects a homography along a crack, for lens distortion and surfaces that are not quite flat."""

import cv2
import numpy as np

from detection.growth.courses import Course
from detection.growth.views import View, grain, tamed
from detection.measure.lines import Values
from detection.results import Points
from detection.surface import plane
from detection.surface.plane import Matrix

# Lengths are in steps of the course.
_APART = 32
_REACH = 24
_SEARCH = 6
_ALIKE = 0.4  # correlation of the grain
_SQUARE = np.indices((2 * (_REACH + _SEARCH) + 1,) * 2).T - (_REACH + _SEARCH)


def shifts_px(course: Course, own: View, other: View, to_other: Matrix) -> Points:
    """Per station, the step to add before the homography takes it to the other photo."""
    count, found = len(course.points), []
    for place in np.linspace(0, count - 1, count // _APART + 2).round().astype(int):
        square = course.points[place] + _SQUARE * course.step_px
        there = other.read(plane.apply(to_other, square), course.other_step_px)
        likeness, *shift = _match(own.read(square, course.step_px), there)
        if likeness > _ALIKE:
            found.append((place, *shift))
    places, *shifts = np.transpose(found or [(0, 0, 0)])
    return np.column_stack([np.interp(np.arange(count), places, values) for values in shifts]) * course.step_px


def _match(own: Values, other: Values) -> tuple[float, int, int]:
    wanted = tamed(grain(own))[_SEARCH:-_SEARCH, _SEARCH:-_SEARCH]
    _, likeness, _, (column, row) = cv2.minMaxLoc(cv2.matchTemplate(tamed(grain(other)), wanted, cv2.TM_CCORR_NORMED))
    return likeness, column - _SEARCH, row - _SEARCH
