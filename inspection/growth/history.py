"""One crack through the surveys, along the stored chain of its changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from inspection.models import Photo
from inspection.models.growth import CrackChange, Pairing

GEOMETRY = ("lines", "earlier_lines", "added", "beyond")
BULKY = ("sketch", "cells", "covered", "footprint", "bookings")


@dataclass(frozen=True)
class Entry:
    photo: Photo
    numbers: list[int]
    reading: dict[str, Any] | None
    change: CrackChange | None  # since the entry before


def of_crack(photo: Photo, number: int) -> list[Entry]:
    """The oldest first. Empty for a crack that is in no comparison."""
    back, forward = list(_back(photo.pk, {number}))[::-1], list(_forward(photo.pk, {number}))
    if not (changes := back + forward):
        return []
    first = changes[0]
    ids = [first.earlier_id, *(change.comparison.photo_id for change in changes)]
    photos = Photo.objects.select_related("survey").defer(*BULKY).in_bulk(ids)
    numbers = [number for pk, number in first.sources if pk == first.earlier_id]
    later = [Entry(photos[each.comparison.photo_id], each.numbers, each.after, each) for each in changes]
    return [Entry(photos[first.earlier_id], numbers, first.before, None), *later]


def same_spot(photo: Photo) -> list[Photo]:
    """From each other survey that it has been registered with, the photo that shares most with it."""
    matched = Pairing.objects.filter(share__gt=0).order_by("share")
    ids = [*matched.filter(after=photo).values_list("before", flat=True)]
    ids += matched.filter(before=photo).values_list("after", flat=True)
    others = Photo.objects.filter(survey__asset__surveys=photo.survey_id).exclude(survey=photo.survey_id)
    found = others.select_related("survey").defer(*BULKY).in_bulk(ids) if photo.survey_id else {}
    best = {other.survey.date: other for pk in ids if (other := found.get(pk)) and other.survey}
    return [best[day] for day in sorted(best, reverse=True)]


def _back(photo_id: int, numbers: set[int]) -> Iterator[CrackChange]:
    passed = set()  # while re-dated surveys are being compared again, the chain may have a loop
    while numbers and photo_id not in passed:
        passed.add(photo_id)
        rows = CrackChange.objects.filter(comparison__photo=photo_id).values_list("pk", "numbers")
        if not (change := _load([pk for pk, own in rows if numbers.intersection(own)])):
            return
        yield change
        photo_id, numbers = change.earlier_id, {number for pk, number in change.sources if pk == change.earlier_id}


def _forward(photo_id: int, numbers: set[int]) -> Iterator[CrackChange]:
    passed = set()
    while numbers and photo_id not in passed:
        passed.add(photo_id)
        later = Pairing.objects.filter(before=photo_id, share__gt=0).values("after")
        rows = CrackChange.objects.filter(comparison__photo__in=later).values_list("pk", "sources")
        wanted = [pk for pk, sources in rows if any(of == photo_id and number in numbers for of, number in sources)]
        if not (change := _load(wanted)):
            return
        yield change
        photo_id, numbers = change.comparison.photo_id, set(change.numbers)


def _load(ids: list[int]) -> CrackChange | None:
    rows = CrackChange.objects.filter(pk__in=ids).select_related("comparison__repair", "overruled_by")
    return rows.defer(*GEOMETRY).order_by("comparison__survey__date", "-is_counted", "pk").first()
