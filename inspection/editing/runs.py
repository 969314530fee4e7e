"""Asking the workers to run a method on photos."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from inspection import grading, model_files
from inspection.models import Analysis, Gap, Job, Network, Photo
from inspection.models.learning import FILTER, version_in_use
from inspection.queues import workers
from inspection.queues.waking import enqueue_all

STEP = 500


def planned(network: Network, method: str, *, urgency: int) -> dict[str, Any]:
    """The fields of an analysis by the network's version of a method."""
    counts = method == network.method
    return {
        "network": network,
        "method": method,
        "counts": counts,
        "trained": version_in_use(network.pk, method),
        "filter": version_in_use(network.pk, FILTER) if counts else None,
        "queue": workers.queue_for(method),
        "urgency": urgency,
    }


def request(photos: QuerySet[Photo], method: str, *, urgency: int = Job.ASKED) -> int:
    """For photos of one network. Returns how many runs are new: a photo that has this very run gets no second."""
    first = photos.select_related("network").first()
    if first is None:
        return 0
    fields = planned(first.network, method, urgency=urgency)
    version = model_files.version_of(method, version_in_use(first.network_id, method))
    same = Analysis.objects.filter(
        Q(model_version=version) | Q(state__in=Job.UNFINISHED, trained=fields["trained"]), method=method
    )
    if fields["counts"]:
        same = same.filter(Q(state__in=Job.UNFINISHED) | Q(photo__analysis=F("pk")) | ~Q(photo__reviewed=""))
        same = same.filter(counts=True, filter=fields["filter"])
    asked, count = list(photos.values_list("pk", flat=True)), 0
    for start in range(0, len(asked), STEP):
        with transaction.atomic():
            existing = same.filter(photo__in=(step := asked[start : start + STEP]))
            existing.filter(state=Job.State.QUEUED, urgency__gt=urgency).update(urgency=urgency)
            wanted = sorted(set(step) - set(existing.values_list("photo", flat=True)))
            enqueue_all([Analysis(photo_id=pk, **fields) for pk in wanted])
            count += len(wanted)
    Network.changed(first.network_id)
    return count


def switch(photo: Photo, analysis: Analysis) -> None:
    """In a transaction: the photo counts this stored run from now on. Its decisions carry over as lines."""
    this = Photo.objects.filter(pk=photo.pk)
    if photo.analysis_id:
        reviews = list(photo.reviews.filter(ended=None).order_by("number"))
        for number, review in enumerate(reviews, start=analysis.crack_count + 1):
            review.number = number
        photo.reviews.bulk_update(reviews, ["number"])
        this.update(step=photo.step + 1, undo_floor=photo.step)
    this.update(analysis=analysis)


def has_judged_net(photo: Photo) -> bool:
    return photo.reviews.filter(ended=None).exclude(judged_rank=None, distress="", state="").exclude(net=None).exists()


def has_overruled_growth(photo: Photo) -> bool:
    return photo.overrulings.filter(analysis=photo.analysis).exists()


def retry(photo: Photo) -> None:
    with transaction.atomic():
        failed = Photo.objects.filter(pk=photo.pk, gap=Gap.FAILED).exclude(survey__is_signed=True)
        if failed.update(gap=Gap.WAITING, stale=True):
            request(Photo.objects.filter(pk=photo.pk), photo.network.method, urgency=Job.FRESH)
    grading.catch_up(photo.network_id)
