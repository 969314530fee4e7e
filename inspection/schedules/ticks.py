"""The scheduler's tick. Each write is guarded by what it has read, so ticks may overlap, or die at any point."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from inspection.models.schedules import Reanalysis, Schedule
from inspection.schedules import feeding, reports, scope, steering, timing

REPORT_SECONDS = 1
State = Reanalysis.State
logger = logging.getLogger(__name__)


def tick() -> None:
    """A schedule whose last run has not ended stays due, and starts once when it has."""
    steering.add_defaults()
    unfinished = Reanalysis.objects.filter(finished_at=None)
    idle = Schedule.objects.filter(~Exists(unfinished.filter(schedule=OuterRef("pk"))), is_on=True)
    for schedule in idle.filter(next_at__lte=timezone.now()):
        with _alone(schedule):
            _start(schedule, next_at=timing.next_after(schedule, timezone.now()))
    for schedule in idle.filter(repeat=Schedule.Repeat.MODEL).select_related("network"):
        with _alone(schedule):
            _answer_new_models(schedule)
    busy_networks = set()
    for run in unfinished.select_related("network").defer("ranking").order_by("pk"):
        with _alone(run):
            feeding.count_ended(run)
            if run.state == State.CANCELLING and not run.reruns.exclude(analysis=None).exists():
                reports.finish(run, deadline=time.monotonic() + REPORT_SECONDS)
            elif run.state == State.RUNNING and run.network_id not in busy_networks:
                busy_networks.add(run.network_id)  # one at a time, so that each report holds its own changes
                _advance(run)


def _answer_new_models(schedule: Schedule) -> None:
    key = scope.models_key(schedule)
    if key == schedule.models_key or scope.awaits_older_model(schedule):
        return
    if any(scope.photos_for(schedule, method).exists() for method in scope.methods_of(schedule)):
        _start(schedule, models_key=key)
    else:
        Schedule.objects.filter(pk=schedule.pk).update(models_key=key)


@transaction.atomic
def _start(schedule: Schedule, **answered: object) -> None:
    as_read = Schedule.objects.filter(pk=schedule.pk, **{name: getattr(schedule, name) for name in answered})
    if not steering.is_busy(schedule) and as_read.update(**answered):
        steering.start(schedule, by=None)


def _advance(run: Reanalysis) -> None:
    if run.total is None:
        feeding.begin(run)
        run.refresh_from_db()
    if not feeding.feed(run):
        reports.finish(run, deadline=time.monotonic() + REPORT_SECONDS)


@contextmanager
def _alone(order: scope.Order) -> Iterator[None]:
    """One that breaks holds up no other, and is tried again at the next tick."""
    try:
        yield
    except Exception:
        if type(order).objects.filter(pk=order.pk).exists():
            logger.exception("Could not move on the re-analysis %s", order.pk)
