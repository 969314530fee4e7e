"""Keeps stored grades in step with measurements, scales, reviews and standards. It runs no inference.

An edit marks rows stale in its own transaction and then calls `catch_up`. Whatever that leaves, because the edit was
large or the process died, the sweeper finishes.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from inspection.grading import surveys as survey_totals
from inspection.grading.assets import rank_asset, summarise_asset
from inspection.grading.photos import summarise_photo
from inspection.models import Asset, Band, Gap, Job, Network, Photo, Survey
from inspection.models.schedules import Rerun

QUICK_SURVEY = 150  # photos
ASSETS_AT_ONCE = 10

_is_put_off = ContextVar("is_put_off", default=False)
logger = logging.getLogger(__name__)

__all__ = ["catch_up", "in_one_transaction", "mark_stale", "regrade", "summarise_asset", "to_be_ranked"]


def mark_stale(photos: QuerySet[Photo]) -> None:
    """Call before moving or deleting photos, so that the surveys they leave are worked out again too.

    A signed survey is never regraded.
    """
    photos = photos.exclude(survey__is_signed=True)
    Survey.objects.filter(pk__in=photos.values("survey")).update(stale=True)
    photos.update(stale=True)


@contextmanager
def in_one_transaction(network_id: int) -> Iterator[None]:
    """For several edits that stand or fall together. Regrading waits until they are committed."""
    token = _is_put_off.set(True)
    try:
        with transaction.atomic():
            yield
    finally:
        _is_put_off.reset(token)
    catch_up(network_id)


def catch_up(network_id: int | None = None, *, seconds: float = 2, leave_busy: bool = False) -> None:
    """Regrade stale photos, then their surveys and assets, each in a short transaction.

    `leave_busy` leaves surveys that still await analyses to the sweeper: adding up a whole survey after each of its
    photos would take quadratic time.
    """
    if _is_put_off.get():
        return
    deadline = time.monotonic() + seconds
    photos = Photo.objects.filter(stale=True)
    surveys = Survey.objects.filter(~Exists(photos.filter(survey=OuterRef("pk"))), stale=True)
    assets = to_be_ranked(Asset.objects.filter(network=network_id) if network_id else Asset.objects.all())
    if network_id:
        is_its = Exists(Asset.objects.filter(pk=OuterRef("asset"), network=network_id))  # a join reads all its surveys
        photos, surveys = photos.filter(network=network_id), surveys.filter(is_its)
    if leave_busy:
        waiting = Photo.objects.filter(gap=Gap.WAITING, survey=OuterRef("pk"))
        surveys = surveys.exclude(Exists(waiting))
        again = Rerun.objects.filter(photo__survey=OuterRef("pk"), analysis__state=Job.State.QUEUED)
        surveys = surveys.exclude(Exists(again))
    while time.monotonic() < deadline and (_next_survey(surveys) or _next_photo(photos) or _next_asset(assets)):
        pass


def to_be_ranked(assets: QuerySet[Asset]) -> QuerySet[Asset]:
    """Forecasts move on, so each month every surveyed asset is ranked again."""
    is_old = Q(ranked_on=None) | Q(ranked_on__lt=timezone.localdate().replace(day=1))
    return assets.filter(is_old, surveyed_on__isnull=False).order_by()


def regrade(photo: Photo, *, totals: bool = True) -> None:
    """One photo at once. A large survey's totals are left to the sweeper, so that review stays quick."""
    _next_photo(Photo.objects.filter(pk=photo.pk, stale=True))
    if totals and photo.survey and photo.survey.photos.count() <= QUICK_SURVEY:
        catch_up(photo.network_id)


def _next_photo(stale: QuerySet[Photo]) -> bool:
    in_index_order = stale.order_by("network_id", "pk")  # in any other, SQLite reads every photo
    if (pk := in_index_order.values_list("pk", flat=True).first()) is None:
        return False
    with transaction.atomic():
        locked = Photo.objects.filter(pk=pk, stale=True).select_for_update(of=["self"])
        if photo := locked.select_related("analysis__filter", "section__asset", "survey__asset").first():
            with _or_else(lambda: Photo.objects.filter(pk=photo.pk).update(stale=False, gap=Gap.FAILED)):
                summarise_photo(photo)
            Survey.objects.filter(photos=photo).update(stale=True)
            Network.changed(photo.network_id)
    return True


def _next_survey(stale: QuerySet[Survey]) -> bool:
    if (survey := stale.first()) is None:
        return False

    def give_up() -> None:
        survey.conditions.update(gap=Gap.FAILED, band=Band.UNKNOWN)
        Survey.objects.filter(pk=survey.pk).update(stale=False)
        Asset.objects.filter(pk=survey.asset_id).update(ranked_on=None)  # or else it would keep its old colour

    with _or_else(give_up):
        workings = survey_totals.work_out(survey)
        with transaction.atomic():
            if asset := Asset.objects.select_for_update().filter(pk=survey.asset_id).first():
                survey.asset = asset
                if stale.filter(pk=survey.pk).exists() and survey_totals.store(survey, workings):
                    summarise_asset(asset)
    return True


def _next_asset(stale: QuerySet[Asset]) -> bool:
    if not stale.exists():
        return False
    with transaction.atomic():
        for asset in stale.select_for_update()[:ASSETS_AT_ONCE]:
            with _or_else(partial(Asset.objects.filter(pk=asset.pk).update, ranked_on=timezone.localdate())):
                rank_asset(asset)
    return True


@contextmanager
def _or_else(give_up: Callable[[], object]) -> Iterator[None]:
    """A record that cannot be graded is marked failed, so that it does not hold up all those behind it."""
    try:
        yield
    except DatabaseError:
        raise
    except ObjectDoesNotExist:  # deleted meanwhile
        give_up()
    except Exception:
        logger.exception("Could not grade a photo, a survey or an asset")
        give_up()
