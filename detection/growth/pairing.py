"""Which traces of two visits are one crack."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from detection.growth.courses import Course, zoom
from detection.measure.lines import Indices, Values
from detection.surface import plane
from detection.surface.plane import Matrix

_SLACK_STEPS = 3
_DRAWN_SLACK_STEPS = 8
_LEAST_SHARED = 0.3  # of a trace's length


@dataclass(frozen=True)
class Counterpart:
    """Per station of a course: the other visit's trace that runs there, or -1, and its width in this photo's pixels."""

    trace: Indices
    widths_px: Values
    uncertainty_px: Values


def counterparts(courses: Sequence[Course], others: Sequence[Course], from_other: Matrix) -> list[Counterpart]:
    rows = np.vstack([np.empty((0, 6)), *(_stations(index, other, from_other) for index, other in enumerate(others))])
    rows = np.vstack([rows[np.isfinite(rows).all(axis=1)], [1e9, 1e9, -1, 0, 0, 0]])
    tree, found = KDTree(rows[:, :2]), []
    for course in courses:
        distance_px, nearest = tree.query(course.points)
        trace, widths_px, uncertainty_px, is_drawn = rows[nearest, 2:].T
        slack = np.where((is_drawn > 0) | course.trace.is_drawn, _DRAWN_SLACK_STEPS, _SLACK_STEPS)
        is_near = distance_px < slack * course.step_px + np.maximum(widths_px, course.widths_px) / 2
        found.append(Counterpart(np.where(is_near, trace, -1).astype(np.intp), widths_px, uncertainty_px))
    return found


def _stations(index: int, course: Course, matrix: Matrix) -> Values:
    scale, trace = zoom(matrix, course.points), course.trace
    values = np.broadcast_arrays(index, scale * course.widths_px, scale * trace.width_uncertainty_px, trace.is_drawn)
    return np.column_stack([plane.apply(matrix, course.points), *values])


def groups(before: Sequence[Counterpart], after: Sequence[Counterpart]) -> list[tuple[list[int], list[int]]]:
    """Each trace joins only the one that it shares most with, so a net stays many cracks."""
    count = len(before) + len(after)
    partners = np.arange(count)
    for index, counterpart in enumerate([*before, *after]):
        shared = np.bincount(counterpart.trace + 1, minlength=2)[1:]
        if shared.max() >= _LEAST_SHARED * len(counterpart.trace):
            partners[index] = shared.argmax() + len(before) * (index < len(before))
    _, labels = connected_components(coo_array((np.ones(count), (np.arange(count), partners)), shape=(count, count)))
    members: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, label in enumerate(labels):
        is_later = index >= len(before)
        members[label][is_later].append(index - len(before) * is_later)
    return list(members.values())
