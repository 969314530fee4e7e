"""A survey's conditions, one per section, from its photos' summaries."""

from collections import Counter, defaultdict
from typing import Any

from inspection.condition import indices, quantities, standards
from inspection.models import Band, Condition, Gap, Section, Survey
from inspection.models.assets import grading_basis
from inspection.models.outcomes import most_pressing

SUMMARY = ("section", "taken_on", "gap", "to_check", "may_spall", "seen_m2", "bookings", "worst_rank", "widest_mm")


def summarise_survey(survey: Survey) -> None:
    by_section: defaultdict[int | None, list[dict[str, Any]]] = defaultdict(list)
    days: Counter[Any] = Counter()
    for photo in survey.photos.values(*SUMMARY, "analysis__model_version"):
        by_section[photo["section"]].append(dict(photo))
        days.update([photo["taken_on"]] if photo["taken_on"] else [])

    sections = survey.asset.sections.in_bulk(list(filter(None, by_section)))
    kept = []
    for section_id, photos in by_section.items():
        section = sections[section_id] if section_id else None
        figures = _condition(survey, section, photos) | {"network_id": survey.asset.network_id}
        kept.append(Condition.objects.update_or_create(survey=survey, section=section, defaults=figures)[0].pk)
    survey.conditions.exclude(pk__in=kept).delete()

    if days and survey.dated_by != Survey.DatedBy.PERSON:
        survey.date, survey.dated_by = max(days, key=lambda day: (days[day], day)), Survey.DatedBy.CAMERA
    survey.stale = False
    survey.save(update_fields=["date", "dated_by", "stale"])


def _condition(survey: Survey, section: Section | None, photos: list[dict[str, Any]]) -> dict[str, Any]:
    standard, material = grading_basis(survey.asset, section)
    scheme = standards.scheme(standard, material)
    gaps = {photo["gap"] for photo in photos}
    seen_m2 = sum(photo["seen_m2"] for photo in photos)
    bookings = quantities.total(booking for photo in photos for booking in photo["bookings"])
    worst_rank = max(photo["worst_rank"] for photo in photos)

    index, grade, band = None, "", Band.UNKNOWN.value
    if scheme and (seen_m2 or worst_rank):
        rating = indices.rate(bookings, seen_m2, scheme, worst_rank=worst_rank)
        index, grade, band = rating.index, rating.grade, rating.band
    extent = section or survey.asset
    if seen_m2 > 1.1 * extent.length_m * extent.width_m:
        gaps.add(Gap.OVERSIZE)
    if band == Band.GOOD and any(gaps):  # what was not graded may be worse
        band = Band.UNKNOWN
    return {
        "standard": standard,
        "material": material,
        "model_versions": sorted({photo["analysis__model_version"] for photo in photos} - {None}),
        "photo_count": len(photos),
        "gap": most_pressing(gaps),
        "to_check": sum(photo["to_check"] for photo in photos),
        "may_spall": any(photo["may_spall"] for photo in photos),
        "seen_m2": seen_m2,
        "bookings": bookings,
        "worst_rank": worst_rank,
        "widest_mm": max(photo["widest_mm"] for photo in photos),
        "index": index,
        "grade": grade,
        "band": band,
    }
