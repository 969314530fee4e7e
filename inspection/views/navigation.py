"""The main menu, and the tabs of the part that a page is in."""

import re
from collections.abc import Mapping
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
    (_("Photos"), {"tray": _("Unfiled"), "batches": _("Folders and ZIPs"), "field": _("Take photos")}),
    (_("Models"), {"models": _("Models"), "schedules": _("Schedules")}),
)
SETTINGS = {"network": _("People and settings"), "trail": _("Audit trail"), "deletions": _("Recently deleted")}
SERVER = {"operations": _("Operations"), "accounts": _("Accounts"), "server-trail": _("Audit trail of accounts")}
HOLDS = {"assets": ("asset", "section", "survey", "condition", "photo", "methods", "search")}
LEAST_ROLE = {"field": Role.CREW, "deletions": Role.ENGINEER, "network": Role.MANAGER, "trail": Role.MANAGER}


@dataclass(frozen=True)
class Link:
    label: object
    url: str
    is_current: bool


def of(request: HttpRequest, network: Network | None, role: int) -> dict[str, list[Link]]:
    here = (request.resolver_match and request.resolver_match.url_name) or ""
    server = [
        Link(label, reverse(route), route == here) for route, label in SERVER.items() if request.user.is_superuser
    ]
    menu: dict[str, list[Link]] = {"main": [], "server": server, "settings": []}
    groups = [server]
    if network:
        menu["settings"] = _links(SETTINGS, network, role, here)
        groups.append(menu["settings"])
        for name, pages in PARTS:
            groups.append(links := _links(pages, network, role, here))
            menu["main"].append(Link(name, links[0].url, any(link.is_current for link in links)))
    menu["tabs"] = next((links for links in groups if len(links) > 1 and any(each.is_current for each in links)), [])
    return menu


def _links(pages: Mapping[str, object], network: Network, role: int, here: str) -> list[Link]:
    def holds(route: str) -> bool:
        return here.startswith(HOLDS.get(route) or re.sub("e?s$", "", route)) and here != "network-add"

    return [
        Link(label, reverse(route, args=[network.pk]), holds(route))
        for route, label in pages.items()
        if role >= LEAST_ROLE.get(route, Role.VIEWER)
    ]
