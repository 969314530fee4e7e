"""A network's home page, and its lists."""

from datetime import date
from functools import cache
from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.db.models import Case, Count, TextField, When
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from inspection.access import find
from inspection.grading.past import NEVER, as_surveyed
from inspection.lists.filters import AssetFilter, needing_attention
from inspection.lists.paging import first_of, table_of
from inspection.lists.tables import AssetTable
from inspection.models import Band, DemoSite, Gap, Job, Network, Photo
from inspection.models.conditions import ranked
from inspection.views import answers
from inspection.views.pages import last_network, page
from inspection.wording.conditions import grade_label

SHOWN = 6


def home(request: HttpRequest) -> HttpResponse:
    network = last_network(request)
    return redirect(network) if network else page(request, "no_network.html", None)


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    counts = dict(network.assets.values_list("band").annotate(Count("pk")).order_by())
    unfiled = network.photos.filter(survey=None)
    priorities = ranked(network.conditions.all())
    return page(
        request,
        "overview.html",
        network,
        bands=[{"band": band, "count": counts.get(band, 0)} for band in Band],
        has_results=network.conditions.exists(),
        asset_count=sum(counts.values()),
        priorities=first_of(priorities, SHOWN),
        priority_count=priorities.count(),
        unfiled=unfiled.order_by("-pk")[:SHOWN],
        unfiled_count=unfiled.count(),
        work=_work(network),
        tiles=tiles(),
        day=_day(request),
        answers=answers.of(network),
        **attention(network),
    )


class DayForm(forms.Form):
    on = forms.DateField()


def _day(request: HttpRequest) -> date | None:
    form = DayForm(request.GET)
    return form.cleaned_data["on"] if form.is_valid() else None


def tiles() -> dict[str, str]:
    return {"url": settings.TILE_URL, "credit": settings.TILE_CREDIT}


def attention(network: Network) -> dict[str, Any]:
    assets = needing_attention(network.assets.all())
    pressing_first = Case(*(When(gap=gap, then=order) for order, gap in enumerate(Gap)), default=len(Gap))
    return {"attention": first_of(assets.order_by(pressing_first, "due_on"), SHOWN), "attention_count": assets.count()}


def _work(network: Network) -> dict[str, Any]:
    unfinished = network.photos.filter(gap__in=(Gap.WAITING, Gap.FAILED)).values("pk")
    filed = Photo.objects.filter(pk__in=unfinished).exclude(survey=None)
    by_survey = filed.values("survey", "survey__date", "survey__asset__name", "gap").annotate(count=Count("pk"))
    sites = DemoSite.objects.filter(section__asset__network=network, state__in=Job.UNFINISHED, urgency=Job.BULK)
    return {
        "photos": network.photos.filter(gap=Gap.WAITING).count(),
        "surveys": by_survey.order_by("gap", "survey")[:SHOWN],
        "demo_sites": sites.count() if network.is_demo else 0,
    }


def asset_list(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    listed = AssetFilter(request.GET, network.assets.defer("geometry"))
    table = table_of(request, AssetTable, listed.qs, 50)
    return page(request, "asset_list.html", network, filter=listed, table=table)


@gzip_page
def places(request: HttpRequest, pk: int) -> HttpResponse:
    """The assets that have a place, for the map: as they stand, or as their last survey up to a day found them."""
    network = find(request, Network, pk)
    assets = network.assets.filter(geometry__isnull=False)
    rows: Any = assets.values_list(
        "pk", "name", "kind", Cast("geometry", TextField()), "band", "grade", "gap"
    ).order_by()
    survey_query: dict[int, str] = {}
    if day := _day(request):
        past = as_surveyed(network, day)
        survey_query = {asset: f"?survey={each.survey}" for asset, each in past.items()}
        rows = [(*row[:4], *past.get(row[0], NEVER)[1:]) for row in rows]
    label, address = cache(grade_label), reverse("asset", args=[0])
    features = [
        {
            "type": "Feature",
            "geometry": msgspec.Raw(geometry),
            "properties": {
                "name": name,
                "url": address.replace("/0/", f"/{asset}/") + survey_query.get(asset, ""),
                "kind": kind,
                "band": band,
                "label": label(grade, band, gap),
            },
        }
        for asset, name, kind, geometry, band, grade, gap in rows
    ]
    content = msgspec.json.encode({"type": "FeatureCollection", "features": features})
    return HttpResponse(content, content_type="application/json")


@never_cache
def revision(request: HttpRequest, pk: int) -> JsonResponse:
    return JsonResponse({"revision": find(request, Network, pk).revision})
