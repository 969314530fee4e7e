"""Starting a training, and choosing which version a network uses. Nothing is promoted unasked."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import RestrictedError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from detection.training.retraining import can_train
from inspection import grading, model_files
from inspection.learning import lessons
from inspection.models import Job, ModelVersion, Network, User
from inspection.models.learning import FILTER, version_in_use
from inspection.queues.waking import enqueue

NEEDS_TORCH = gettext_lazy("Training %(method)s needs PyTorch: `scripts/setup train`, or with pip the extra `train`.")


def planned(network: Network, method: str, *, by: User | None, seed: int = 0, minutes: float = 10) -> ModelVersion:
    """Not saved yet."""
    if method != FILTER and not can_train(method):
        raise ValidationError(NEEDS_TORCH % {"method": method})
    if network.model_versions.filter(method=method, state__in=Job.UNFINISHED).exists():
        raise ValidationError(_("A new version of %(method)s is already being trained.") % {"method": method})
    split = lessons.split(network, method, seed=seed, in_use=version_in_use(network.pk, method))
    return ModelVersion(
        network=network,
        method=method,
        queue="train",
        seed=seed,
        minutes=minutes,
        started_by=by,
        trained_on=split.trained_on,
        held_back=split.held_back,
    )


@transaction.atomic
def start(network: Network, method: str, *, by: User | None, seed: int = 0, minutes: float = 10) -> ModelVersion:
    enqueue(version := planned(network, method, by=by, seed=seed, minutes=minutes))
    Network.changed(network.pk)
    return version


def promote(version: ModelVersion, *, by: User) -> None:
    """Runs that are asked for from now on use it. A schedule that waits for new models sees it at its next tick."""
    if version.state != Job.State.DONE:
        raise ValidationError(_("This version has not finished training."))
    if version.method == FILTER and not version.trial["helps"]:
        raise ValidationError(_("This filter did not help on the held-back reviews, so it stays off."))
    with transaction.atomic():
        ModelVersion.objects.filter(pk=version.pk).update(promoted_at=timezone.now(), promoted_by=by)
        _use_last_promoted(version)
    grading.catch_up(version.network_id)


def roll_back(version: ModelVersion) -> None:
    """To the version that was in use before it, or else the shipped one."""
    with transaction.atomic():
        ModelVersion.objects.filter(pk=version.pk).update(promoted_at=None, promoted_by=None)
        _use_last_promoted(version)
    grading.catch_up(version.network_id)


def discard(version: ModelVersion) -> None:
    """It also stops its training."""
    try:
        if version.in_use or not ModelVersion.objects.filter(pk=version.pk, in_use=False).delete()[0]:
            raise ValidationError(_("Roll this version back first."))
    except RestrictedError:
        raise ValidationError(_("Stored results came from this version, so it is kept.")) from None
    model_files.delete(version)
    Network.changed(version.network_id)


def _use_last_promoted(changed: ModelVersion) -> None:
    versions = ModelVersion.objects.filter(network=changed.network_id, method=changed.method)
    versions.update(in_use=False)
    if last := versions.exclude(promoted_at=None).order_by("promoted_at").last():
        versions.filter(pk=last.pk).update(in_use=True)
    if changed.method == FILTER:
        grading.mark_stale(changed.network.photos.filter(analysis__filter__isnull=False))
    Network.changed(changed.network_id)
