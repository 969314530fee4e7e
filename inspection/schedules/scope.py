"""Which photos a schedule or its run covers, by which methods."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from inspection import model_files
from inspection.editing import runs
from inspection.grading.regions import key_of
from inspection.lists.filters import AssetFilter
from inspection.models import Analysis, Asset, Job, Photo
from inspection.models.analyses import SECOND_OPINION
from inspection.models.schedules import Reanalysis, Rerun, Schedule

Order = Schedule | Reanalysis


def methods_of(order: Order) -> list[str]:
    network = order.network
    return order.methods or [network.method, *[SECOND_OPINION] * network.second_opinion]


def assets_of(order: Order) -> QuerySet[Asset]:
    assets: QuerySet[Asset] = AssetFilter({"q": order.search, "kind": order.kind}, order.network.assets.all()).qs
    return assets.order_by()


def photos_for(order: Order, method: str) -> QuerySet[Photo]:
    """Only those with a result: one that waits or has failed is still its upload's affair."""
    photos = order.network.photos.exclude(analysis=None)
    if order.kind or order.search:
        photos = photos.filter(survey__asset__in=assets_of(order))
    if method == SECOND_OPINION and not order.methods:
        photos = photos.filter(reviewed="")
    return photos.filter(~Exists(_sightings(order, method))) if order.only_unseen else photos


def models_key(order: Order) -> str:
    """It changes with a promotion, a roll-back, another grading method, and an upgrade that ships other weights."""
    plans = [runs.planned(order.network, method, urgency=Rerun.URGENCY) for method in methods_of(order)]
    return key_of([(_version(plan), plan["counts"], plan["filter"] and plan["filter"].pk) for plan in plans])


def awaits_older_model(order: Order) -> bool:
    """Photos that were queued before the model changed would be missed by a run that began now."""
    plan = runs.planned(order.network, order.network.method, urgency=Rerun.URGENCY)
    waiting = Analysis.objects.filter(network=order.network, state__in=Job.UNFINISHED, counts=True)
    return waiting.exclude(method=plan["method"], trained=plan["trained"], filter=plan["filter"]).exists()


def _sightings(order: Order, method: str) -> QuerySet[Analysis]:
    """After a roll-back, a run from before the one that the photo counts is none."""
    plan = runs.planned(order.network, method, urgency=Rerun.URGENCY)
    done = Q(state=Job.State.DONE, model_version=_version(plan))
    asked = Q(state__in=Job.UNFINISHED, trained=plan["trained"], rerun=None)
    same = Analysis.objects.filter(done | asked, photo=OuterRef("pk"), method=method)
    if plan["counts"]:
        same = same.filter(counts=True, pk__gte=OuterRef("analysis"))
    return same.filter(filter=plan["filter"]) if plan["filter"] else same


def _version(plan: dict[str, Any]) -> str:
    return model_files.version_of(plan["method"], plan["trained"])
