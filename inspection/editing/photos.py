"""Changing many photos at once, and filing them in surveys."""

from collections.abc import Callable
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from detection import methods
from inspection import grading
from inspection.editing import placing, runs
from inspection.editing.signing import check_open
from inspection.grading.surveys import UNMATCHED_KEY
from inspection.models import Asset, Kind, Photo, Section, Survey
from inspection.models.surveys import SAME_VISIT

UNMATCHED: dict[str, Any] = {
    "matched_in": None,
    "precedence": None,
    "covered": None,
    "travel_m": None,
    "clash": None,
    "overlapping": "",
    "carried": {},
}


def change(photos: QuerySet[Photo], **fields: Any) -> int:
    """Set fields on photos of one network, and regrade them."""
    photos = Photo.objects.filter(pk__in=list(photos.values_list("pk", flat=True)))
    count = _set(photos, **fields)
    _regrade(photos)
    return count


def change_each(photos: QuerySet[Photo], fields_for: Callable[[Photo], dict[str, Any]]) -> int:
    """Nothing changes if any photo is refused."""
    changes = {photo.pk: fields_for(photo) for photo in photos.defer("sketch", "cells")}
    for pk, fields in changes.items():
        _set(Photo.objects.filter(pk=pk), **fields)
    _regrade(Photo.objects.filter(pk__in=list(changes)[:1]))
    return len(changes)


def write(photos: QuerySet[Photo], **fields: Any) -> int:
    """Inside a transaction that marks them stale. Frames of a forward-looking rig also get the road's outline."""
    count = photos.update(**fields)
    if fields.get("spacing_m"):
        runs.request(photos.filter(outline__isnull=True), methods.ROAD_FINDER)
    return count


@transaction.atomic
def _set(photos: QuerySet[Photo], **fields: Any) -> int:
    check_open(photos__in=photos)
    grading.mark_stale(photos)
    return write(photos, step=F("step") + 1, **fields)


def _regrade(photos: QuerySet[Photo]) -> None:
    if network_id := photos.values_list("network", flat=True).first():
        grading.catch_up(network_id)


def only_section(asset: Asset) -> Section | None:
    sections = list(asset.sections.all()[:2])
    return sections[0] if len(sections) == 1 else None


def move(photos: QuerySet[Photo], survey: Survey | None, section: Section | None) -> int:
    """To a survey, or back to the unfiled ones. A photo that changes section is placed anew, by its position."""
    placing.check_section(section, survey.asset if survey else None)
    if survey and photos.exclude(network=survey.asset.network_id).exists():
        raise ValidationError({"survey": _("That survey is in another network.")})
    section = section or (only_section(survey.asset) if survey else None)
    with transaction.atomic():
        moved = list(photos.values_list("pk", flat=True))
        leaving = Photo.objects.filter(pk__in=moved)
        check_open(pk=survey.pk if survey else None)
        (leaving.exclude(section=section) if section else leaving).update(**placing.UNPLACED)
        (leaving.exclude(survey=survey) if survey else leaving).update(**UNMATCHED)
        _set(leaving, survey=survey, section=section)
        if survey:
            Survey.objects.filter(pk=survey.pk).update(matched_key=UNMATCHED_KEY, stale=True)
            if survey.asset.kind == Kind.BRIDGE:
                leaving.filter(outline_by=None).update(outline=None)
            sections = [section] if section else list(survey.asset.sections.all())
            for photo in (
                leaving.filter(station_m=None)
                .exclude(latitude=None)
                .only("latitude", "longitude", "heading_deg", "tilt_deg")
            ):
                if spot := placing.by_position(photo, survey.asset, sections):
                    Photo.objects.filter(pk=photo.pk).update(**spot)
    _regrade(leaving)
    return len(moved)


def file_by_date(photos: QuerySet[Photo], asset: Asset, section: Section | None, *, day: date | None) -> list[Survey]:
    """Put each photo in the asset's open survey within a week of its camera's date, opening one where there is none.

    A photo without a date takes `day`, or else the latest date among the others, or else today.
    """
    placing.check_section(section, asset)
    taken = dict(photos.values_list("pk", "taken_on"))
    latest = max(filter(None, taken.values()), default=None)
    days = {pk: taken_on or day or latest for pk, taken_on in taken.items()}
    surveys = []
    for each in sorted(set(days.values()), key=lambda each: each or date.max):
        by_camera = each in taken.values()
        dated_by = "opening" if each is None else "camera" if by_camera else "person"
        surveys.append(survey_near(asset, each or timezone.localdate(), dated_by))
        move(Photo.objects.filter(pk__in=[pk for pk in days if days[pk] == each]), surveys[-1], section)
    return list(dict.fromkeys(surveys))


@transaction.atomic
def survey_near(asset: Asset, day: date, dated_by: str) -> Survey:
    near = asset.surveys.filter(is_signed=False, date__range=(day - SAME_VISIT, day + SAME_VISIT))
    nearest = min(near, key=lambda survey: abs(survey.date - day), default=None)
    return nearest or asset.surveys.create(date=day, dated_by=dated_by)
