"""The main menu, and the tabs of the part that a page is in."""

import re
from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.models import Network, Role

# Each part's name, then its pages by route. A page also holds the routes that begin with its own, less the plural.
PARTS = (
    (_("Overview"), {"overview": _("Today"), "worse": _("Got worse"), "history": _("History")}),
    (_("Assets"), {"assets": _("Assets")}),
    (_("Review"), {"review": _("Review")}),
    (
        _("Repairs"),
        {
            "priorities": _("Priorities"),
            "plans": _("Budgets"),
            "work-orders": _("Work orders"),
            "assumptions": _("Costs and curves"),
        },
    ),
    (_("Photos"), {"field": _("Take photos"), "batches": _("Folders and ZIPs"), "tray": _("Unfiled")}),
    (_("Models"), {"models": _("Models"), "schedules": _("Schedules")}),
)


@dataclass(frozen=True)
class Link:
    label: object
    url: str
    is_current: bool


def of(request: HttpRequest, network: Network, role: int) -> dict[str, list[Link]]:
    here = (request.resolver_match and request.resolver_match.url_name) or ""
    menu: dict[str, list[Link]] = {"main": []}
    for name, pages in PARTS:
        links = [
            Link(label, reverse(route, args=[network.pk]), here.startswith(re.sub("e?s$", "", route)))
            for route, label in pages.items()
            if route != "field" or role >= Role.CREW
        ]
        menu["main"].append(Link(name, links[0].url, any(link.is_current for link in links)))
        if menu["main"][-1].is_current and len(links) > 1:
            menu["tabs"] = links
    return menu
