"""A photo's cracks with their millimetres and severities: what the page, the API and the summaries all show.

They are the engineer's lines, and the run's wherever the engineer has drawn or decided nothing.
"""

import math

import numpy as np
import shapely
from django.db.models import Prefetch, QuerySet
from msgspec import Struct

from detection.patterns import linear_pattern, net_pattern
from detection.results import Quality
from detection.surface.plane import Region
from inspection.condition import photo_grades
from inspection.condition.photo_grades import Measured, Net, Scale
from inspection.condition.severity import NO_JUDGEMENT, Judgement, Severity
from inspection.grading import parts, regions
from inspection.models import Exclusion, Photo, Review
from inspection.models.analyses import Found

SEALED = Judgement(state=Review.State.SEALED.value)


class GradedCrack(Struct, frozen=True):
    crack: Found | Review
    part: parts.Part
    measured: Measured
    pattern: str
    severity: Severity | None
    carried: str = ""  # rejected or sealed, as proposed from an earlier survey

    @property
    def review(self) -> Review | None:
        return self.crack if isinstance(self.crack, Review) else None

    @property
    def status(self) -> str:
        """counted; or else rejected by an engineer, filtered as a look-alike, or outside what the photo counts."""
        if self.measured.rejected:
            return "rejected" if self.review or self.carried == "rejected" else "filtered"
        return "counted" if self.measured.counts else "outside"

    @property
    def is_sealed(self) -> bool:
        return self.measured.said.state == Review.State.SEALED

    @property
    def rank(self) -> int:
        return self.severity.level.rank if self.severity else 0

    @property
    def mean_width_mm(self) -> float | None:
        return self.measured.mean_width_px * self.measured.scale.across if self.measured.scale else None

    @property
    def max_width_mm(self) -> float | None:
        return self.measured.max_width_px * self.measured.scale.across if self.measured.scale else None

    @property
    def width_uncertainty_mm(self) -> float | None:
        width = self.measured.width(self.measured.mean_width_px)
        return width.uncertainty_mm if width else None


def with_decisions(photos: QuerySet[Photo]) -> QuerySet[Photo]:
    """Spares `graded_cracks` two queries a photo. Only for photos that are read and not edited."""
    reviews = Prefetch("reviews", Review.objects.filter(ended=None).select_related("by"), "standing_reviews")
    exclusions = Prefetch("exclusions", Exclusion.objects.filter(ended=None), "standing_exclusions")
    return photos.prefetch_related(reviews).prefetch_related(exclusions)


def graded_cracks(photo: Photo, *, with_lines: bool = True, region: Region | None = None) -> list[GradedCrack]:
    """In the order of their numbers."""
    if photo.analysis is None:
        return []
    region = regions.counted_region(photo) if region is None else region
    traces, shares = _traces(photo, region, with_lines)
    proposed = {number: what for what in ("rejected", "sealed") for number in photo.carried_numbers(what)}
    carried = [proposed.get(trace.number, "") if isinstance(trace, Found) else "" for trace in traces]
    measured = [_measured(photo, *each) for each in zip(traces, shares, carried, strict=True)]
    nets = nets_of(photo, region)

    severities: list[Severity | None] = [None] * len(traces)
    if scheme := photo.scheme:
        sharp = photo.analysis.quality == Quality.OK
        severities = photo_grades.grade_cracks(measured, nets, scheme=scheme, sharp=sharp)
    net_patterns: dict[int | None, str] = {
        index: photo.analysis.nets[index]["pattern"] if net.piece_size_mm is None else net_pattern(net.piece_size_mm)
        for index, net in photo_grades.standing_nets(measured, nets).items()
    }
    return [
        GradedCrack(
            trace,
            part,
            each,
            str(net_patterns.get(each.net) or linear_pattern(part.direction_deg, axis_deg=-photo.rotation_deg)),
            severity,
            what,
        )
        for trace, part, each, severity, what in zip(traces, shares, measured, severities, carried, strict=True)
    ]


def nets_of(photo: Photo, region: Region) -> list[Net]:
    """Each with its area inside the region."""
    calibration, nets = photo.calibration, []
    for stored in photo.analysis.nets if photo.analysis else []:
        outline = regions.polygon(stored["outline"])
        inside = outline & region
        if calibration is None or not inside.area:
            nets.append(Net(stored["pieces"]))
            continue
        mm2_per_px2 = calibration.area_mm2(inside) / inside.area
        area_m2 = stored["area_px2"] * inside.area / outline.area * mm2_per_px2 / 1e6
        nets.append(Net(stored["pieces"], area_m2, stored["piece_size_px"] * math.sqrt(mm2_per_px2)))
    return nets


def _traces(photo: Photo, region: Region, with_lines: bool) -> tuple[list[Found | Review], list[parts.Part]]:
    assert photo.analysis
    reviews: list[Review] | None = getattr(photo, "standing_reviews", None)
    reviews = list(photo.reviews.filter(ended=None).select_related("by")) if reviews is None else reviews
    free = [review for review in reviews if review.number > photo.analysis.crack_count]  # drawn, or of another run
    is_simple = not free and not photo.homography and regions.is_whole(photo, region)
    found = photo.analysis.found_cracks(with_lines=with_lines or not is_simple)
    by_number: dict[int, Found | Review] = {crack.number: crack for crack in found}
    by_number |= {review.number: review for review in reviews}
    for review in free:
        if review.analysis_id != photo.analysis_id:
            review.net = net_holding(review.points, photo.analysis.nets)
    hidden = {review.number for review in reviews if review.verdict == Review.Verdict.REPLACED}
    traces = [by_number[number] for number in sorted(by_number.keys() - hidden)]
    if is_simple or not traces:
        scale = Scale(photo.mm_per_px, photo.mm_per_px, photo.scale_uncertainty) if photo.mm_per_px else None
        return traces, [parts.whole(trace, scale) for trace in traces]
    yields = np.array([isinstance(trace, Found) for trace in traces])
    shares = parts.measure(traces, region, photo.calibration, yields=yields, to=free)
    return [t for t, part in zip(traces, shares, strict=True) if not part.superseded], [
        p for p in shares if not p.superseded
    ]


def net_holding(points: list[list[float]], nets: list[dict]) -> int | None:
    line = shapely.LineString(points)
    inside = (line & regions.polygon(net["outline"]).buffer(parts.SAME_LINE_PX) for net in nets)
    return next((index for index, part in enumerate(inside) if part.length > 0.9 * line.length), None)


def _measured(photo: Photo, trace: Found | Review, part: parts.Part, carried: str) -> Measured:
    review = trace if isinstance(trace, Review) else None
    return Measured(
        part.length_px,
        part.mean_width_px,
        part.max_width_px,
        trace.width_uncertainty_px,
        part.scale,
        trace.net,
        1 if review or photo.reviewed == Photo.Reviewed.SEEN else trace.confidence,
        rejected=trace.verdict == Review.Verdict.REJECTED
        if isinstance(trace, Review)
        else carried == "rejected" or (trace.lookalike and photo.filtered),
        gauge_width_mm=review.gauge_width_mm if review else None,
        said=review.judgement if review else SEALED if carried == "sealed" else NO_JUDGEMENT,
    )
