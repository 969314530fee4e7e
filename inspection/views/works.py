"""Work orders."""

from django.contrib import messages
from django.db.models import Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.access import find, require, user_of
from inspection.editing import works
from inspection.forms.works import OrderForm, WorkForm
from inspection.lists.filters import WorkFilter
from inspection.lists.paging import table_of
from inspection.lists.tables import WorkTable
from inspection.models import Network, Role, Section, WorkOrder
from inspection.models.works import WITH_CHECKS
from inspection.views.pages import form_page, page, posted
from inspection.wording.priorities import action


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    listed = WorkFilter(request.GET, network.work_orders.all())
    table = table_of(request, WorkTable, listed.qs.prefetch_related(*WITH_CHECKS), 25)
    total = listed.qs.aggregate(total=Sum(Coalesce("cost", "estimate")))["total"]
    return page(request, "work_list.html", network, filter=listed, table=table, total=total)


def add(request: HttpRequest, pk: int) -> HttpResponse:
    section = find(request, Section, pk, Role.ENGINEER)
    work, back = WorkOrder(section=section), reverse("work-orders", args=[section.asset.network_id])

    def save(form: OrderForm) -> str:
        works.order(work, form.cleaned_data["choice"], by=user_of(request))
        _confirm(request, work)
        return back

    form = OrderForm(posted(request), instance=work, initial={"choice": request.GET.get("treatment")})
    context = {"work": work, "back": section.get_absolute_url(), "button": _("Order it")}
    return form_page(
        request, section.owner, form, save, template="work_order.html", title=_("New work order"), **context
    )


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    work = find(request, WorkOrder, pk)
    back, data = reverse("work-orders", args=[work.network_id]), posted(request)
    if data is not None:
        require(request, work, Role.ENGINEER)
    if data and data.get("action") == "delete":
        works.delete_order(work)
        messages.success(request, _("The work order was deleted."))
        return redirect(back)
    if data and data.get("action") == "finish" and not data.get("done_on"):
        data = data.dict() | {"done_on": timezone.localdate()}
    elif data and data.get("action") == "reopen":
        data = data.dict() | {"done_on": "", "cost": ""}

    def save(form: WorkForm) -> str:
        works.save_order(form.instance, by=user_of(request))
        _confirm(request, form.instance)
        return back

    form = WorkForm(data, instance=WorkOrder.objects.get(pk=pk))
    return form_page(
        request, work.network, form, save, template="work_order.html", title=str(work), work=work, back=back
    )


def _confirm(request: HttpRequest, work: WorkOrder) -> None:
    listed = work.section.conditions.filter(tier__isnull=False).first()
    if not work.done_on:
        message = _("%(order)s is open: %(work)s.") % {"order": work, "work": work.treatment}
    elif WorkOrder.objects.filter(pk=work.pk).exclude(after=None).exists():
        message = _("Recorded. The section has been surveyed since, and that survey sets its place in the list.")
    elif listed:
        message = _("Finished. The section stays in the list, for: %(work)s.") % {"work": action(listed)}
    else:
        message = _("Finished. The section is off the list, and its next survey will check the work.")
    messages.success(request, message)
