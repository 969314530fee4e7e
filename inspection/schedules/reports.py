"""What a run has changed: each condition's cracks, grade and rank, before and after."""

import time
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from inspection.models import Condition, Job, Network, Photo, Survey
from inspection.models.conditions import ranked
from inspection.models.schedules import Reanalysis, Regrade

STEP = 100
State = Reanalysis.State


def ranking_of(network: Network) -> list[int]:
    return list(ranked(network.conditions.all()).values_list("pk", flat=True))


def note_kept(run_id: int) -> None:
    Reanalysis.objects.filter(pk=run_id).update(kept=F("kept") + 1)


def note_adopted(run_id: int, photo: Photo) -> None:
    """In the transaction that gives the photo its new run, so before anything is regraded."""
    Reanalysis.objects.filter(pk=run_id).update(adopted=F("adopted") + 1)
    condition = Condition.objects.filter(survey=photo.survey_id, section=photo.section_id).first()
    if condition and not Regrade.objects.filter(run=run_id, condition=condition).exists():
        Regrade.objects.create(run_id=run_id, condition=condition, before=_figures(condition))


def finish(run: Reanalysis, *, deadline: float) -> None:
    """Once the grades have settled. A long report takes several calls."""
    pending = run.regrades.filter(after__isnull=True).select_related("condition").order_by("pk")
    if pending.exists():
        if _unsettled(Survey.objects.filter(pk__in=pending.values("condition__survey"))):
            return
        before, after = (_places(each) for each in (run.ranking, ranking_of(run.network)))
        while step := list(pending.all()[:STEP]):
            for row in step:
                _complete(row, before.get(row.condition_id), after.get(row.condition_id))
            Regrade.objects.bulk_update(step, ["before", "after", "has_changed", "has_new_grade"])
            if time.monotonic() > deadline:
                return
    this, end = Reanalysis.objects.filter(pk=run.pk), {"finished_at": timezone.now(), "ranking": []}
    with transaction.atomic():
        if this.filter(state=State.CANCELLING).update(state=State.CANCELLED, **end):
            run.reruns.all().delete()
        this.filter(state=State.RUNNING).update(state=State.DONE, total=F("done") + F("failed"), **end)
        Network.changed(run.network_id)


def changes(run: Reanalysis) -> QuerySet[Regrade]:
    rows = run.regrades.filter(has_changed=True) if run.finished_at else run.regrades.none()
    return rows.select_related("condition__survey__asset", "condition__section")


def totals(run: Reanalysis) -> dict[str, int]:
    return run.regrades.aggregate(
        regraded=Count("pk"),
        changed=Count("pk", filter=Q(has_changed=True)),
        new_grades=Count("pk", filter=Q(has_new_grade=True)),
    )


def _unsettled(surveys: QuerySet[Survey]) -> bool:
    """Comparisons too, since decisions that they carry over count in the grades."""
    causes = (
        Q(stale=True),
        Q(matchings__state__in=Job.UNFINISHED),
        Q(asset__comparings__state__in=Job.UNFINISHED),
        Q(comparisons__extra_run__state__in=Job.UNFINISHED),
    )
    return any(surveys.filter(cause).exists() for cause in causes)


def _places(ranking: list[int]) -> dict[int, int]:
    return {pk: place for place, pk in enumerate(ranking, start=1)}


def _complete(row: Regrade, rank_before: int | None, rank_after: int | None) -> None:
    row.before["rank"], row.after = rank_before, _figures(row.condition) | {"rank": rank_after}
    row.has_changed, row.has_new_grade = row.before != row.after, row.before["grade"] != row.after["grade"]


def _figures(condition: Condition) -> dict[str, Any]:
    photos = Photo.objects.filter(survey=condition.survey_id, section=condition.section_id)
    return {
        "cracks": photos.aggregate(count=Sum("crack_count"))["count"] or 0,
        "length_m": round(sum(condition.lengths_m), 2) if condition.seen_m2 else None,
        "grade": condition.grade,
        "band": condition.band,
        "index": None if condition.index is None else round(condition.index, 1),
    }
