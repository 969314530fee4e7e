"""Importing assets: the file, its preview, and its receipt."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from inspection.access import find
from inspection.forms.inventories import FileForm, MappingForm
from inspection.intake import table_files
from inspection.intake.inventories import sources, uploads
from inspection.intake.inventories.records import VIEWS, Options
from inspection.lists.paging import page_of
from inspection.models import Network, Role
from inspection.models.inventories import Inventory
from inspection.views.pages import errors_as_messages, form_page, posted

LINES_A_PAGE = 50
RECENT = 10
TURN_SECONDS = 15  # the page then shows its progress and asks for the next turn, so no proxy gives up


def upload(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk, Role.ENGINEER)
    return form_page(
        request,
        network,
        FileForm(posted(request), request.FILES or None),
        lambda form: uploads.receive(form.cleaned_data["file"], network, Options()),
        template="inventory_upload.html",
        recent=network.inventories.defer("lines")[:RECENT],
        most_rows=table_files.MOST_ROWS,
        most_mb=sources.MOST_BYTES // 10**6,
    )


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    inventory = find(request, Inventory, pk, Role.ENGINEER)
    show, summary = request.GET.get("show", ""), inventory.summary
    lines = page_of(request, uploads.lines_of(inventory, show), LINES_A_PAGE)
    codes = [line.code for line in lines if line.code and inventory.imported_at]
    assets = dict(inventory.network.assets.filter(code__in=codes).values_list("code", "pk"))

    def remap(form: MappingForm) -> Inventory:
        uploads.remap(inventory, form.options())
        return inventory

    return form_page(
        request,
        inventory.network,
        MappingForm(posted(request), inventory),
        remap,
        template="inventory.html",
        inventory=inventory,
        summary=summary,
        show=show,
        views=[(key, label, summary[key]) for key, label in VIEWS],
        lines=lines,
        rows=[(line, assets.get(line.code)) for line in lines],
    )


@require_POST
def carry_out(request: HttpRequest, pk: int) -> HttpResponse:
    inventory = find(request, Inventory, pk, Role.ENGINEER)
    with errors_as_messages(request):
        uploads.carry_out(inventory, seconds=TURN_SECONDS)
    return redirect(inventory)


@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    inventory = find(request, Inventory, pk, Role.ENGINEER)
    uploads.discard(inventory)
    return redirect("asset-import", inventory.network_id)
