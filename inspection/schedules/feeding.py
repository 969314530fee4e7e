"""Hands a run's analyses to the workers a few hundred at a time, so that no write is long and a pause is prompt."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Max, QuerySet

from inspection.editing import runs
from inspection.models import Analysis, Job, Network, Photo
from inspection.models.schedules import Reanalysis, Rerun
from inspection.queues.waking import enqueue_all
from inspection.schedules import reports, scope

WINDOW = 200  # analyses of one run in the queue at once


def begin(run: Reanalysis) -> None:
    run.last_photo = run.network.photos.aggregate(last=Max("pk"))["last"] or 0
    total = sum(_left(run, method).count() for method in scope.methods_of(run))
    ranking = reports.ranking_of(run.network) if total else []
    Reanalysis.objects.filter(pk=run.pk, total=None).update(total=total, last_photo=run.last_photo, ranking=ranking)
    Network.changed(run.network_id)


def count_ended(run: Reanalysis) -> None:
    ended = run.reruns.filter(analysis__state__in=(Job.State.DONE, Job.State.FAILED))
    if not ended.exists():
        return
    with transaction.atomic():
        states = dict(ended.values_list("pk", "analysis__state"))
        done = sum(state == Job.State.DONE for state in states.values())
        Rerun.objects.filter(pk__in=states).delete()
        Reanalysis.objects.filter(pk=run.pk).update(done=F("done") + done, failed=F("failed") + len(states) - done)
        Network.changed(run.network_id)


def feed(run: Reanalysis) -> bool:
    """Returns whether anything is left to do. The search is made outside the write, which the cursor guards."""
    room = WINDOW - run.reruns.count()
    wanted, cursor = _next(run, room) if room > 0 and run.cursor < run.last_photo else ([], run.cursor)
    withdrawn = run.reruns.filter(analysis=None)
    if cursor != run.cursor or withdrawn.exists():
        with transaction.atomic():
            this = Reanalysis.objects.filter(pk=run.pk, state=Reanalysis.State.RUNNING, cursor=run.cursor)
            if not this.update(cursor=cursor):
                return True
            wanted += withdrawn.values_list("photo", "method")
            withdrawn.delete()
            _enqueue(run, wanted)
    return cursor < run.last_photo or run.reruns.exists()


def _left(run: Reanalysis, method: str) -> QuerySet[Photo]:
    return scope.photos_for(run, method).filter(pk__gt=run.cursor, pk__lte=run.last_photo)


def _next(run: Reanalysis, room: int) -> tuple[list[tuple[int, str]], int]:
    """Photos with their methods, and the cursor after them. A photo's methods go together."""
    found = sorted(
        (pk, method)
        for method in scope.methods_of(run)
        for pk in _left(run, method).order_by("pk").values_list("pk", flat=True)[:room]
    )
    cursor = found[room - 1][0] if len(found) >= room else run.last_photo
    return [each for each in found if each[0] <= cursor], cursor


def _enqueue(run: Reanalysis, wanted: Sequence[tuple[int, str]]) -> None:
    for method in sorted({method for _, method in wanted}):
        plan = runs.planned(run.network, method, urgency=Rerun.URGENCY)
        photos = Photo.objects.filter(pk__in=[pk for pk, each in wanted if each == method]).order_by("pk")
        enqueue_all(jobs := [Analysis(photo_id=pk, **plan) for pk in photos.values_list("pk", flat=True)])
        Rerun.objects.bulk_create(Rerun(run=run, photo_id=job.photo_id, method=method, analysis=job) for job in jobs)
