"""Budgets: the saved plans, one plan, and its form."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection.access import find, require, user_of
from inspection.editing import plans
from inspection.forms.plans import DecisionForm, PlanForm
from inspection.grading.plan_inputs import outdated
from inspection.lists.paging import page_of
from inspection.models import Network, Role
from inspection.models.plans import Plan
from inspection.views import plan_figures, plan_works
from inspection.views.pages import cleaned, errors_as_messages, form_page, page, posted

MOST_COMPARED = 6


def listing(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    saved, text = network.plans.defer("packed_lines").select_related("worked_out_by"), request.GET.get("q", "")
    shown = page_of(request, saved.filter(name__icontains=text.replace("\0", "")), 20)
    keys = [key for key in request.GET.getlist("compare") if key.isdecimal() and len(key) < 18]
    compared = list(saved.filter(pk__in=keys).order_by("pk")[:MOST_COMPARED])
    return page(
        request,
        "plan_list.html",
        network,
        plans=shown,
        compared=compared,
        elsewhere=[plan for plan in compared if plan not in shown],
        too_many=len(keys) > MOST_COMPARED,
        outlooks=plan_figures.compared(compared),
        outdated=outdated(network, [*shown, *compared]),
    )


def add(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk, Role.MANAGER)

    def save(form: PlanForm) -> Plan:
        return plans.create_plan(network, name=form.cleaned_data["name"], by=user_of(request), money=form.money)

    context = {"title": _("New plan"), "button": _("Work it out"), "back": reverse("plans", args=[pk])}
    return form_page(request, network, PlanForm(posted(request), network), save, template="plan_form.html", **context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    plan = find(request, Plan, pk, Role.MANAGER)
    if request.POST.get("action") == "delete":
        plans.delete_plan(plan)
        messages.success(request, _("“%(name)s” was deleted.") % {"name": plan})
        return redirect("plans", plan.network_id)

    def save(form: PlanForm) -> Plan:
        return plans.change_plan(plan, by=user_of(request), name=form.cleaned_data["name"], money=form.money)

    form = PlanForm(posted(request), plan.network, plan)
    context = {"title": plan.name, "back": plan.get_absolute_url(), "can_delete": True}
    return form_page(request, plan.network, form, save, template="plan_form.html", **context)


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    plan = find(request, Plan, pk)
    if request.method == "POST":
        require(request, plan, Role.MANAGER)
        return _act(request, plan)
    return page(
        request,
        "plan.html",
        plan.network,
        plan=plan,
        is_outdated=bool(outdated(plan.network, [plan])),
        outlooks=plan_figures.against_others(plan),
        spending=plan_figures.spending(plan),
        yearly=plan_figures.yearly(plan),
        provisional=plan.network.conditions.filter(is_current=True, survey__is_signed=False)
        .exclude(section=None)
        .count(),
        **plan_works.context(request, plan),
    )


def _act(request: HttpRequest, plan: Plan) -> HttpResponse:
    action = request.POST.get("action")
    if action == "copy":
        messages.success(request, _("This is the copy. The original is unchanged."))
        return redirect(plans.copy_plan(plan))
    with errors_as_messages(request):
        if action == "again":
            plans.change_plan(plan, by=user_of(request))
        else:
            plans.decide(plan, by=user_of(request), **cleaned(DecisionForm(request.POST)))
        messages.success(request, _("The plan has been worked out again."))
    return redirect(request.get_full_path())
