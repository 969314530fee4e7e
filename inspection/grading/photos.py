"""One photo's stored summary."""

from collections import defaultdict
from typing import Any

import numpy as np
import shapely
from shapely.geometry import mapping

from detection.results import Quality
from detection.surface import plane
from detection.surface.plane import Matrix, Region
from inspection.condition import element_states, slabs
from inspection.condition.photo_grades import graded_width, standing_nets
from inspection.condition.quantities import book
from inspection.condition.severity import Doubt
from inspection.condition.standards import Scheme
from inspection.grading import disputes, queue, regions
from inspection.grading.cracks import GradedCrack, graded_cracks, nets_of
from inspection.models import Gap, Job, Photo
from inspection.models.analyses import SECOND_OPINION
from inspection.models.photos import SKETCH_SIZE

SKETCH_CRACKS = 200
UNSEEN_SHARE = 0.03  # of a photo: more than this newly counting needs a new look
SLIVER_SHARE = 0.001
DERIVED = (
    *("standard", "material", "filtered", "gap", "crack_count", "worst_rank", "worst_level", "widest_mm", "to_check"),
    *("may_spall", "urgent", "seen_m2", "bookings", "sketch", "disputes", "review_order", "region_key", "footprint"),
    *("centre_m", "cells", "grading_key", "counted_share", "reviewed", "reviewed_by", "reviewed_at", "trace_key"),
)


def summarise_photo(photo: Photo) -> None:
    photo.standard, photo.material = photo.basis
    photo.filtered = bool(photo.analysis and photo.analysis.filter and photo.analysis.filter.promoted_at)
    own = regions.own_region(photo)
    region, scheme = regions.counted_region(photo, own), photo.scheme
    _check_review(photo, region)
    found = graded_cracks(photo, region=region)
    cracks = [each for each in found if each.measured.counts]
    severities = [each.severity for each in cracks if each.severity]
    worst = max((severity.level for severity in severities), key=lambda level: level.rank, default=None)
    widths = [graded_width(each.measured, scheme) for each in cracks] if scheme else []

    photo.stale = False
    photo.gap = "" if _is_spare(photo) else _gap(photo, own, has_cracks=bool(cracks))
    photo.crack_count = len(cracks)
    photo.worst_rank, photo.worst_level = (worst.rank, worst.name) if worst else (0, "")
    photo.widest_mm = max((width.mm for width in widths if width), default=0)
    photo.to_check = 0 if photo.reviewed else sum(bool(each.severity and each.severity.doubts) for each in cracks)
    photo.may_spall = any(
        Doubt.MAY_SPALL in each.severity.doubts or each.measured.said.state == "loose"
        for each in cracks
        if each.severity
    )
    photo.urgent = photo.defects.filter(ended=None, urgent=True).exists()
    photo.sketch = _sketch(cracks, SKETCH_SIZE / max(photo.size_px))
    photo.disputes = _disputes(photo, found, region)
    photo.review_order = queue.order_of(photo)
    placing = photo.section_id, photo.station_m, photo.offset_m, photo.rotation_deg, photo.overlapping
    photo.region_key = (
        regions.key_of(own.wkb, photo.mm_per_px, placing, photo.analysis.quality) if photo.analysis else ""
    )
    decided = [each.review.pk for each in found if each.review], sorted(photo.carried.items()), photo.takes_proposals
    photo.trace_key = regions.key_of(photo.analysis_id, photo.grading_key, photo.scale_uncertainty, region.wkb, decided)
    _quantify(photo, found, region)
    photo.save(update_fields=["stale", *DERIVED])


def _check_review(photo: Photo, region: Region) -> None:
    """An engineer vouched for one scale, standard and area. With another, the photo goes back to the queue."""
    key = regions.key_of(photo.mm_per_px, photo.homography, photo.standard, photo.material, photo.filtered)
    share = region.area / (photo.width_px * photo.height_px)
    if key != photo.grading_key or share > photo.counted_share + UNSEEN_SHARE:
        photo.reviewed, photo.reviewed_by, photo.reviewed_at = "", None, None
    photo.grading_key, photo.counted_share = key, 0 if share < SLIVER_SHARE and photo.covered else share


