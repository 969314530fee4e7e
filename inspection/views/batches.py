"""Folders and ZIPs, and their receipts."""

from django.http import HttpRequest, HttpResponse

from inspection.access import find
from inspection.models import Network
from inspection.models.batches import Batch
from inspection.views.pages import page


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    return page(request, "batch_list.html", network, batches=network.batches.all())


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    batch = find(request, Batch, pk)
    return page(request, "batch.html", batch.network, batch=batch)
