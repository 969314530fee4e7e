"""Saving assets, their sections and their surveys."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from inspection import grading
from inspection.editing import bulk, scales
from inspection.editing.photos import change_each
from inspection.editing.signing import check_open
from inspection.models import Asset, Kind, Photo, Section, Survey, WorkOrder

ROAD_SECTION_M = 500
MOST_ROAD_SECTIONS = 40
SHAPE = ("length_m", "width_m", "spans", "designator")  # what an asset's first sections follow

_shape = attrgetter(*SHAPE)
_OUTLINE = "name", "start_m", "length_m", "width_m"
_SETTINGS = "material", "standard", "slab_length_m", "unit_length_m", "by_length"  # none of which a first section has
_outline = itemgetter(*_OUTLINE)


class _Stored(NamedTuple):
    """A section, as far as reshaping asks. Model instances would take several times as long."""

    pk: int
    outline: tuple[Any, ...]
    has_settings: bool


def save_asset(asset: Asset) -> None:
    """A new asset gets a first set of sections. A corrected value loses the import's remark on it."""
    with transaction.atomic():
        before = Asset.objects.filter(pk=asset.pk).first()
        if before and asset.remarks:
            kept = (name for name in asset.remarks if getattr(asset, name) == getattr(before, name))
            asset.remarks = {name: asset.remarks[name] for name in kept} or None
        asset.save()
        if before is None:
            Section.objects.bulk_create(first_sections(asset))
        else:
            _follow_change(asset, before)
        grading.summarise_asset(asset)
    grading.catch_up(asset.network_id)


def add_assets(assets: list[Asset]) -> None:
    """As `save_asset`, for many new ones. With no surveys, they have nothing to summarise."""
    for asset, pk in zip(assets, bulk.insert(Asset, list(map(vars, assets))), strict=True):
        asset.pk = pk
    _add_sections(assets)


def update_assets(changes: list[tuple[Asset, Asset]], fields: Collection[str]) -> None:
    """As `save_asset`, for many (asset, before) that `check_reshape` has passed. The caller then catches up."""
    bulk.overwrite(Asset, [vars(asset) for asset, _before in changes], fields)
    ids = [asset.pk for asset, _before in changes]
    in_use = {
        *Survey.objects.filter(asset__in=ids).values_list("asset", flat=True),
        *WorkOrder.objects.filter(section__asset__in=ids).values_list("section__asset", flat=True),
    }
    resized: list[bulk.Row] = []
    divided_anew = []
    for asset, before in changes:
        if asset.pk in in_use:
            _follow_change(asset, before)
            grading.summarise_asset(asset)
        elif (following := _following(asset, before)) is not None:
            resized += following
        elif _is_untouched(before):
            divided_anew.append(asset)
    bulk.overwrite(Section, resized, _OUTLINE)
    if divided_anew:
        Section.objects.filter(asset__in=divided_anew).delete()
        _add_sections(divided_anew)


def _add_sections(assets: list[Asset]) -> None:
    bulk.insert(Section, [row for asset in assets for row in _first_rows(asset)])


def _follow_change(asset: Asset, before: Asset) -> None:
    if _shape(before) != _shape(asset):
        _reshape(asset, before)
    if (before.standard, before.material) != (asset.standard, asset.material):
        grading.mark_stale(Photo.objects.filter(survey__asset=asset))


def first_sections(asset: Asset) -> list[Section]:
    return [Section(**row) for row in _first_rows(asset)]


def section_count(asset: Asset) -> int:
    """At first, a deck per span, a runway in thirds, a road in stretches of about 500 m."""
    if asset.kind == "road":
        return min(max(1, round(asset.length_m / ROAD_SECTION_M)), MOST_ROAD_SECTIONS)
    return (asset.spans or 1) if asset.kind == "bridge" else 3


def _first_rows(asset: Asset) -> list[bulk.Row]:
    names = _section_names(asset.kind, section_count(asset), asset.designator, get_language())
    length_m = asset.length_m / len(names)
    return [
        {"asset_id": asset.pk, "name": name, "start_m": n * length_m, "length_m": length_m, "width_m": asset.width_m}
        for n, name in enumerate(names)
    ]


@lru_cache
def _section_names(kind: str, count: int, designator: str, _language: str) -> list[str]:
    if kind == Kind.BRIDGE:
        return [_("Span %(number)d deck") % {"number": n + 1} for n in range(count)] if count > 1 else [_("Deck")]
    if kind == Kind.RUNWAY:
        ends = [_("%(designator)s end") % {"designator": end.strip()} for end in designator.split("/")]
        first, last = ends if len(ends) == 2 else (_("First third"), _("Last third"))
        return [first, _("Middle third"), last]
    return [_("Section %(number)d") % {"number": n + 1} for n in range(count)]


def load_sections(assets: list[Asset]) -> None:
    """In one query, for many that are about to be reshaped."""
    loaded = _stored_sections(assets)
    for asset in assets:
        vars(asset)["loaded_sections"] = loaded[asset.pk]


def _stored_sections(assets: list[Asset]) -> defaultdict[int, list[_Stored]]:
    found, end = defaultdict(list), 2 + len(_OUTLINE)
    sections = Section.objects.filter(asset__in=[asset.pk for asset in assets])
    for row in sections.values_list("asset", "pk", *_OUTLINE, *_SETTINGS):
        found[row[0]].append(_Stored(row[1], row[2:end], any(row[end:])))
    return found


def _sections(before: Asset) -> list[_Stored]:
    return getattr(before, "loaded_sections", None) or _stored_sections([before])[before.pk]


def _is_untouched(before: Asset) -> bool:
    return [section[1:] for section in _sections(before)] == [(_outline(row), False) for row in _first_rows(before)]


def _following(asset: Asset, before: Asset) -> list[bulk.Row] | None:
    """The sections that follow a corrected size one for one. None if they cannot."""
    if _shape(before) == _shape(asset):
        return []
    sections, fresh = _sections(before), _first_rows(asset)
    if len(fresh) != len(sections) or not _is_untouched(before):
        return None
    return [{"id": old.pk, **new} for old, new in zip(sections, fresh, strict=True)]


def _are_replaceable(before: Asset) -> bool:
    return _is_untouched(before) and not before.sections.exclude(photos=None, work_orders=None).exists()


def check_reshape(asset: Asset, before: Asset) -> None:
    """Sections that nobody has edited follow a corrected size. Others are people's work, and must still fit."""
    if asset.length_m >= before.length_m or _following(asset, before) is not None:
        return
    outside = [section.name for section in before.sections.all() if section.overhangs(asset)]
    if outside and not _are_replaceable(before):
        message = _("%(names)s would end beyond the asset. Shorten or delete sections first.")
        raise ValidationError({"length_m": message % {"names": ", ".join(outside[:5])}})


def _reshape(asset: Asset, before: Asset) -> None:
    check_reshape(asset, before)
    if following := _following(asset, before):
        for row in following:
            _store_section(Section(**row))
    elif _are_replaceable(before):
        Section.objects.filter(asset=asset).delete()
        Section.objects.bulk_create(first_sections(asset))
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
