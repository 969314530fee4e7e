"""A trace as evenly spaced stations, which is how it is followed through both photos."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.growth.records import Trace
from detection.measure.lines import Lines, Values, norm
from detection.results import Points
from detection.surface import plane
from detection.surface.plane import Matrix

_STEPS_ACROSS = 4  # a wider crack is looked at from further off


@dataclass(frozen=True)
class Course:
    """In the pixels of the trace's own photo."""

    trace: Trace
    points: Points
    widths_px: Values
    step_px: float  # between stations, and between the samples across each
    other_step_px: float  # the same in the other photo's pixels

    @classmethod
    def of(cls, trace: Trace, to_other: Matrix) -> Self:
        """Steps are no finer than the pixels of either photo."""
        corners = np.asarray(trace.points, float)
        line = Lines(corners, np.array([len(corners)]))
        coarseness = 1 / np.nan_to_num(zoom(to_other, corners.mean(axis=0)), nan=1)
        step_px = max(1, float(np.median(trace.widths_px)) / _STEPS_ACROSS, float(coarseness))
        stations, taken_at = line.resampled(np.array([step_px]))
        widths_px = np.interp(taken_at, line.distance_px, trace.widths_px)
        return cls(trace, stations.points, widths_px, step_px, step_px / float(coarseness))

    def normals(self) -> Points:
        return Lines(self.points, np.array([len(self.points)])).normals(6)


def zoom(matrix: Matrix, points: Points) -> Values:
    """How many pixels of the other photo one pixel spans."""
    return np.sqrt(np.multiply(*plane.stretches(plane.jacobians(matrix, points))))


def length_px(points: Points) -> float:
    return float(norm(np.diff(points, axis=0)).sum())
