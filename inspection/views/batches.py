"""Folders and ZIPs, and their receipts."""

from datetime import UTC, datetime
from typing import Any

import django_filters as filters
from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from inspection.access import find, require
from inspection.exports import receipts
from inspection.forms.batches import AnswerForm
from inspection.intake.batches import opening, steering
from inspection.lists.filters import AssetFilter
from inspection.lists.paging import page_of
from inspection.models import Network, Role, Survey
from inspection.models.batches import MOST_FILES, Batch, BatchFile
from inspection.views.pages import errors_as_messages, page, posted

ASSETS_LISTED = 30
Outcome = BatchFile.Outcome


class ReceiptFilter(filters.FilterSet):
    q = filters.CharFilter("path", "icontains", label=_("File name"))
    outcome = filters.ChoiceFilter(label=_("Outcome"), choices=Outcome.choices, empty_label=_("Any outcome"))


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network, search = find(request, Network, pk), request.GET.get("q", "").strip().replace("\0", "")
    shown = page_of(request, network.batches.select_related("asset", "survey", "uploaded_by"), 25)
    counted = BatchFile.objects.filter(batch__in=[batch.pk for batch in shown]).order_by()
    counts = counted.values_list("batch", "outcome").annotate(Count("pk"))
    for batch in shown:
        batch.counts = {outcome: count for batch_id, outcome, count in counts if batch_id == batch.pk}
    assets = AssetFilter({"q": search}, network.assets.all()).qs.only("name", "code", "network")
    context = {"assets": assets[:ASSETS_LISTED], "has_more": assets[ASSETS_LISTED:].exists(), "search": search}
    context["asset"] = _chosen(network.assets.all(), request.GET.get("asset", ""))
    context["survey"] = _chosen(Survey.objects.filter(asset__network=network), request.GET.get("survey", ""))
    return page(request, "batch_list.html", network, batches=shown, most_files=MOST_FILES, **context)


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    batch, data = find(request, Batch, pk), posted(request)
    if data is not None:
        require(request, batch, Role.CREW)
    form = AnswerForm(data, batch=batch) if batch.stage == Batch.Stage.ASKING else None
    if data is not None and _act(request, batch, form):
        return redirect(batch)
    listed = ReceiptFilter(request.GET, batch.files.all())
    lines = listed.qs.select_related("photo__section", "photo__survey__asset").defer(
        *(f"photo__{name}" for name in ("sketch", "cells", "bookings", "covered", "footprint"))
    )
    refused = form if data is not None else None  # a page with a `form` is not refreshed, so its errors stay
    context = {
        "form": refused,
        "questions": form,
        "filter": listed,
        "lines": page_of(request, lines, 100),
    }
    return page(request, "batch.html", batch.network, batch=batch, **context, **_progress(batch), **_clocks(batch))


def receipt(request: HttpRequest, pk: int) -> HttpResponse:
    batch = find(request, Batch, pk)
    disposition = {"Content-Disposition": f'attachment; filename="receipt-{batch.pk}.csv"'}
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=disposition)
    receipts.write_csv(ReceiptFilter(request.GET, batch.files.all()).qs, response)
    return response


def _chosen(records: QuerySet[Any], pk: str) -> Any:
    return records.filter(pk=int(pk)).first() if pk.isdecimal() and len(pk) < 19 else None


def _act(request: HttpRequest, batch: Batch, form: AnswerForm | None) -> bool:
    """Returns whether there is no form to show again."""
    if request.POST.get("action") == "cancel":
        steering.cancel(batch)
    elif form is None:
        with errors_as_messages(request):
            steering.go_on(batch)
    elif form.is_valid():
        try:
            steering.answer(batch, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
    return batch.stage != Batch.Stage.ASKING


def _progress(batch: Batch) -> dict[str, Any]:
    total, stored = sum(batch.counts.values()), batch.files.filter(outcome=Outcome.STORED, photo__isnull=False)
    surveys = Survey.objects.filter(pk__in=stored.values("photo__survey")).select_related("asset")
    return {
        "total": total,
        "done": total - batch.counts[Outcome.WAITING],
        "unsent": len(opening.wanted(batch)),
        "outcomes": [(each, batch.counts[each]) for each in Outcome if batch.counts[each]],
        "surveys": surveys[:10],
        "unfiled": stored.filter(photo__survey=None).count(),
    }


def _clocks(batch: Batch) -> dict[str, list[str]]:
    """The first and last time of the track and of the photos, each by its own clock."""
    return {
        name.removesuffix("_s"): [
            f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M:%S}" for at in (times[0], times[-1])
        ]
        for name in ("track_s", "camera_s")
        if (times := batch.found.get(name))
    }
