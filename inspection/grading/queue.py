"""The order of review: first what could change a grade, then the rest at random, so that any first few are a sample."""

import math
from dataclasses import dataclass
from enum import IntEnum

from django.db.models import Count, Q, QuerySet

from inspection.models import Photo, Survey

_PER_REASON = 10_000_000
SAMPLE_SHARE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 0.1, 5, 50


class Reason(IntEnum):
    DISPUTED = 0
    DOUBTFUL = 1
    SEVERE = 2
    ROUTINE = 3


def reason_for(photo: Photo) -> Reason:
    if any(photo.disputes.values()):
        return Reason.DISPUTED
    if photo.to_check or photo.outline_needs_a_look or photo.carried:
        return Reason.DOUBTFUL
    return Reason.SEVERE if photo.worst_rank > 1 else Reason.ROUTINE


def order_of(photo: Photo) -> int | None:
    """A reviewed photo keeps the place that it had, which says whether it was part of the sample."""
    if photo.reviewed or not (photo.analysis and photo.survey):
        return photo.review_order if photo.reviewed else None
    reason, lot = reason_for(photo), int(photo.sha256[:8], 16) % 1_000_000
    return reason * _PER_REASON + lot + (0 if reason == Reason.ROUTINE else (4 - photo.worst_rank) * 1_000_000)


def orders_for(reason: int) -> tuple[int, int]:
    return reason * _PER_REASON, (reason + 1) * _PER_REASON - 1


def waiting(photos: QuerySet[Photo]) -> QuerySet[Photo]:
    return photos.filter(reviewed="", review_order__isnull=False).order_by("review_order", "pk")


@dataclass(frozen=True)
class Progress:
    photos: int
    seen: int
    flagged: int  # still waiting, as are the next two
    sample: int
    rest: int

    @property
    def required(self) -> int:
        return self.flagged + self.sample

    @property
    def share_seen(self) -> float:
        return self.seen / max(self.photos, 1)


def progress(survey: Survey) -> Progress:
    """The sample is the first of the routine photos by lot, so that nobody can pick it."""
    routine_from = Reason.ROUTINE * _PER_REASON
    counts = survey.photos.aggregate(
        photos=Count("pk"),
        seen=Count("pk", filter=Q(reviewed=Photo.Reviewed.SEEN)),
        flagged=Count("pk", filter=Q(reviewed="", review_order__lt=routine_from)),
        routine=Count("pk", filter=Q(reviewed="", review_order__gte=routine_from)),
    )
    routine = counts.pop("routine")
    if not routine:
        return Progress(**counts, sample=0, rest=0)
    pool = survey.photos.filter(review_order__gte=routine_from).order_by("review_order", "pk")
    size = min(max(math.ceil(SAMPLE_SHARE * pool.count()), SMALLEST_SAMPLE), LARGEST_SAMPLE)
    sample = sum(not reviewed for reviewed in pool.values_list("reviewed", flat=True)[:size])
    return Progress(**counts, sample=sample, rest=routine - sample)
