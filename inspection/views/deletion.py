from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection.access import find
from inspection.demo import network as demo
from inspection.editing import deletion
from inspection.models import Asset, Network, Photo, Role, Section, Survey
from inspection.views.pages import errors_as_messages, page

Deletable = Network | Asset | Section | Survey | Photo


def confirm(request: HttpRequest, pk: int, model: type[Deletable]) -> HttpResponse:
    record = find(request, model, pk, Role.MANAGER if model is Network else Role.ENGINEER)
    if request.method == "POST":
        parent = _parent(record)
        with errors_as_messages(request):
            deletion.delete(record)
            messages.success(request, _("“%(name)s” was deleted.") % {"name": record})
            return redirect(parent)
        return redirect(record)
    photo_count = 0 if isinstance(record, Photo | Section) else deletion.photos_of(record).count()
    return page(
        request,
        "delete.html",
        record.owner,
        record=record,
        photo_count=photo_count,
        real_count=demo.real_photos(record).count() if isinstance(record, Network) and record.is_demo else 0,
        is_section=model is Section,
    )


def _parent(record: Deletable) -> str:
    if isinstance(record, Photo):
        return record.survey.get_absolute_url() if record.survey else reverse("tray", args=[record.network_id])
    if isinstance(record, Section | Survey):
        return record.asset.get_absolute_url()
    return reverse("assets", args=[record.network_id]) if isinstance(record, Asset) else reverse("home")