def _quantify(photo: Photo, found: list[GradedCrack], region: Region) -> None:
    photo.seen_m2, photo.bookings, photo.footprint, photo.centre_m, photo.cells = 0, [], None, None, []
    calibration, scheme = photo.calibration, photo.scheme
    # A poor photo cannot show that a surface is sound, but a crack that it does show is not dropped.
    if not (photo.analysis and calibration and scheme and region.area) or (
        photo.gap == Gap.RETAKE and not photo.crack_count
    ):
        return
    photo.seen_m2 = calibration.area_mm2(region) / 1e6
    nets = standing_nets([each.measured for each in found], nets_of(photo, region))
    photo.bookings = book([(each.measured, each.severity) for each in found if each.severity], nets)
    to_section = regions.to_section(photo, calibration)
    seen = plane.polygonal(plane.warp(to_section, region))
    if photo.station_m is not None:
        photo.footprint = mapping(shapely.transform(seen, lambda points: points.round(3)))
        photo.centre_m = seen.centroid.x
    photo.cells = _cells(photo, scheme, seen, found, to_section)


def _cells(photo: Photo, scheme: Scheme, seen: Region, found: list[GradedCrack], to_section: Matrix) -> list[Any]:
    section, is_placed = photo.section, photo.station_m is not None
    if scheme.standard.element_states:
        if section and section.by_length:
            return element_states.by_length(seen, _lines(found, to_section), is_placed=is_placed)
        return element_states.by_area(seen, _lines(found, to_section))
    grid = section.grid if section and is_placed else None
    return slabs.sightings(grid, seen, _lines(found, to_section)) if grid else []


def _lines(found: list[GradedCrack], to_section: Matrix) -> list[slabs.Graded]:
    steps: defaultdict[tuple[str, int], list[np.ndarray]] = defaultdict(list)
    for each in found:
        if each.severity:
            points = np.array(each.crack.points, float)
            whole = np.stack([points[:-1], points[1:]], axis=1)
            steps[each.severity.distress, each.rank].append(whole if each.part.steps is None else each.part.steps)
    return [
        slabs.Graded(*kind, shapely.line_merge(shapely.multilinestrings(plane.apply(to_section, np.vstack(parts)))))
        for kind, parts in steps.items()
    ]


def _disputes(photo: Photo, found: list[GradedCrack], region: Region) -> disputes.Disputes | dict[str, Any]:
    opinions = photo.analyses.filter(method=SECOND_OPINION, state=Job.State.DONE).order_by("pk")
    patches = opinions.values_list("patches", flat=True).last() if photo.analysis else None
    return disputes.find(patches, found, region) if patches else {}


def _is_spare(photo: Photo) -> bool:
    """Left out, or all counted by other photos, so that nothing about it needs mending."""
    return not photo.counted_share and bool(photo.covered or photo.overlapping == Photo.Overlapping.OUT)


def _gap(photo: Photo, own: Region, *, has_cracks: bool) -> str:
    if photo.analysis is None:
        return Gap.WAITING if photo.analyses.filter(counts=True, state__in=Job.UNFINISHED).exists() else Gap.FAILED
    if photo.survey and not photo.scheme:
        return Gap.BY_EYE
    if has_cracks and not photo.mm_per_px:
        return Gap.NEEDS_SCALE
    if photo.clash_id and not photo.overlapping and (has_cracks or photo.analysis.quality == Quality.OK):
        return Gap.CLASH
    if photo.analysis.quality != Quality.OK:
        return Gap.RETAKE
    if own.is_empty and photo.outline is not None and photo.travel_m != 0 and not photo.outline_by_id:
        return Gap.NO_ROAD
    if not (calibration := photo.calibration):
        return Gap.UNSCALED
    if not photo.scheme:
        return Gap.UNFILED
    return Gap.COARSE if regions.coarsest_mm_per_px(calibration, own) > photo.scheme.coarsest_mm_per_px * 1.001 else ""


def _sketch(cracks: list[GradedCrack], zoom: float) -> list[tuple[int, str]]:
    paths: defaultdict[int, str] = defaultdict(str)
    for each in sorted(cracks, key=lambda each: -each.rank)[:SKETCH_CRACKS]:
        steps = each.part.steps
        counted = (
            shapely.LineString(each.crack.points)
            if steps is None
            else shapely.line_merge(shapely.multilinestrings(steps))
        )
        paths[each.rank] += svg_path(counted, zoom)
    return sorted(paths.items())


def svg_path(lines: shapely.Geometry, zoom: float) -> str:
    ways = (line.coords for line in shapely.get_parts(lines.simplify(1 / zoom)))
    return "".join("M" + " ".join(f"{x * zoom:.0f},{y * zoom:.0f}" for x, y in way) for way in ways)
