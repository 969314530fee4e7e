"""Adding, redrawing, splitting and merging cracks. Each runs inside a `review.turn`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from detection import results
from detection.measure.cracks import directions_deg
from detection.measure.drawn import measure_drawn
from detection.measure.lines import Lines
from inspection import tiles
from inspection.editing.review import OF_A_WHOLE_NET, cracks_numbered, last_number, record, said_of
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack, graded_cracks, net_holding
from inspection.grading.parts import LEAST_SHARED_PX, SAME_LINE_PX
from inspection.models import Photo, Review, User
from inspection.models.analyses import AnyTrace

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
    others = [each for each in graded_cracks(photo) if each.measured.counts and each.crack.number not in replacing]
    drawn = shapely.LineString(line["points"])
    if not drawn.intersects(regions.counted_region(photo)):
        raise ValidationError(_("That line lies in the shaded part. Draw it on the photo that counts that spot."))
    for each in others:
        band = (
            shapely.LineString(each.crack.points).buffer(SAME_LINE_PX + each.crack.mean_width_px / 2)
            if each.review
            else None
        )
        if band and (drawn & band).length > max(2 * LEAST_SHARED_PX, 3 * each.crack.mean_width_px):
            raise ValidationError(
                _("That runs along crack %(number)d. Redraw that one.") % {"number": each.crack.number}
            )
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
    lines = [_from_rows(half, [whole]) for half in halves]
    min(lines, key=lambda line: line["max_width_px"])["gauge_width_mm"] = None  # a gauge is read at the widest spot
    return _replace(photo, [whole], lines, by=by)


def merge(photo: Photo, numbers: Sequence[int], *, by: User) -> list[int]:
    """End to end, the nearest first. The gaps count as crack."""
    cracks = cracks_numbered(photo, numbers)
    if len(cracks) < 2:
        raise ValidationError(_("Hold Shift and click the cracks to merge."))
    if len({(each.measured.said, each.measured.gauge_width_mm, each.measured.rejected) for each in cracks}) > 1:
        raise ValidationError(_("These cracks have been judged, gauged or rejected differently, so they stay apart."))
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


def _rows(trace: AnyTrace) -> np.ndarray:
    """x, y and width."""
    return np.column_stack([trace.points, trace.widths_px]).astype(float)


def _from_rows(rows: np.ndarray, sources: Sequence[GradedCrack]) -> dict[str, Any]:
    line = Lines(rows[:, :2], np.array([len(rows)]))
    length_px, widest_px = float(line.lengths_px[0]), float(rows[:, 2].max())
    # Stored widths are thinned, so the part that holds a source's widest point keeps its true maximum.
    peaks_px = [each.crack.max_width_px for each in sources if max(each.crack.widths_px) <= widest_px]
    return {
        "points": rows[:, :2].round(1).tolist(),
        "widths_px": rows[:, 2].round(2).tolist(),
        "length_px": length_px,
        "mean_width_px": float(np.trapezoid(rows[:, 2], line.distance_px)) / length_px,
        "max_width_px": max([widest_px, *peaks_px]),
        "width_uncertainty_px": max(each.crack.width_uncertainty_px for each in sources),
        "direction_deg": float(directions_deg(line.resampled(np.array([2.0]))[0])[0]),
        "confidence": 1,
    }


def _replace(photo: Photo, old: Sequence[GradedCrack], new: Sequence[dict[str, Any]], *, by: User) -> list[int]:
    """The new lines inherit what was said of the worst old one, or else of their net. Returns their numbers."""
    if photo.analysis is None:
        raise ValidationError(_("The photo has not been analysed yet."))
    said = said_of(max(old, key=lambda each: each.rank)) if old else {}
    is_rejected = bool(old) and all(each.measured.rejected for each in old)
    said["verdict"] = Review.Verdict.REJECTED if is_rejected else Review.Verdict.DRAWN
    of_nets = {each.severity.net: said_of(each) for each in graded_cracks(photo) if each.severity and each.review}
    record(photo, old, by=by, verdict=Review.Verdict.REPLACED)
    first = last_number(photo) + 1
    for number, line in enumerate(new, start=first):
        net = net_holding(line["points"], photo.analysis.nets)
        of_net = {name: of_nets[net][name] for name in OF_A_WHOLE_NET} if net is not None and net in of_nets else {}
        fields = of_net | said | line | {"net": net}
        photo.reviews.create(number=number, analysis=photo.analysis, step=photo.step, by=by, **fields)
    return list(range(first, first + len(new)))
