"""The review queue, and a survey's way to its signature."""

from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from inspection.access import find, user_of
from inspection.editing import signing
from inspection.exports.report import asking
from inspection.exports.report.facts import defects_of
from inspection.forms.review import RevisionForm
from inspection.grading import queue
from inspection.lists.filters import QueueFilter
from inspection.lists.paging import page_of
from inspection.models import Gap, Network, Photo, Role, Survey
from inspection.views.answers import unsigned
from inspection.views.pages import cleaned, errors_as_messages, page

PER_PAGE = 30
SURVEYS_SHOWN = 5


def review_queue(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    waiting = queue.waiting(network.photos.all())
    listed = QueueFilter(request.GET, waiting)
    rows = listed.qs.prefetch_related("survey__asset", "section").defer("cells", "covered", "footprint", "bookings")
    photos = page_of(request, rows, PER_PAGE)
    ready = unsigned(network).exclude(Exists(queue.waiting(Photo.objects.filter(survey=OuterRef("pk")))))
    return page(request, "review_queue.html", network, filter=listed, photos=photos, ready=ready[:SURVEYS_SHOWN])


def context(survey: Survey) -> dict[str, Any]:
    progress = queue.progress(survey)
    return {
        "progress": progress,
        "first_to_review": queue.waiting(survey.photos.all()).values_list("pk", flat=True).first(),
        "obstacle": "" if survey.is_signed else signing.obstacle(survey, progress),
        "has_clashes": survey.photos.filter(gap=Gap.CLASH).exists(),
        "gaps": [
            Gap(gap).label for gap in sorted(set(survey.conditions.exclude(gap="").values_list("gap", flat=True)))
        ],
        "figures_key": signing.figures_key(survey),
        "revisions": list(survey.revisions.select_related("opened_by", "signed_by")),
        "revision_form": RevisionForm(),
        "defects": defects_of(survey).select_related("photo")[:100],
    }


@require_POST
def sign_off(request: HttpRequest, pk: int) -> HttpResponse:
    survey, by, action = find(request, Survey, pk, Role.ENGINEER), user_of(request), request.POST.get("action")
    with errors_as_messages(request):
        if action == "accept-rest":
            count = signing.accept_the_rest(survey, by=by)
            messages.success(request, ngettext("%d photo accepted.", "%d photos accepted.", count) % count)
        elif action == "sign":
            signing.sign(survey, by=by, read=request.POST.get("read", ""))
            asking.ask(survey, by.units)
            messages.success(request, _("Signed off."))
        elif action == "revise":
            signing.open_revision(survey, by=by, **cleaned(RevisionForm(request.POST)))
        else:
            return HttpResponseBadRequest()
    return redirect(survey)
