"""The home page's four questions: what is urgent, what got worse, what awaits review, and what is due."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from inspection.access import find
from inspection.condition.priorities import Tier
from inspection.grading import queue
from inspection.lists.filters import SOON, WorseFilter, got_worse, with_open_orders
from inspection.lists.paging import first_of, page_of
from inspection.models import Condition, Network, Survey
from inspection.models.conditions import ranked
from inspection.models.inventories import rated_unsafe
from inspection.views.pages import page

SHOWN = 3
PER_PAGE = 50


def unsigned(network: Network) -> QuerySet[Survey]:
    has_photos = Exists(Condition.objects.filter(survey=OuterRef("pk")))
    return Survey.objects.filter(has_photos, asset__network=network, is_signed=False).select_related("asset")


def of(network: Network) -> dict[str, Any]:
    soon = timezone.localdate() + SOON
    lists: dict[str, QuerySet[Any]] = {
        "urgent": ranked(network.conditions.filter(tier=Tier.SAFETY)),
        "rated": rated_unsafe(network).defer("geometry"),
        "worse": got_worse(network),
        "unsigned": unsigned(network),
        "inspections": network.assets.filter(due_on__lt=soon).order_by("due_on").defer("geometry"),
        "works": network.work_orders.filter(done_on=None, due_on__lt=soon).select_related("section__asset"),
    }
    answers = {name: {"count": rows.count(), "first": first_of(rows, SHOWN)} for name, rows in lists.items()}
    return answers | {"photos": queue.waiting(network.photos.all()).count()}


def worse(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    listed = WorseFilter(request.GET, got_worse(network))
    rows = page_of(request, with_open_orders(listed.qs), PER_PAGE)
    return page(request, "worse.html", network, filter=listed, rows=rows)
