"""Schedules of re-analysis, their runs' reports, and the offers that come of them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspection.access import find, require, user_of
from inspection.forms.schedules import ScheduleForm
from inspection.lists.paging import page_of
from inspection.models import Network, Role
from inspection.models.schedules import Offer, Reanalysis, Schedule
from inspection.schedules import offers, reports, scope, steering
from inspection.views.pages import errors_as_messages, form_page, page, posted

PER_PAGE = 25
MOVES = {"pause": steering.pause, "resume": steering.resume, "cancel": steering.cancel}


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    steering.add_defaults()
    runs = network.reanalyses.defer("ranking").select_related("started_by")
    busy = {run.schedule_id: run for run in runs.filter(finished_at=None)}
    return page(
        request,
        "schedule_list.html",
        network,
        rows=[(each, scope.assets_of(each).count(), busy.get(each.pk)) for each in network.schedules.all()],
        runs=page_of(request, runs, PER_PAGE),
        offers=Offer.objects.filter(photo__network=network),
    )


def add(request: HttpRequest, pk: int) -> HttpResponse:
    return _form(request, Schedule(network=find(request, Network, pk, Role.ENGINEER)), _("New schedule"))


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = find(request, Schedule, pk, Role.ENGINEER)
    if request.POST.get("action") != "delete":
        return _form(request, schedule, schedule.name)
    with errors_as_messages(request):
        steering.delete(schedule)
    return redirect("schedules", schedule.network_id)


def _form(request: HttpRequest, schedule: Schedule, title: str) -> HttpResponse:
    back = reverse("schedules", args=[schedule.network_id])

    def save(form: ScheduleForm) -> str:
        steering.save(form.instance)
        messages.success(request, _("Saved."))
        return back

    form = ScheduleForm(posted(request), instance=schedule)
    context = {"title": title, "back": back, "can_delete": schedule.pk and not schedule.is_default}
    return form_page(request, schedule.network, form, save, template="schedule_form.html", **context)


@require_POST
def start(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = find(request, Schedule, pk, Role.ENGINEER)
    with errors_as_messages(request):
        return redirect(steering.start(schedule, by=user_of(request)))
    return redirect("schedules", schedule.network_id)


def report(request: HttpRequest, pk: int) -> HttpResponse:
    run = find(request, Reanalysis, pk)
    if request.method == "POST":
        require(request, run, Role.ENGINEER)
        if not (move := MOVES.get(request.POST.get("action", ""))):
            return HttpResponseBadRequest()
        with errors_as_messages(request):
            move(run)
        return redirect(run)
    return page(
        request,
        "schedule_run.html",
        run.network,
        run=run,
        totals=run.finished_at and reports.totals(run),
        changes=page_of(request, reports.changes(run), PER_PAGE),
    )


@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    offer, action = find(request, Offer, pk, Role.ENGINEER), request.POST.get("action")
    if action not in ("take", "decline"):
        return HttpResponseBadRequest()
    with errors_as_messages(request):
        if action == "take":
            offers.take(offer, by=user_of(request))
            messages.success(request, _("The new cracks are selected. Review this photo, then sign the survey."))
            return redirect(f"{offer.photo.get_absolute_url()}?crack={','.join(map(str, offer.numbers))}")
        offers.decline(offer, by=user_of(request))
        messages.success(request, _("Declined. These lines will not be offered again."))
    return redirect("schedules", offer.photo.network_id)
