"""Keeps stored grades in step with measurements, scales, reviews and standards. It runs no inference.

An edit marks rows stale in its own transaction and then calls `catch_up`. Whatever that leaves, because the edit was
large or the process died, the sweeper finishes.
"""

import time

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from inspection.grading.assets import summarise_asset
from inspection.grading.photos import summarise_photo
from inspection.grading.surveys import summarise_survey
from inspection.models import Asset, Gap, Network, Photo, Survey

QUICK_SURVEY = 150  # photos

__all__ = ["catch_up", "mark_stale", "regrade", "summarise_asset"]


def mark_stale(photos: QuerySet[Photo]) -> None:
    """Call before moving or deleting photos, so that the surveys they leave are worked out again too.

    A signed survey is never regraded.
    """
    photos = photos.exclude(survey__is_signed=True)
    Survey.objects.filter(pk__in=photos.values("survey")).update(stale=True)
    photos.update(stale=True)


def catch_up(network_id: int | None = None, *, seconds: float = 2, leave_busy: bool = False) -> None:
    """Regrade stale photos, then their surveys and assets, each in a short transaction.

    `leave_busy` leaves surveys that still await analyses to the sweeper: adding up a whole survey after each of its
    photos would take quadratic time.
    """
    deadline = time.monotonic() + seconds
    photos = Photo.objects.filter(stale=True)
    surveys = Survey.objects.filter(stale=True).exclude(pk__in=photos.exclude(survey=None).values("survey"))
    if network_id:
        photos, surveys = photos.filter(network=network_id), surveys.filter(asset__network=network_id)
    if leave_busy:
        waiting = Photo.objects.filter(gap=Gap.WAITING, survey=OuterRef("pk"))
        surveys = surveys.exclude(Exists(waiting))
    while time.monotonic() < deadline and (_next_survey(surveys) or _next_photo(photos)):
        pass


def regrade(photo: Photo) -> None:
    """One photo at once. A large survey's totals are left to the sweeper, so that review stays quick."""
    _next_photo(Photo.objects.filter(pk=photo.pk, stale=True))
    if photo.survey and photo.survey.photos.count() <= QUICK_SURVEY:
        catch_up(photo.network_id)


def _next_photo(stale: QuerySet[Photo]) -> bool:
    if not stale.exists():
        return False
    with transaction.atomic():
        locked = stale.select_for_update(of=["self"]).select_related(
            "analysis__filter", "section__asset", "survey__asset"
        )
        if photo := locked.first():
            summarise_photo(photo)
            Survey.objects.filter(photos=photo).update(stale=True)
            Network.changed(photo.network_id)
    return True


def _next_survey(stale: QuerySet[Survey]) -> bool:
    if not stale.exists():
        return False
    with transaction.atomic():
        if survey := stale.first():
            survey.asset = Asset.objects.select_for_update().get(pk=survey.asset_id)
            summarise_survey(survey)
            summarise_asset(survey.asset)
    return True
