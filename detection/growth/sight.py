"""Whether the other photo shows the surface beside a crack, and how well. A car or a puddle has another grain."""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.growth.courses import Course
from detection.growth.views import View
from detection.measure.lines import Flags, Values
from detection.results import Points
from detection.surface import plane
from detection.surface.plane import Matrix

# Lengths are in steps of the course.
_APART = 16
_REACH = 24
_SEARCH = 6  # for lens distortion, and surfaces that are not quite flat
_ALIKE = 0.4  # correlation of the grain
_SQUARE = np.indices((2 * (_REACH + _SEARCH) + 1,) * 2).T - (_REACH + _SEARCH)
_INNER = np.s_[_SEARCH:-_SEARCH, _SEARCH:-_SEARCH]


@dataclass(frozen=True)
class Sight:
    """Per station."""

    shifts_px: Points  # from the station to where the homography should have taken it from
    is_same: Flags  # the surface around is the same in both
    contrast: Values  # of its grain in the other photo, over that in the crack's own


def look(course: Course, own: View, other: View, to_other: Matrix, other_step_px: float) -> Sight:
    count = len(course.points)
    places = np.linspace(0, count - 1, count // _APART + 2).round().astype(int)
    found = []
    for centre in course.points[places]:
        square = centre + _SQUARE * course.step_px
        mapped = plane.apply(to_other, square)
        usable = own.holds(square[_INNER]) & other.holds(mapped[_INNER]) & _beside(course, centre)
        found.append(_match(own.read(square, course.step_px), other.read(mapped, other_step_px), usable))
    x, y, likeness, contrast = (np.interp(np.arange(count), places, values) for values in np.transpose(found))
    return Sight(np.column_stack([x, y]) * course.step_px, likeness > _ALIKE, contrast)


def _beside(course: Course, centre: Points) -> Flags:
    mask = np.ones((2 * _REACH + 1,) * 2, np.uint8)
    line = np.rint((course.points - centre) / course.step_px + _REACH).astype(np.int32)
    cv2.polylines(mask, [line], False, (0,), round(np.median(course.widths_px) / course.step_px) + 10)
    return mask > 0


def _match(own: Values, other: Values, usable: Flags) -> tuple[float, float, float, float]:
    """The shift that lays the grain of two squares together, its correlation then, and the ratio of contrasts."""
    if usable.mean() < 0.15:
        return 0, 0, 0, 0
    own, other = _grain(own)[_INNER], _grain(other)
    wanted, offered = _tamed(own, usable) * usable, _tamed(other, np.pad(usable, _SEARCH))
    _, _, _, (column, row) = cv2.minMaxLoc(cv2.matchTemplate(offered, wanted, cv2.TM_CCORR))
    laid = np.s_[row : row + len(own), column : column + len(own)]
    a, b = wanted[usable], offered[laid][usable]
    likeness = float(a @ b / (np.sqrt((a @ a) * (b @ b)) + 1e-9))
    if likeness < _ALIKE:
        return 0, 0, likeness, 0
    return column - _SEARCH, row - _SEARCH, likeness, float(other[laid][usable] @ a / (own[usable] @ a))


def _grain(square: Values) -> Values:
    return cv2.GaussianBlur(square, (0, 0), 1) - cv2.GaussianBlur(square, (0, 0), 2.5)


def _tamed(grain: Values, usable: Flags) -> Values:
    """So that one bold mark does not outvote the specks."""
    limit = 2 * np.median(np.abs(grain[usable]))
    return grain.clip(-limit, limit)
