"""One photo's stored summary."""

from collections import defaultdict

import shapely

from detection.results import Quality
from inspection.condition.photo_grades import graded_width_mm, standing_nets
from inspection.condition.quantities import book
from inspection.condition.severity import Doubt
from inspection.grading.cracks import GradedCrack, graded_cracks, nets_of
from inspection.models import Gap, Job, Photo
from inspection.models.photos import SKETCH_SIZE

SKETCH_CRACKS = 200
DERIVED = (
    *("gap", "crack_count", "worst_rank", "worst_level", "widest_mm"),
    *("to_check", "may_spall", "seen_m2", "bookings", "sketch"),
)


def summarise_photo(photo: Photo) -> None:
    found = graded_cracks(photo)
    cracks = [each for each in found if not each.measured.rejected]
    scale, scheme = photo.calibration, photo.scheme
    graded = [(each.measured, each.severity) for each in cracks if each.severity]
    severities = [severity for _, severity in graded]
    worst = max((severity.level for severity in severities), key=lambda level: level.rank, default=None)

    photo.stale = False
    photo.gap = _gap(photo, has_cracks=bool(cracks))
    photo.crack_count = len(cracks)
    photo.worst_rank, photo.worst_level = (worst.rank, worst.name) if worst else (0, "")
    photo.widest_mm = max((graded_width_mm(each.measured, scale, scheme) for each in cracks if scheme), default=0)
    photo.to_check = sum(bool(severity.doubts) for severity in severities)
    photo.may_spall = any(Doubt.MAY_SPALL in severity.doubts for severity in severities)
    photo.sketch = _sketch(cracks, SKETCH_SIZE / max(photo.width_px, photo.height_px))
    photo.seen_m2, photo.bookings = 0, []
    # A poor photo cannot show that a surface is sound, but a crack that it does show is not dropped.
    if photo.analysis and photo.mm_per_px and photo.scheme and (cracks or photo.gap != Gap.RETAKE):
        photo.seen_m2 = photo.width_px * photo.height_px * (photo.mm_per_px / 1000) ** 2
        nets = standing_nets([each.measured for each in found], nets_of(photo), scale)
        photo.bookings = book(graded, nets, mm_per_px=photo.mm_per_px)
    photo.save(update_fields=["stale", *DERIVED])


def _gap(photo: Photo, *, has_cracks: bool) -> str:
    if photo.analysis is None:
        return Gap.WAITING if photo.analyses.filter(state__in=Job.UNFINISHED).exists() else Gap.FAILED
    if photo.survey and not photo.scheme:
        return Gap.BY_EYE
    if has_cracks and not photo.mm_per_px:
        return Gap.NEEDS_SCALE
    if photo.analysis.quality != Quality.OK:
        return Gap.RETAKE
    if not photo.mm_per_px:
        return Gap.UNSCALED
    if not photo.scheme:
        return Gap.UNFILED
    return Gap.COARSE if photo.mm_per_px > photo.scheme.coarsest_mm_per_px else ""


def _sketch(cracks: list[GradedCrack], zoom: float) -> list[tuple[int, str]]:
    paths: defaultdict[int, str] = defaultdict(str)
    for each in sorted(cracks, key=lambda each: -each.rank)[:SKETCH_CRACKS]:
        line = shapely.LineString(each.crack.points).simplify(1 / zoom)
        paths[each.rank] += "M" + " ".join(f"{x * zoom:.0f},{y * zoom:.0f}" for x, y in line.coords)
    return sorted(paths.items())
