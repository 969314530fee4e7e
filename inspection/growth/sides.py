"""The lines of each of two photos, as traced by one model and decided by the engineer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from detection import growth
from detection.surface.plane import Region
from inspection import model_files, pictures
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.grading.parts import SAME_LINE_PX
from inspection.models import Analysis, Job, Photo
from inspection.models.analyses import AnyTrace
from inspection.queues import workers
from inspection.queues.waking import enqueue

MOSTLY = 0.8
WHOLE_SHARE = 0.95


@dataclass(frozen=True)
class Line:
    trace: AnyTrace
    cracks: Sequence[GradedCrack]  # those of the photo's own that it stands for
    is_rejected: bool
    is_sealed: bool
    is_foreign: bool = False  # drawn, or traced by another run

    @classmethod
    def of(cls, crack: GradedCrack, photo: Photo) -> "Line":
        review = crack.review
        is_foreign = bool(review and photo.analysis and review.number > photo.analysis.crack_count)
        return cls(crack.crack, [crack], crack.status == "rejected", crack.is_sealed, is_foreign)


@dataclass(frozen=True)
class Side:
    photo: Photo
    region: Region
    lines: Sequence[Line]

    def visit(self) -> growth.Visit:
        traces = [
            growth.Trace(
                np.array(line.trace.points, float),
                np.array(line.trace.widths_px, float),
                line.trace.width_uncertainty_px,
                line.is_foreign,
            )
            for line in self.lines
        ]
        return growth.Visit(pictures.original(self.photo), traces, self.region)


def later_side(photo: Photo) -> Side:
    """A line that is only proposed for rejection stays in, so that the proposal is tested again each time."""
    region = regions.counted_region(photo)
    cracks = [
        each
        for each in graded_cracks(photo, region=region)
        if each.measured.length_px and (each.carried or not each.measured.rejected)
    ]
    return Side(photo, region, [Line.of(each, photo) for each in cracks])


def earlier_side(photo: Photo, run: Analysis) -> Side:
    """Rejected lines stay in, so that they are known again. `run` need not be the one that the photo counts."""
    region = regions.counted_region(photo)
    cracks = [each for each in graded_cracks(photo, region=region) if each.measured.length_px]
    if run.pk == photo.analysis_id:
        return Side(photo, region, [Line.of(each, photo) for each in cracks])
    bands = [_band(each.crack) for each in cracks]
    tree, lines, followed = shapely.STRtree(bands), [], set()
    for trace in run.found_cracks():
        if not (way := shapely.LineString(trace.points)).intersects(region):
            continue
        shared_px = {index: (way & bands[index]).length for index in tree.query(way, "intersects").tolist()}
        along = [i for i, px in sorted(shared_px.items()) if px > min(way.length, cracks[i].crack.length_px) / 2]
        followed.update(along)
        rejected_px = sum(shared_px[i] for i in along if cracks[i].status == "rejected")
        sealed_px = sum(shared_px[i] for i in along if cracks[i].is_sealed)
        least_px = MOSTLY * way.length
        lines.append(Line(trace, [cracks[i] for i in along], rejected_px > least_px, sealed_px > least_px))
    decided = [each for index, each in enumerate(cracks) if index not in followed and each.review]
    lines += [Line(each.crack, [each], each.status == "rejected", each.is_sealed, True) for each in decided]
    return Side(photo, region, lines)


def run_like(model: Analysis, photo: Photo) -> Analysis | None:
    """The photo's run by the same method and version, which is asked for if need be. None if there can be none."""
    own = photo.analysis
    if own and (own.method, own.model_version) == (model.method, model.model_version):
        return own
    runs = photo.analyses.filter(method=model.method).order_by("pk")
    if done := runs.filter(state=Job.State.DONE, model_version=model.model_version).last():
        return done
    if model_files.version_of(model.method, model.trained) != model.model_version:
        return None
    if asked := runs.filter(trained=model.trained).exclude(state=Job.State.DONE, pk__lt=model.pk).last():
        return asked if asked.state in Job.UNFINISHED else None
    how = {"method": model.method, "trained": model.trained, "queue": workers.queue_for(model.method)}
    enqueue(extra := Analysis(network_id=photo.network_id, photo=photo, counts=False, urgency=Job.BULK, **how))
    return extra


def reading(cracks: Sequence[GradedCrack], photo: Photo) -> dict[str, Any] | None:
    """Some lines of one photo, taken as one crack. Widths are means, and millimetres are None without a scale."""
    counted = list({id(each): each for each in cracks if each.measured.counts}.values())
    if not (counted and photo.analysis):
        return None
    lengths_px = [each.measured.length_px for each in counted]
    is_scaled = all(each.measured.scale for each in counted)
    worst = max(counted, key=lambda each: each.rank)

    def mean(values: list[Any]) -> float:
        return float(np.average(values, weights=lengths_px))

    return {
        "length_px": sum(lengths_px),
        "is_part": sum(lengths_px) < WHOLE_SHARE * sum(each.crack.length_px for each in counted),
        "width_px": mean([each.measured.mean_width_px for each in counted]),
        "error_px": mean([each.crack.width_uncertainty_px for each in counted]),
        "length_mm": sum(each.measured.length_mm or 0 for each in counted) if is_scaled else None,
        "width_mm": mean([each.mean_width_mm for each in counted]) if is_scaled else None,
        "error_mm": mean([each.width_uncertainty_mm for each in counted]) if is_scaled else None,
        "level": worst.severity.level.name if worst.severity else "",
        "rank": worst.rank,
        "sealed": all(each.is_sealed for each in counted),
        "model": f"{photo.analysis.method} {photo.analysis.model_version}",
    }


def _band(trace: AnyTrace) -> shapely.Geometry:
    return shapely.LineString(trace.points).buffer(SAME_LINE_PX + trace.mean_width_px / 2, quad_segs=2)
