"""Jobs that have failed for good, and setting them going again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from inspection import grading
from inspection.editing import runs
from inspection.jobs import runner
from inspection.models import Analysis, Job, ModelVersion, Network, Photo
from inspection.queues import workers
from inspection.queues.waking import wake

STEP = 200
KINDS = {str(model._meta.model_name): model for model in runner.KINDS}
LABELS = {
    "analysis": _("Analysis"),
    "batch": _("Import"),
    "comparing": _("Comparison"),
    "demosite": _("Demo"),
    "matching": _("Overlap search"),
    "modelversion": _("Training"),
    "report": _("Report"),
}
SAME_WORK = {
    "analysis": ("photo", "method"),
    "comparing": ("asset",),
    "matching": ("survey",),
    "modelversion": ("network", "method"),
    "report": ("survey", "units"),
}


def label(kind: str) -> str:
    return str(LABELS.get(kind) or capfirst(KINDS[kind]._meta.verbose_name))


def _way_up(kind: str) -> str:
    """From a job to its network, through the record that it works on."""
    return "photo__network" if KINDS[kind] is Analysis else KINDS[kind].network_path


@dataclass
class Failure:
    kind: str
    job: Job

    @property
    def label(self) -> str:
        return label(self.kind)

    @cached_property
    def subject(self) -> Any:
        """The nearest record that has a page."""
        record: Any = self.job
        for name in _way_up(self.kind).split("__"):
            if hasattr(record, "get_absolute_url"):
                break
            record = getattr(record, name)
        return record

    @property
    def link(self) -> str:
        if isinstance(self.job, ModelVersion):
            return reverse("models", args=[self.job.network_id])
        return str(self.subject.get_absolute_url())


class Failures:
    """A list for a paginator: by kind, and the newest first."""

    def __init__(self, kind: str = "") -> None:
        self.kinds = [kind] if kind else list(KINDS)

    @cached_property
    def counts(self) -> dict[str, int]:
        return {kind: count for kind in KINDS if (count := _failed(kind).count())}

    def __len__(self) -> int:
        return sum(self.counts.get(kind, 0) for kind in self.kinds)

    def __getitem__(self, part: slice) -> list[Failure]:
        found, start, stop = [], part.start, part.stop
        for kind in self.kinds:
            if (count := self.counts.get(kind, 0)) and start < count and stop > 0:
                pks = list(_failed(kind).order_by("-pk").values_list("pk", flat=True)[max(start, 0) : stop])
                jobs = KINDS[kind].objects.filter(pk__in=pks).select_related(_way_up(kind), KINDS[kind].network_path)
                found += [Failure(kind, job) for job in jobs.order_by("-pk")]
            start, stop = start - count, stop - count
        return found


def retry(kind: str = "", pk: int | None = None) -> int:
    """One job, all of a kind, or all. Returns how many wait again."""
    if pk and not kind:
        raise ValidationError(_("Name the job's kind too."))
    count = 0
    for each in [kind] if kind else KINDS:
        chosen = _failed(each) if pk is None else _failed(each).filter(pk=pk)
        pks = list(chosen.order_by("pk").values_list("pk", flat=True))
        count += sum(_requeue(each, pks[start : start + STEP]) for start in range(0, len(pks), STEP))
    grading.catch_up()
    return count


def _failed(kind: str) -> QuerySet[Any]:
    """Less those whose work has been asked for again since."""
    failed: QuerySet[Any] = KINDS[kind].objects.filter(state=Job.State.FAILED)
    if same := {name: OuterRef(name) for name in SAME_WORK.get(kind, ())}:
        return failed.filter(~Exists(KINDS[kind].objects.filter(pk__gt=OuterRef("pk"), **same)))
    return failed


@transaction.atomic
def _requeue(kind: str, pks: Sequence[int]) -> int:
    model = KINDS[kind]
    jobs = model.objects.filter(pk__in=list(_failed(kind).filter(pk__in=pks).values_list("pk", flat=True)))
    count = jobs.update(state=Job.State.QUEUED, lease=None, attempts=0, error="", finished_at=None)
    for network in Network.objects.filter(pk__in=jobs.values(model.network_path)):
        if model is Analysis:
            _renew(jobs.filter(**{model.network_path: network}), network)
        Network.changed(network.pk)
    for queue in set(jobs.values_list("queue", flat=True)):
        transaction.on_commit(partial(wake, workers.served_by(queue)))
    return count


def _renew(analyses: QuerySet[Any], network: Network) -> None:
    """Grades come from the model that the network uses now, and fresh uploads still go first."""
    current = runs.planned(network, network.method, urgency=Job.ASKED)
    analyses.filter(counts=True).update(**{name: current[name] for name in current.keys() - {"urgency"}})
    analyses.filter(urgency__lt=Job.ASKED).update(urgency=Job.ASKED)
    grading.mark_stale(Photo.objects.filter(pk__in=analyses.values("photo")))
