"""The audit trail."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from inspection.access import find, require_administrator
from inspection.lists.paging import page_of
from inspection.lists.trail import EntryFilter
from inspection.models import Network, Role
from inspection.models.trail import Entry
from inspection.views.pages import page
from inspection.wording.trail import details, sentence


def of_network(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk, Role.MANAGER)
    return _listing(request, network, network.entries.all())


def of_server(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    return _listing(request, None, Entry.objects.visible_to(request.user).filter(network=None))


def _listing(request: HttpRequest, network: Network | None, entries: QuerySet[Entry]) -> HttpResponse:
    listed = EntryFilter(request.GET, entries)
    shown = page_of(request, listed.qs, 50)
    lines = [(entry, sentence(entry), details(entry)) for entry in shown]
    return page(request, "trail.html", network, filter=listed, entries=shown, lines=lines, of_server=network is None)
