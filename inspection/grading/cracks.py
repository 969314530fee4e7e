"""A photo's cracks with their millimetres and severities: what the page, the API and the summaries all show."""

from dataclasses import dataclass

from detection.patterns import linear_pattern, net_pattern
from detection.results import Quality
from inspection.condition import photo_grades
from inspection.condition.photo_grades import Calibration, Measured, Net
from inspection.condition.severity import Severity
from inspection.models import Crack, Photo, Review


@dataclass(frozen=True)
class GradedCrack:
    crack: Crack
    review: Review | None
    measured: Measured
    scale: Calibration | None
    pattern: str
    severity: Severity | None

    @property
    def rank(self) -> int:
        return self.severity.level.rank if self.severity else 0

    @property
    def length_mm(self) -> float | None:
        return self._mm(self.crack.length_px)

    @property
    def mean_width_mm(self) -> float | None:
        return self._mm(self.crack.mean_width_px)

    @property
    def max_width_mm(self) -> float | None:
        return self._mm(self.crack.max_width_px)

    @property
    def width_uncertainty_mm(self) -> float | None:
        if self.scale is None:
            return None
        return photo_grades.uncertainty_mm(self.crack.mean_width_px, self.crack.width_uncertainty_px, self.scale)

    def _mm(self, pixels: float) -> float | None:
        return pixels * self.scale.mm_per_px if self.scale else None


def nets_of(photo: Photo) -> list[Net]:
    stored = photo.analysis.nets if photo.analysis else []
    return [Net(net["area_px2"], net["piece_size_px"], net["pieces"]) for net in stored]


def graded_cracks(photo: Photo, *, with_lines: bool = True) -> list[GradedCrack]:
    if photo.analysis is None:
        return []
    rows = Crack.objects.filter(analysis=photo.analysis)
    cracks = list(rows if with_lines else rows.defer("points", "widths_px"))
    reviews = {review.crack_id: review for review in photo.reviews.select_related("by")}
    measured = [_measured(crack, reviews.get(crack.pk)) for crack in cracks]
    scale, scheme = photo.calibration, photo.scheme

    severities: list[Severity | None] = [None] * len(cracks)
    if scheme:
        sharp = photo.analysis.quality == Quality.OK
        severities = photo_grades.grade_cracks(measured, nets_of(photo), scale=scale, scheme=scheme, sharp=sharp)

    net_patterns = {
        index: net_pattern(net.piece_size_px * scale.mm_per_px).value
        if scale
        else photo.analysis.nets[index]["pattern"]
        for index, net in photo_grades.standing_nets(measured, nets_of(photo), scale).items()
    }

    def pattern(crack: Crack) -> str:
        in_net = None if crack.net is None else net_patterns.get(crack.net)
        return in_net or linear_pattern(crack.direction_deg, axis_deg=-photo.rotation_deg).value

    return [
        GradedCrack(crack, reviews.get(crack.pk), each, scale, pattern(crack), severity)
        for crack, each, severity in zip(cracks, measured, severities, strict=True)
    ]


def _measured(crack: Crack, review: Review | None) -> Measured:
    return Measured(
        crack.length_px,
        crack.mean_width_px,
        crack.max_width_px,
        crack.width_uncertainty_px,
        crack.net,
        crack.confidence,
        rejected=bool(review and review.rejected),
        gauge_width_mm=review.gauge_width_mm if review else None,
    )
