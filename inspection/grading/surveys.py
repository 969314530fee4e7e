"""A survey's conditions, one per section, from its photos' summaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from inspection.condition import element_states, estimates, indices, quantities, sample_units, slabs, standards
from inspection.condition.sample_units import Unit
from inspection.grading import regions
from inspection.models import Band, Condition, Gap, Job, Matching, Section, Survey
from inspection.models.conditions import LENGTHS
from inspection.models.outcomes import most_pressing
from inspection.models.sections import grading_basis
from inspection.queues.waking import enqueue

URGENT = "Urgent defect"
UNMATCHED_KEY = "-"
SUMMARY = (
    *("pk", "section", "taken_on", "gap", "to_check", "may_spall", "urgent", "seen_m2", "bookings", "worst_rank"),
    *("widest_mm", "region_key", "centre_m", "cells", "analysis__method", "analysis__model_version"),
    *("filtered", "analysis__filter__version"),
)
Summary = dict[str, Any]


@dataclass(frozen=True)
class Workings:
    inputs: list[Any]
    photos: list[Summary]
    conditions: dict[Section | None, dict[str, Any]]


def work_out(survey: Survey) -> Workings:
    """It only reads, since a runway's slabs can take longer than a write may."""
    inputs = _inputs(survey)
    survey.refresh_from_db()
    by_section: defaultdict[int | None, list[Summary]] = defaultdict(list)
    for photo in inputs[0]:
        by_section[photo["section"]].append(photo)
    sections: dict[Any, Section] = survey.asset.sections.in_bulk(list(filter(None, by_section)))
    conditions = {sections.get(pk): _condition(survey, sections.get(pk), photos) for pk, photos in by_section.items()}
    return Workings(inputs, inputs[0], conditions)


def store(survey: Survey, workings: Workings) -> bool:
    """In a transaction. Returns False, and leaves the survey stale, if anything has changed since `work_out`."""
    if _inputs(survey) != workings.inputs:
        return False
    kept = []
    for section, figures in workings.conditions.items():
        figures = figures | {"network_id": survey.asset.network_id}
        kept.append(Condition.objects.update_or_create(survey=survey, section=section, defaults=figures)[0].pk)
    survey.conditions.exclude(pk__in=kept).delete()

    days = Counter(photo["taken_on"] for photo in workings.photos if photo["taken_on"])
    if days and survey.dated_by != Survey.DatedBy.PERSON:
        survey.date, survey.dated_by = max(days, key=lambda day: (days[day], day)), Survey.DatedBy.CAMERA
    survey.stale = False
    survey.save(update_fields=["date", "dated_by", "stale"])
    is_matched = matching_key((photo["pk"], photo["region_key"]) for photo in workings.photos) == survey.matched_key
    if not is_matched and not survey.matchings.exclude(state=Job.State.DONE).exists():
        enqueue(Matching(survey=survey, urgency=Job.MATCHING))
    return True


def _inputs(survey: Survey) -> list[Any]:
    of_asset = (f"asset__{name}" for name in ("standard", "material", "length_m", "width_m"))
    own = Survey.objects.filter(pk=survey.pk).values("date", "dated_by", "matched_key", "additional_units", *of_asset)
    return [
        list(survey.photos.values(*SUMMARY)),
        list(own),
        list(Section.objects.filter(asset=survey.asset_id).values()),
    ]


def matching_key(region_keys: Iterable[tuple[int, str]]) -> str:
    """Empty for a survey with nothing to overlap."""
    analysed = sorted(pair for pair in region_keys if pair[1])
    return regions.key_of(analysed) if len(analysed) > 1 else ""


def _model(photo: Summary) -> str:
    filtered = f" with filter {photo['analysis__filter__version']}" if photo["filtered"] else ""
    return f"{photo['analysis__method']} {photo['analysis__model_version']}{filtered}"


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
    if not grade and not any(gaps):
        gaps.add(Gap.UNSEEN)
    if band == Band.GOOD and any(gaps):  # what was not graded may be worse
        band = Band.UNKNOWN
    if urgent:
        grade, band = URGENT, Band.POOR
    low, high = None, None
    if scheme and index is not None:
        low, high = estimates.band(bookings, units, scheme, seen_m2=seen_m2, section_m2=extent_m2)
    return {
        "standard": standard,
        "material": material,
        "model_versions": sorted({_model(photo) for photo in photos if photo["analysis__method"]}),
        "photo_count": len(photos),
        "gap": most_pressing(gaps),
        "to_check": sum(photo["to_check"] for photo in photos),
        "may_spall": any(photo["may_spall"] for photo in photos),
        "urgent": urgent,
        "seen_m2": seen_m2,
        "extent_m2": extent_m2,
        "bookings": bookings,
        **{name: sum(b["length_m"] for b in bookings if b["rank"] == rank) for rank, name in enumerate(LENGTHS, 1)},
        "units": units,
        "states": states,
        "worst_rank": worst_rank,
        "widest_mm": max(photo["widest_mm"] for photo in photos),
        "index": index,
        "index_low": low,
        "index_high": high,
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
            additional=bool(section and number in section.units_at(survey.additional_units)),
        )

    return [unit(number) for number in sorted(found)]
