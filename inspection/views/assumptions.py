"""A network's treatments, costs, decay curves and weights."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from inspection.access import find, require
from inspection.editing import works
from inspection.forms.works import AssumptionsForm, CurrencyForm, TreatmentForm
from inspection.grading.assumptions import tables_of
from inspection.models import Assumptions, Kind, Network, Role, Treatment
from inspection.views.pages import cleaned, errors_as_messages, form_page, page, posted

CURVE_YEARS = (5, 10, 15, 20, 30)


def tables(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    if request.method == "POST":
        require(request, network, Role.MANAGER)
        with errors_as_messages(request):
            Network.objects.filter(pk=pk).update(**cleaned(CurrencyForm(request.POST)))
            Network.changed(pk)
            messages.success(request, _("The currency was saved. No cost was converted."))
        return redirect("assumptions", pk)
    by_kind, treatments = tables_of(pk).by_kind, list(network.treatments.all())
    cards = [
        {
            "assumed": by_kind[kind],
            "curve": [(years, by_kind[kind].curve.after(100, years)) for years in CURVE_YEARS],
            "treatments": [each for each in treatments if each.kind == kind],
        }
        for kind in (Kind.ROAD, Kind.RUNWAY, Kind.BRIDGE)
    ]
    return page(request, "assumptions.html", network, cards=cards, currency_form=CurrencyForm(instance=network))


def add_treatment(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    network = find(request, Network, pk, Role.MANAGER)
    if kind not in Kind.values:
        raise Http404
    title = _("New treatment: %(kind)s") % {"kind": Kind(kind).label}
    return _form(request, TreatmentForm(posted(request), instance=Treatment(network=network, kind=kind)), title)


def edit_treatment(request: HttpRequest, pk: int) -> HttpResponse:
    treatment = find(request, Treatment, pk, Role.MANAGER)
    if request.POST.get("action") == "delete":
        works.delete_treatment(treatment)
        return redirect(treatment)
    title = f"{treatment.get_kind_display()}: {treatment}"
    return _form(request, TreatmentForm(posted(request), instance=treatment), title, can_delete=True)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    assumed = find(request, Assumptions, pk, Role.MANAGER)
    title = _("%(kind)s: decay and weights") % {"kind": assumed}
    return _form(request, AssumptionsForm(posted(request), instance=assumed), title)


def _form(request: HttpRequest, form: TreatmentForm | AssumptionsForm, title: str, **context: bool) -> HttpResponse:
    row = form.instance
    back = f"{row.get_absolute_url()}#{row.kind}"

    def save(form: TreatmentForm | AssumptionsForm) -> str:
        works.save_assumption(row)
        return back

    return form_page(request, row.network, form, save, template="paired_form.html", title=title, back=back, **context)
