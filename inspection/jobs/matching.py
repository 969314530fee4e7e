"""The job that makes a survey count each spot once."""

from collections.abc import Sequence
from datetime import date, time

from django.db import transaction

from detection.surface import matching
from inspection import grading, pictures
from inspection.grading.sharing import share_out
from inspection.grading.surveys import UNMATCHED_KEY, matching_key
from inspection.models import Matching, Overlap, Photo, Review, Survey
from inspection.queues import leases

NEW_AT_ONCE = 150  # the rest wait for the next job, so that fresh uploads get their turn


def run(job: Matching) -> None:
    survey = job.survey
    analysed = survey.photos.exclude(region_key="").select_related("analysis", "section__asset", "survey__asset")
    photos = sorted(analysed.defer("sketch", "cells", "bookings"), key=_as_taken)
    if is_done := _register(survey, [photo for photo in photos if not photo.spacing_m]):
        _store_shares(survey, photos)
    with transaction.atomic():
        if leases.finish(job):
            key = matching_key((photo.pk, photo.region_key) for photo in photos) if is_done else UNMATCHED_KEY
            Survey.objects.filter(pk=survey.pk, is_signed=False).update(matched_key=key, stale=True)
            survey.matchings.filter(pk__lt=job.pk).delete()
    grading.catch_up(survey.asset.network_id)


def _store_shares(survey: Survey, photos: Sequence[Photo]) -> None:
    overlaps = Overlap.objects.filter(first__survey=survey).values_list("first", "second", "matrix")
    decided = set(Review.objects.filter(photo__survey=survey, ended=None).values_list("photo", flat=True))
    shares = share_out(photos, {(a, b): matrix for a, b, matrix in overlaps}, decided=decided)
    for photo in photos:
        if changed := {name: value for name, value in shares[photo.pk].items() if getattr(photo, name) != value}:
            with transaction.atomic():
                this = Photo.objects.filter(pk=photo.pk, survey=survey, survey__is_signed=False)
                if changed.keys() != {"precedence"}:
                    grading.mark_stale(this)
                this.update(**changed)


def _as_taken(photo: Photo) -> tuple[date, time, str, int]:
    return photo.taken_on or date.min, photo.taken_time or time.min, photo.name, photo.pk


def _register(survey: Survey, photos: Sequence[Photo]) -> bool:
    """Look for overlaps of the photos that are new to the survey. Returns whether none is left."""
    waiting = [photo for photo in photos if photo.matched_in_id != survey.pk]
    later = {photo.pk for photo in waiting[NEW_AT_ONCE:]}
    photos = [photo for photo in photos if photo.pk not in later]
    new = [index for index, photo in enumerate(photos) if photo.matched_in_id != survey.pk]
    features = [pictures.features(photo) for photo in photos] if new else []
    for i, j in matching.likely_pairs(features, new) if new else ():
        if (matrix := matching.register(features[i], features[j])) is not None:
            Overlap.objects.get_or_create(first=photos[i], second=photos[j], defaults={"matrix": matrix.tolist()})
    survey.photos.filter(pk__in=[photos[index].pk for index in new]).update(matched_in=survey)
    return not later
