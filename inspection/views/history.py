"""A network's condition, year by year."""

from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from inspection.access import find
from inspection.condition import standards
from inspection.grading.years import Year, by_year
from inspection.lists import series
from inspection.models import Network
from inspection.views.pages import page
from inspection.wording.conditions import INDEX_NAMES


def of_network(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    cards = [{"standard": standards.standard(key), **_card(key, years)} for key, years in by_year(network).items()]
    return page(request, "history.html", network, cards=cards)


def _card(standard: str, years: list[Year]) -> dict[str, Any]:
    table = standards.standard(standard)
    schemes = [scheme for material in table.materials if (scheme := standards.scheme(standard, material))]
    levels = {rank: _(name) for scheme in schemes for rank, name in scheme.level_names.items()}
    lengths = [{(rank, name): each.lengths_m[rank - 1] for rank, name in levels.items()} for each in years]
    points = [
        {"day": date(each.year, 12, 31), "model": sorted(each.models), **series.banded(*each.index_range)}
        for each in years
        if each.indexed_m2
    ]
    name = str(INDEX_NAMES.get(schemes[0].index, "")) if schemes else ""
    return {
        "years": list(zip(years, (list(each.items()) for each in lengths), strict=True))[::-1],
        "charts": {
            "cracking": series.cracking(
                [(str(y.year), found, y.seen_m2) for y, found in zip(years, lengths, strict=True)]
            ),
            "index_name": name,
            "index": series.index(
                [{"label": _("Mean by area"), "data": points}] if points else [], [], critical=table.critical_index
            ),
            "models_differ": len({frozenset(each.models) for each in years}) > 1,
        },
    }
