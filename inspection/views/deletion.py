import django_filters as filters
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection.access import find
from inspection.demo import network as demo
from inspection.lists.paging import page_of
from inspection.models import Asset, Network, Photo, Role, Section, Survey
from inspection.models.trail import KEPT_FOR, Deletion
from inspection.undo import deletion, removing, restoring
from inspection.views.pages import errors_as_messages, page

Deletable = Network | Asset | Section | Survey | Photo


class DeletionFilter(filters.FilterSet):
    q = filters.CharFilter("name", "icontains", label=gettext_lazy("Name"))


def confirm(request: HttpRequest, pk: int, model: type[Deletable]) -> HttpResponse:
    record = find(request, model, pk, Role.MANAGER if model is Network else Role.ENGINEER)
    if request.method == "POST":
        parent = _parent(record)
        with errors_as_messages(request):
            if kept := deletion.delete(record):
                return redirect(kept)
            messages.success(request, _("“%(name)s” was deleted.") % {"name": record})
            return redirect(parent)
        return redirect(record)
    photo_count = 0 if isinstance(record, Photo | Section) else removing.photos_of(record).count()
    return page(
        request,
        "delete.html",
        record.owner,
        record=record,
        is_still=True,  # or it would ask for itself again while its record goes
        obstacle=_obstacle(record),
        photo_count=photo_count,
        real_count=demo.real_photos(record).count() if isinstance(record, Network) and record.is_demo else 0,
        is_section=model is Section,
        kept_days=KEPT_FOR.days if model in (Asset, Survey) else 0,
    )


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk, Role.ENGINEER)
    listed = DeletionFilter(request.GET, network.deletions.exclude(state=Deletion.State.PURGING))
    shown = page_of(request, listed.qs, 50)
    return page(request, "deletion_list.html", network, filter=listed, deletions=shown, kept_days=KEPT_FOR.days)


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    kept = find(request, Deletion, pk, Role.ENGINEER)
    if request.method == "POST":
        with errors_as_messages(request):
            record = restoring.undo(kept)
            messages.success(request, _("“%(name)s” is back.") % {"name": kept})
            return redirect(record)
        return redirect("deletions", kept.network_id)
    return page(request, "deletion.html", kept.network, deletion=kept)


def _obstacle(record: Deletable) -> str:
    try:
        if isinstance(record, Asset | Section | Survey):
            removing.check_deletable(record)
    except ValidationError as error:
        return " ".join(error.messages)
    return ""


def _parent(record: Deletable) -> str:
    if isinstance(record, Photo):
        return record.survey.get_absolute_url() if record.survey else reverse("tray", args=[record.network_id])
    return record.asset.get_absolute_url() if isinstance(record, Section) else reverse("home")
