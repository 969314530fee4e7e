"""Saving assets, their sections and their surveys."""

from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import grading
from inspection.editing import scales
from inspection.editing.photos import change_each
from inspection.editing.signing import check_open
from inspection.models import Asset, Kind, Photo, Section, Survey

ROAD_SECTION_M = 500
MOST_ROAD_SECTIONS = 40


def save_asset(asset: Asset) -> None:
    """A new asset gets a first set of sections."""
    with transaction.atomic():
        before = Asset.objects.filter(pk=asset.pk).first()
        asset.save()
        if before is None:
            Section.objects.bulk_create(first_sections(asset))
        else:
            if _shape(before) != _shape(asset):
                _reshape(asset, before)
            if (before.standard, before.material) != (asset.standard, asset.material):
                grading.mark_stale(Photo.objects.filter(survey__asset=asset))
        grading.summarise_asset(asset)
    grading.catch_up(asset.network_id)


def first_sections(asset: Asset) -> list[Section]:
    """A deck per span, a runway in thirds, a road in stretches of about 500 m."""
    if asset.kind == Kind.BRIDGE:
        spans = asset.spans or 1
        names = [_("Span %(number)d deck") % {"number": n + 1} for n in range(spans)] if spans > 1 else [_("Deck")]
    elif asset.kind == Kind.RUNWAY:
        ends = [_("%(designator)s end") % {"designator": end.strip()} for end in asset.designator.split("/")]
        first, last = ends if len(ends) == 2 else (_("First third"), _("Last third"))
        names = [first, _("Middle third"), last]
    else:
        count = min(max(1, round(asset.length_m / ROAD_SECTION_M)), MOST_ROAD_SECTIONS)
        names = [_("Section %(number)d") % {"number": n + 1} for n in range(count)]
    length_m = asset.length_m / len(names)
    return [
        Section(asset=asset, name=name, start_m=n * length_m, length_m=length_m, width_m=asset.width_m)
        for n, name in enumerate(names)
    ]


def _shape(asset: Asset) -> tuple[object, ...]:
    return asset.length_m, asset.width_m, asset.spans, asset.designator


def _reshape(asset: Asset, before: Asset) -> None:
    """Sections that nobody has edited follow a corrected size. Others are people's work, and must still fit."""

    def outline(sections: list[Section]) -> list[tuple[object, ...]]:
        return [
            (
                s.name,
                s.start_m,
                s.length_m,
                s.width_m,
                s.material,
                s.standard,
                s.slab_length_m,
                s.unit_length_m,
                s.by_length,
            )
            for s in sections
        ]

    sections, fresh = list(asset.sections.all()), first_sections(asset)
    untouched = outline(sections) == outline(first_sections(before))
    if untouched and len(fresh) == len(sections):
        for old, new in zip(sections, fresh, strict=True):
            new.pk = old.pk
            _store_section(new)
    elif untouched and not asset.sections.exclude(photos=None, work_orders=None).exists():
        asset.sections.all().delete()
        Section.objects.bulk_create(fresh)
    elif outside := [section.name for section in sections if section.overhangs(asset)]:
        message = _("%(names)s would end beyond the asset. Shorten or delete sections first.")
        raise ValidationError({"length_m": message % {"names": ", ".join(outside[:5])}})
    asset.surveys.filter(is_signed=False).update(stale=True)


def save_section(section: Section) -> None:
    with transaction.atomic():
        _store_section(section)
        grading.summarise_asset(section.asset)
    grading.catch_up(section.asset.network_id)


def _store_section(section: Section) -> None:
    """Photos whose spot is no longer on the section go back to being unplaced."""
    section.save()
    outside = section.photos.exclude(station_m__range=section.station_limits_m, offset_m__range=section.offset_limits_m)
    outside.exclude(survey__is_signed=True).update(station_m=None, offset_m=0, placed_by="")
    grading.mark_stale(section.photos.all())


def save_survey(survey: Survey, *, day: date | None) -> None:
    """With no day given, the survey takes its date from its photos' camera."""
    survey.dated_by = Survey.DatedBy.PERSON if day else Survey.DatedBy.OPENING
    survey.date = day or survey.date or timezone.localdate()
    survey.stale = True
    with transaction.atomic():
        check_open(pk=survey.pk)
        if survey.rig and survey.rig.network_id != survey.asset.network_id:
            raise ValidationError({"rig": _("That rig is in another network.")})
        survey.save(update_fields=["date", "dated_by", "crew", "notes", "rig", "stale"] if survey.pk else None)
    if rig := survey.rig:
        change_each(survey.photos.filter(mm_per_px=None), lambda photo: scales.if_usable(scales.from_rig, photo, rig))
    grading.catch_up(survey.asset.network_id)
    survey.refresh_from_db()
