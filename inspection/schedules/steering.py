"""What people do to schedules and their runs."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.models import Analysis, Job, Network, User
from inspection.models.growth import Comparison
from inspection.models.schedules import Reanalysis, Rerun, Schedule, Scope
from inspection.schedules import scope, timing
from inspection.trail import actors

State = Reanalysis.State
TIMING = ("repeat", "first_on", "at", "time_zone", "is_on")


def add_defaults() -> None:
    for network in Network.objects.exclude(schedules__is_default=True):
        with actors.unrecorded():  # no doing of whoever opens the page
            Schedule.objects.get_or_create(network=network, is_default=True, defaults={"name": _("After a new model")})


@transaction.atomic
def save(schedule: Schedule) -> None:
    stored = Schedule.objects.filter(pk=schedule.pk).first()
    schedule.methods = sorted(set(schedule.methods))
    schedule.models_key = stored.models_key if stored else scope.models_key(schedule)
    if stored and all(getattr(stored, name) == getattr(schedule, name) for name in TIMING):
        schedule.next_at = stored.next_at
    else:
        schedule.next_at = timing.next_after(schedule, timezone.now())
        if schedule.is_on and schedule.repeat == Schedule.Repeat.ONCE and not schedule.next_at:
            raise ValidationError({"first_on": _("That time has passed.")})
    schedule.save()
    Network.changed(schedule.network_id)


@transaction.atomic
def delete(schedule: Schedule) -> None:
    """Its runs' reports stay."""
    if schedule.is_default:
        raise ValidationError(_("The default schedule stays, but you can keep it from starting by itself."))
    if is_busy(schedule):
        raise ValidationError(_("Cancel its run first."), code="conflict")
    schedule.delete()
    Network.changed(schedule.network_id)


def is_busy(schedule: Schedule) -> bool:
    return schedule.runs.filter(finished_at=None).exists()


@transaction.atomic
def start(schedule: Schedule, *, by: User | None) -> Reanalysis:
    if is_busy(schedule):
        raise ValidationError(_("Its last run has not ended."), code="conflict")
    Network.changed(schedule.network_id)
    copied = {field.name: getattr(schedule, field.name) for field in Scope._meta.fields}
    return schedule.runs.create(network=schedule.network, started_by=by, **copied)


def pause(run: Reanalysis) -> None:
    _move(run, [State.RUNNING], State.PAUSED)


def resume(run: Reanalysis) -> None:
    _move(run, [State.PAUSED], State.RUNNING)


def cancel(run: Reanalysis) -> None:
    """What it has done stays, and is reported."""
    _move(run, [State.RUNNING, State.PAUSED], State.CANCELLING)


def starts_on_change(network: Network, method: str) -> Schedule | None:
    """The schedule that answers a new version of this method, if there is one."""
    add_defaults()
    waiting = network.schedules.filter(is_on=True, repeat=Schedule.Repeat.MODEL)
    return next((each for each in waiting if method in scope.methods_of(each)), None)


@transaction.atomic
def _move(run: Reanalysis, sources: list[State], target: State) -> None:
    if not Reanalysis.objects.filter(pk=run.pk, state__in=sources).update(state=target):
        raise ValidationError(_("This run has just changed, or has ended. Look again."), code="conflict")
    run.state = target
    if target != State.RUNNING:
        with actors.unrecorded():
            _withdraw(run)
    Network.changed(run.network_id)


def _withdraw(run: Reanalysis) -> None:
    """Jobs stay that a person has asked for since, or that a comparison waits for."""
    waiting = Analysis.objects.filter(rerun__run=run, state=Job.State.QUEUED, urgency=Rerun.URGENCY)
    waiting.exclude(Exists(Comparison.objects.filter(extra_run=OuterRef("pk")))).delete()
