"""Adding, redrawing, splitting and merging cracks. Each runs inside a `review.turn`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from detection import results
from detection.measure.cracks import directions_deg
from detection.measure.drawn import measure_drawn
from detection.measure.lines import Lines
from inspection import tiles
from inspection.editing.review import cracks_numbered, record, said_of
from inspection.grading.cracks import GradedCrack, net_holding
from inspection.models import Photo, Review, User
from inspection.models.analyses import Trace

SHORTEST_PX = 8
LONGEST_PX = 100_000
PROFILE_MARGIN_PX = 160
WIDEST_GAP_PX = 150


def trace_fields(crack: results.Crack) -> dict[str, Any]:
    same = ("length_px", "mean_width_px", "max_width_px", "width_uncertainty_px", "direction_deg", "confidence")
    return {name: getattr(crack, name) for name in same} | {
        "points": crack.points.round(1).tolist(),
        "widths_px": crack.widths_px.round(2).tolist(),
        "net": crack.area,
    }


def measured(photo: Photo, points: list[list[float]], *, slack_px: int) -> dict[str, Any]:
    """A drawn line's fields. This reads the photo, so call it before the turn."""
    line = np.reshape(points, (-1, 2)).clip(0, np.subtract(photo.size_px, 1))
    if len(line) < 2 or not SHORTEST_PX <= shapely.LineString(line).length <= LONGEST_PX:
        raise ValidationError(_("Click at least two points along the crack, some way apart."))
    box = tiles.box_around(photo, line, PROFILE_MARGIN_PX)
    crack = measure_drawn(tiles.read_grey(photo, box), line - box[:2], slack_px=slack_px)
    return trace_fields(replace(crack, points=crack.points + box[:2]))


def add(photo: Photo, line: dict[str, Any], *, by: User, replacing: Sequence[int] = ()) -> list[int]:
    return _replace(photo, cracks_numbered(photo, replacing) if replacing else [], [line], by=by)


def split(photo: Photo, number: int, at: list[float], *, by: User) -> list[int]:
    (whole,) = cracks_numbered(photo, [number])
    rows = _rows(whole.crack)
    along_px = Lines(rows[:, :2], np.array([len(rows)])).distance_px - 1
    cut_px = shapely.LineString(rows[:, :2]).project(shapely.Point(at))
    if not SHORTEST_PX <= cut_px <= along_px[-1] - SHORTEST_PX:
        raise ValidationError(_("Click the crack away from its ends."))
    cut = [np.interp(cut_px, along_px, column) for column in rows.T]
    halves = np.vstack([rows[along_px < cut_px], cut]), np.vstack([cut, rows[along_px > cut_px]])
    return _replace(photo, [whole], [_from_rows(half, [whole]) for half in halves], by=by)


def merge(photo: Photo, numbers: Sequence[int], *, by: User) -> list[int]:
    """End to end, the nearest first. The gaps count as crack."""
    cracks = cracks_numbered(photo, numbers)
    if len(cracks) < 2:
        raise ValidationError(_("Hold Shift and click the cracks to merge."))
    joined, *rest = (_rows(each.crack) for each in cracks)
    while rest:
        ways = product(range(len(rest)), (1, -1), (1, -1))
        gap_px, index, ours, theirs = min(
            (math.dist(joined[::ours][-1, :2], rest[i][::theirs][0, :2]), i, ours, theirs) for i, ours, theirs in ways
        )
        if gap_px > WIDEST_GAP_PX:
            raise ValidationError(_("Their ends are too far apart to merge. Draw the crack between them first."))
        joined = np.vstack([joined[::ours], rest.pop(index)[::theirs]])
    return _replace(photo, cracks, [_from_rows(joined, cracks)], by=by)


def _rows(trace: Trace) -> np.ndarray:
    """x, y and width."""
    return np.column_stack([trace.points, trace.widths_px]).astype(float)


def _from_rows(rows: np.ndarray, sources: Sequence[GradedCrack]) -> dict[str, Any]:
    line = Lines(rows[:, :2], np.array([len(rows)]))
    length_px = float(line.lengths_px[0])
    return {
        "points": rows[:, :2].round(1).tolist(),
        "widths_px": rows[:, 2].round(2).tolist(),
        "length_px": length_px,
        "mean_width_px": float(np.trapezoid(rows[:, 2], line.distance_px)) / length_px,
        "max_width_px": float(rows[:, 2].max()),
        "width_uncertainty_px": max(each.crack.width_uncertainty_px for each in sources),
        "direction_deg": float(directions_deg(line.resampled(np.array([2.0]))[0])[0]),
        "confidence": 1,
    }


def _replace(photo: Photo, old: Sequence[GradedCrack], new: Sequence[dict[str, Any]], *, by: User) -> list[int]:
    """The new lines inherit what was said of the worst old one. Returns their numbers."""
    if photo.analysis is None:
        raise ValidationError(_("The photo has not been analysed yet."))
    worst = max(old, key=lambda each: (each.rank, each.crack.length_px), default=None)
    said = (said_of(worst) if worst else {}) | {"verdict": Review.Verdict.DRAWN}
    record(photo, old, by=by, verdict=Review.Verdict.REPLACED)
    first = max(photo.analysis.crack_count, photo.reviews.aggregate(last=Max("number"))["last"] or 0) + 1
    for number, line in enumerate(new, start=first):
        fields = line | said | {"net": net_holding(line["points"], photo.analysis.nets)}
        photo.reviews.create(number=number, analysis=photo.analysis, step=photo.step, by=by, **fields)
    return list(range(first, first + len(new)))
