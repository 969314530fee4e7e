"""Finding an asset in any network that the user may see."""

from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from inspection.lists.filters import AssetFilter
from inspection.lists.paging import table_of
from inspection.lists.tables import FoundTable
from inspection.models import Asset
from inspection.views.pages import page

SUGGESTED = 8


def _found(request: HttpRequest) -> tuple[str, QuerySet[Asset]]:
    """What was typed, and its assets. One that is called exactly that comes first."""
    listed = AssetFilter({"q": request.GET.get("q")}, Asset.objects.visible_to(request.user))
    text = listed.form.cleaned_data["q"] if listed.is_valid() else ""
    is_exact = Q(code__iexact=text) | Q(name__iexact=text) | Q(designator__iexact=text)
    closeness = Case(When(is_exact, then=0), When(name__istartswith=text, then=1), default=2)
    assets = listed.qs if text else listed.qs.none()
    return text, assets.select_related("network").defer("geometry").order_by(closeness, "name", "start_m", "pk")


def results(request: HttpRequest) -> HttpResponse:
    text, assets = _found(request)
    table = table_of(request, FoundTable, assets, 50)
    if table.paginator.count == 1:
        return redirect(assets.get())
    return page(request, "search.html", None, table=table, searched=text)


def suggestions(request: HttpRequest) -> HttpResponse:
    text, assets = _found(request)
    first = list(assets[: SUGGESTED + 1])
    shown = {"searched": text, "assets": first[:SUGGESTED], "has_more": len(first) > SUGGESTED}
    return render(request, "parts/suggestions.html", shown)
