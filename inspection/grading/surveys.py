"""A survey's conditions, one per section, from its photos' summaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from inspection.condition import element_states, indices, quantities, sample_units, slabs, standards
from inspection.condition.sample_units import Unit
from inspection.grading import regions
from inspection.jobs.waking import enqueue
from inspection.models import Band, Condition, Gap, Job, Matching, Section, Survey
from inspection.models.assets import grading_basis
from inspection.models.outcomes import most_pressing

URGENT = "Urgent defect"
RETRY_MATCHING_AFTER = timedelta(minutes=1)
SUMMARY = (
    *("pk", "section", "taken_on", "gap", "to_check", "may_spall", "urgent", "seen_m2", "bookings", "worst_rank"),
    *("widest_mm", "region_key", "centre_m", "cells", "analysis__method", "analysis__model_version"),
)
Summary = dict[str, Any]


def summarise_survey(survey: Survey) -> None:
    summaries = [dict(photo) for photo in survey.photos.values(*SUMMARY)]
    by_section: defaultdict[int | None, list[Summary]] = defaultdict(list)
    for photo in summaries:
        by_section[photo["section"]].append(photo)

    sections = survey.asset.sections.in_bulk(list(filter(None, by_section)))
    kept = []
    for section_id, photos in by_section.items():
        section = sections[section_id] if section_id else None
        figures = _condition(survey, section, photos) | {"network_id": survey.asset.network_id}
        kept.append(Condition.objects.update_or_create(survey=survey, section=section, defaults=figures)[0].pk)
    survey.conditions.exclude(pk__in=kept).delete()

    days = Counter(photo["taken_on"] for photo in summaries if photo["taken_on"])
    if days and survey.dated_by != Survey.DatedBy.PERSON:
        survey.date, survey.dated_by = max(days, key=lambda day: (days[day], day)), Survey.DatedBy.CAMERA
    survey.stale = False
    survey.save(update_fields=["date", "dated_by", "stale"])
    failed_long_ago = Q(finished_at__lt=timezone.now() - RETRY_MATCHING_AFTER)
    is_matched = matching_key((photo["pk"], photo["region_key"]) for photo in summaries) == survey.matched_key
    if not is_matched and not survey.matchings.filter(~Q(state=Job.State.DONE) & ~failed_long_ago).exists():
        enqueue(Matching(survey=survey, urgency=Job.MATCHING))


def matching_key(region_keys: Iterable[tuple[int, str]]) -> str:
    """Empty for a survey with nothing to overlap."""
    analysed = sorted(pair for pair in region_keys if pair[1])
    return regions.key_of(analysed) if len(analysed) > 1 else ""


def _condition(survey: Survey, section: Section | None, photos: list[Summary]) -> dict[str, Any]:
    standard, material = grading_basis(survey.asset, section)
    scheme, extent = standards.scheme(standard, material), section or survey.asset
    gaps = {photo["gap"] for photo in photos}
    seen_m2, extent_m2 = sum(photo["seen_m2"] for photo in photos), extent.length_m * extent.width_m
    bookings = quantities.total(booking for photo in photos for booking in photo["bookings"])
    worst_rank, urgent = max(photo["worst_rank"] for photo in photos), any(photo["urgent"] for photo in photos)

    index, grade, band, units, states = None, "", Band.UNKNOWN.value, [], None
    if scheme and (seen_m2 or worst_rank):
        if scheme.index == "pci":
            units = _units(survey, section, scheme, [photo for photo in photos if photo["seen_m2"]])
            index = sample_units.average(units, scheme, section_m2=extent_m2).pci
        else:
            index = indices.rate(bookings, seen_m2, scheme).index
        grade, band = indices.grade_and_band(index, worst_rank, scheme)
        if scheme.standard.element_states:
            by_length = bool(section and section.by_length)
            cells = (cell for photo in photos for cell in photo["cells"])
            states = element_states.total(
                cells, extent=extent.length_m if by_length else extent_m2, by_length=by_length
            )
    if seen_m2 > 1.1 * extent_m2 and not (section and section.by_length):
        gaps.add(Gap.OVERSIZE)
    if band == Band.GOOD and any(gaps):  # what was not graded may be worse
        band = Band.UNKNOWN
    if urgent:
        grade, band = URGENT, Band.POOR
    runs = {(photo["analysis__method"], photo["analysis__model_version"]) for photo in photos}
    return {
        "standard": standard,
        "material": material,
        "model_versions": sorted(f"{method} {version}" for method, version in runs if method),
        "photo_count": len(photos),
        "gap": most_pressing(gaps),
        "to_check": sum(photo["to_check"] for photo in photos),
        "may_spall": any(photo["may_spall"] for photo in photos),
        "urgent": urgent,
        "seen_m2": seen_m2,
        "extent_m2": extent_m2,
        "bookings": bookings,
        "units": units,
        "states": states,
        "worst_rank": worst_rank,
        "widest_mm": max(photo["widest_mm"] for photo in photos),
        "index": index,
        "grade": grade,
        "band": band,
    }


def _units(survey: Survey, section: Section | None, scheme: standards.Scheme, photos: list[Summary]) -> list[Unit]:
    """A photo belongs to the unit that holds its middle. Slabs need a grid, and a place for every cracked photo."""
    layout, grid = (section.layout, section.grid) if section else (None, None)
    found: defaultdict[int, list[tuple[float, list[quantities.Booking]]]] = defaultdict(list)
    if not scheme.by_slab:
        for photo in photos:
            number = layout.number_at(photo["centre_m"]) if layout and photo["centre_m"] is not None else 0
            found[number].append((photo["seen_m2"], photo["bookings"]))
    elif layout and grid and all(photo["cells"] for photo in photos if photo["bookings"]):
        for place, bookings in slabs.book(grid, (cell for photo in photos for cell in photo["cells"]), scheme).items():
            slab = grid.slab(*place)
            found[layout.number_at(slab.centroid.x)].append((slab.area, bookings))

    def unit(number: int) -> Unit:
        start_m, end_m = layout.ends_m(number) if layout and number else (None, None)
        return Unit(
            number=number,
            start_m=start_m,
            end_m=end_m,
            seen_m2=sum(area_m2 for area_m2, _ in found[number]),
            slabs=len(found[number]) if scheme.by_slab else 0,
            bookings=quantities.total(booking for _, bookings in found[number] for booking in bookings),
            additional=[section and section.pk, number] in survey.additional_units,
        )

    return [unit(number) for number in sorted(found)]
