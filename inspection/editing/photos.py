"""Scaling, filing, placing, reviewing and retrying photos."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading, units
from inspection.jobs.waking import enqueue
from inspection.models import Analysis, Asset, Crack, Gap, Photo, Review, Section, Survey, User
from inspection.models.photos import COARSEST_MM_PER_PX, FINEST_MM_PER_PX
from inspection.models.surveys import SAME_VISIT

TYPED_UNCERTAINTY = 0.02
CLICK_ERROR_PX = 2
SHORTEST_SPAN_PX = 20
UNPLACED = {"station_m": None, "offset_m": 0, "rotation_deg": 0}


def typed_scale(mm_per_px: float | None) -> dict[str, Any]:
    """A photo's calibration fields. None takes the scale away."""
    return {
        "mm_per_px": mm_per_px,
        "scale_source": Photo.ScaleSource.TYPED if mm_per_px else "",
        "scale_uncertainty": TYPED_UNCERTAINTY if mm_per_px else 0,
        "scale_points": None,
    }


def two_point_scale(photo: Photo, points: Sequence[Sequence[float]], distance_mm: float) -> dict[str, Any]:
    if not all(-1 <= x <= photo.width_px and -1 <= y <= photo.height_px for x, y in points):
        raise ValidationError(_("Both points must lie on the photo."))
    span_px = math.dist(*points)
    if span_px < SHORTEST_SPAN_PX:
        raise ValidationError(_("The two points must be at least 20 pixels apart."))
    if not FINEST_MM_PER_PX <= distance_mm / span_px <= COARSEST_MM_PER_PX:
        least, most = (units.width().show(span_px * limit) for limit in (FINEST_MM_PER_PX, COARSEST_MM_PER_PX))
        raise ValidationError(
            _("The distance must be between %(least)s and %(most)s.") % {"least": least, "most": most}
        )
    return {
        "mm_per_px": distance_mm / span_px,
        "scale_source": Photo.ScaleSource.POINTS,
        "scale_uncertainty": math.hypot(TYPED_UNCERTAINTY, CLICK_ERROR_PX / span_px),
        "scale_points": [[round(x, 1), round(y, 1)] for x, y in points],
    }


def change(photos: QuerySet[Photo], **fields: Any) -> int:
    """Set fields on photos of one network, and regrade them."""
    photos = Photo.objects.filter(pk__in=list(photos.values_list("pk", flat=True)))
    count = _set(photos, **fields)
    _regrade(photos)
    return count


@transaction.atomic
def _set(photos: QuerySet[Photo], **fields: Any) -> int:
    grading.mark_stale(photos)
    return photos.update(**fields)


def _regrade(photos: QuerySet[Photo]) -> None:
    if network_id := photos.values_list("network", flat=True).first():
        grading.catch_up(network_id)


def only_section(asset: Asset) -> Section | None:
    sections = list(asset.sections.all()[:2])
    return sections[0] if len(sections) == 1 else None


def check_section(section: Section | None, asset: Asset | None) -> None:
    if section and section.asset != asset:
        raise ValidationError({"section": _("That section is not part of this asset.")})


def move(photos: QuerySet[Photo], survey: Survey | None, section: Section | None) -> int:
    """To a survey, or back to the unfiled ones. A photo that changes section loses its place on the drawing."""
    check_section(section, survey.asset if survey else None)
    if survey and photos.exclude(network=survey.asset.network_id).exists():
        raise ValidationError({"survey": _("That survey is in another network.")})
    section = section or (only_section(survey.asset) if survey else None)
    with transaction.atomic():
        moved = list(photos.values_list("pk", flat=True))
        leaving = Photo.objects.filter(pk__in=moved)
        (leaving.exclude(section=section) if section else leaving).update(**UNPLACED)
        _set(leaving, survey=survey, section=section)
    _regrade(leaving)
    return len(moved)


def file_by_date(photos: QuerySet[Photo], asset: Asset, section: Section | None, *, day: date | None) -> list[Survey]:
    """Put each photo in the asset's survey within a week of its camera's date, opening one where there is none.

    A photo without a date takes `day`, or else the latest date among the others, or else today.
    """
    check_section(section, asset)
    taken = dict(photos.values_list("pk", "taken_on"))
    latest = max(filter(None, taken.values()), default=None)
    days = {pk: taken_on or day or latest for pk, taken_on in taken.items()}
    surveys = []
    for each in sorted(set(days.values()), key=lambda each: each or date.max):
        by_camera = each in taken.values()
        dated_by = "opening" if each is None else "camera" if by_camera else "person"
        surveys.append(_survey_near(asset, each or timezone.localdate(), dated_by))
        move(Photo.objects.filter(pk__in=[pk for pk in days if days[pk] == each]), surveys[-1], section)
    return list(dict.fromkeys(surveys))


@transaction.atomic
def _survey_near(asset: Asset, day: date, dated_by: str) -> Survey:
    near = asset.surveys.filter(date__range=(day - SAME_VISIT, day + SAME_VISIT))
    nearest = min(near, key=lambda survey: abs(survey.date - day), default=None)
    return nearest or asset.surveys.create(date=day, dated_by=dated_by)


def place(photo: Photo, section: Section | None, station_m: float | None, offset_m: float, rotation_deg: float) -> None:
    """Set a filed photo's section, and its spot there if a station is given."""
    check_section(section, photo.survey.asset if photo.survey else None)
    if station_m is not None:
        if section is None:
            raise ValidationError({"section": _("Choose the section that the photo is placed on.")})
        (first_m, last_m), (left_m, right_m) = section.station_limits_m, section.offset_limits_m
        if not first_m <= station_m <= last_m:
            ends = {"start": units.length().show(section.start_m), "end": units.length().show(section.end_m)}
            message = _("This section's stations run from %(start)s to %(end)s, counted from the asset's start.")
            raise ValidationError({"station_m": message % ends})
        if not left_m <= offset_m <= right_m:
            raise ValidationError({"offset_m": _("This offset is outside the section.")})
    placement = {"station_m": station_m, "offset_m": offset_m, "rotation_deg": rotation_deg % 360}
    change(Photo.objects.filter(pk=photo.pk), section=section, **placement)


def review(crack: Crack, *, by: User, rejected: bool, gauge_width_mm: float | None) -> None:
    """With neither a rejection nor a gauge width, the engineer's earlier word is withdrawn."""
    photo = crack.analysis.photo
    with transaction.atomic():
        Review.objects.filter(crack=crack).delete()
        if rejected or gauge_width_mm is not None:
            photo.reviews.create(
                crack=crack, points=crack.points, rejected=rejected, gauge_width_mm=gauge_width_mm, by=by
            )
        grading.mark_stale(Photo.objects.filter(pk=photo.pk))
    grading.catch_up(photo.network_id)


def retry(photo: Photo) -> None:
    with transaction.atomic():
        failed = Photo.objects.filter(pk=photo.pk, gap=Gap.FAILED)
        if failed.update(gap=Gap.WAITING, stale=True):
            enqueue(Analysis(photo=photo))
    grading.catch_up(photo.network_id)
