"""Compares one photo with the earlier ones that show its spot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from detection import growth
from detection.results import Points, Quality
from detection.surface import plane
from inspection.grading.photos import SKETCH_CRACKS, svg_path
from inspection.growth import merging, proposals, sides
from inspection.growth.merging import Followed, Pair
from inspection.growth.sides import Side
from inspection.models import Job, Photo, WorkOrder
from inspection.models.growth import GROWING, Change, Comparison, CrackChange, Pairing
from inspection.models.photos import SKETCH_SIZE

Outcome = Comparison.Outcome
LEAST_IN_VIEW_PX = 20
BEYOND_STEP_PX = 20


@dataclass(frozen=True)
class Result:
    fields: dict[str, Any]  # of the Comparison
    changes: list[CrackChange] = field(default_factory=list)


def without_changes(outcome: str, **fields: Any) -> Result:
    blank: dict[str, Any] = {
        "earlier_id": None,
        "pairings": [],
        "extra_run": None,
        "repair": None,
        "proposals": {},
        "sketch": [],
    }
    return Result(blank | fields | {"outcome": outcome})


def compare(photo: Photo, pairings: Sequence[Pairing], repairs: Sequence[WorkOrder]) -> Result:
    """`repairs` are those of the photo's section between the two dates."""
    assert photo.analysis
    if not photo.counted_share:
        return without_changes(Outcome.SPARE)
    if not pairings:
        renewal = next((each for each in repairs if not each.seals), None)
        return without_changes(Outcome.RENEWED if renewal else Outcome.UNMATCHED, repair=renewal)
    sealing = next((each for each in repairs if each.seals), None)
    found: dict[str, Any] = {
        "earlier_id": pairings[0].before_id,
        "pairings": [pairing.pk for pairing in pairings],
        "repair": sealing or next(iter(repairs), None),
    }
    sharp = [each for each in pairings if _is_sharp(each.before)]
    if not (sharp and _is_sharp(photo)):
        return without_changes(Outcome.POOR, **found)
    runs = [run for each in sharp if (run := sides.run_like(photo.analysis, each.before))]
    if len(runs) < len(sharp):
        return without_changes(Outcome.OTHER_MODEL, **found)
    if awaited := next((run for run in runs if run.state != Job.State.DONE), None):
        return without_changes(Outcome.WAITING, extra_run=awaited, **found)

    later = sides.later_side(photo)
    now, pairs = later.visit(), []
    for pairing, run in zip(sharp, runs, strict=True):
        earlier, matrix = sides.earlier_side(pairing.before, run), np.array(pairing.matrix)
        pairs.append(Pair(earlier, matrix, growth.compare(earlier.visit(), now, matrix)))
    cracks = [crack for crack in merging.followed(later, pairs) if _concerns(later, crack)]
    for crack in cracks:
        proposals.allow_for_sealing(crack, is_ordered=bool(sealing), takes_proposals=photo.takes_proposals)
    found |= {
        "outcome": Outcome.COMPARED,
        "earlier_id": sharp[0].before_id,
        "pairings": [pairing.pk for pairing in sharp],
        "extra_run": next((run for run, each in zip(runs, sharp, strict=True) if run != each.before.analysis), None),
        "proposals": proposals.propose(later, pairs, cracks, is_ordered=bool(sealing)),
    }
    listed = [crack for crack in cracks if not (crack.after and all(line.is_rejected for line in crack.after))]
    overruled = photo.overrulings.filter(analysis=photo.analysis, since=sharp[0].before.survey_id)
    by_number = dict(overruled.values_list("number", "by"))
    changes = [_record(later, crack, by_number) for crack in listed]
    return Result(found | {"sketch": _sketch(later, changes)}, changes)


def _sketch(later: Side, changes: Sequence[CrackChange]) -> list[tuple[str, str]]:
    """What has changed is drawn last, on top."""
    paths, zoom = dict.fromkeys(reversed(Change.values), ""), SKETCH_SIZE / max(later.photo.size_px)
    for each in sorted(changes, key=lambda each: Change.values.index(each.change))[:SKETCH_CRACKS]:
        paths[each.change] += svg_path(shapely.MultiLineString(each.lines or each.earlier_lines) & later.region, zoom)
    return [(change, path) for change, path in paths.items() if path]


def _is_sharp(photo: Photo) -> bool:
    return bool(photo.analysis and photo.analysis.quality == Quality.OK)


def _concerns(later: Side, crack: Followed) -> bool:
    """Of the earlier lines that have no later one, only cracks in the part that this photo counts."""
    if crack.after:
        return True
    was_counted = any(each.measured.counts for _, line in crack.before for each in line.cracks)
    in_view_px = sum((shapely.LineString(way) & later.region).length for way in crack.earlier_lines)
    return was_counted and in_view_px >= LEAST_IN_VIEW_PX


def _record(later: Side, crack: Followed, overruled: dict[int, int]) -> CrackChange:
    now = [each for line in crack.after for each in line.cracks]
    then = [(side, each) for side, line in crack.before for each in line.cracks]
    record = CrackChange(
        earlier=crack.earlier.photo,
        change=crack.change,
        numbers=[each.crack.number for each in now],
        sources=sorted({(side.photo.pk, each.crack.number) for side, each in then}),
        lines=[line.trace.points for line in crack.after],
        earlier_lines=_rounded(crack.earlier_lines),
        added=_rounded(crack.added),
        added_px=crack.added_px,
        widened_px=crack.widened_px,
        before=sides.reading([each for _, each in then], crack.earlier.photo),
        after=sides.reading(now, later.photo),
        was_rejected=proposals.was_rejected(crack),
    )
    if now and crack.change in GROWING:
        _measure_growth(record, crack)
        record.overruled_by_id = next((overruled[number] for number in record.numbers if number in overruled), None)
        record.change = Change.UNCHANGED if record.overruled_by_id else record.change
    if later.photo.covered and record.lines:
        whole = shapely.MultiLineString(record.lines)
        points = shapely.line_interpolate_point(whole, np.arange(0, whole.length, BEYOND_STEP_PX))
        beyond = points[shapely.intersects(plane.polygonal(shape(later.photo.covered)), points)]
        record.beyond = shapely.get_coordinates(beyond).round(1).tolist()
    return record


def _measure_growth(record: CrackChange, crack: Followed) -> None:
    longest = max((line.cracks[0] for line in crack.after), key=lambda each: each.measured.length_px)
    if record.widened_px:
        stretches = (
            line.trace.width_uncertainty_px * shapely.LineString(way).length / max(line.trace.length_px, 1)
            for (_, line), way in zip(crack.before, crack.earlier_lines, strict=True)
        )
        record.widened_error_px = math.hypot(longest.crack.width_uncertainty_px, max(stretches, default=0))
    if scale := longest.measured.scale:
        record.added_mm = record.added_px * scale.along
        record.added_error_mm = record.added_mm * scale.uncertainty
        record.widened_mm = record.widened_px * scale.across
        error_px = math.hypot(record.widened_error_px, record.widened_px * scale.uncertainty)
        record.widened_error_mm = error_px * scale.across


def _rounded(ways: Sequence[Points]) -> list[list[list[float]]]:
    return [np.round(shapely.LineString(way).simplify(0.5).coords, 1).tolist() for way in ways if len(way) > 1]
