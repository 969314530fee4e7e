"""Every step from one section's quantities to its grade and rank."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from inspection.access import find, require
from inspection.condition import curves
from inspection.condition.indices import Rating
from inspection.editing import signing
from inspection.lists.paging import page_of
from inspection.models import Condition, Defect, Role
from inspection.views.pages import cleaned, errors_as_messages, page
from inspection.wording.conditions import terms

PER_PAGE = 48
UNITS_PER_PAGE = 20
DENSITIES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100)
TOTALS = range(20, 201, 20)


class UnitForm(forms.Form):
    unit = forms.IntegerField(min_value=0, max_value=10**6)
    additional = forms.BooleanField(required=False)


def worksheet(request: HttpRequest, pk: int) -> HttpResponse:
    condition = find(request, Condition, pk)
    if request.method == "POST" and condition.section:
        require(request, condition, Role.ENGINEER)
        with errors_as_messages(request):
            choice = cleaned(UnitForm(request.POST))
            signing.mark_unit(condition.survey, condition.section, choice["unit"], additional=choice["additional"])
        return redirect(request.get_full_path())
    photos = condition.survey.photos.filter(section=condition.section)
    listed = photos.order_by("-worst_rank", "-widest_mm", "pk").defer("sketch", "cells", "covered", "footprint")
    return page(
        request,
        "worksheet.html",
        condition.network,
        condition=condition,
        unplaced=photos.filter(station_m=None, worst_rank__gt=0).exclude(seen_m2=0).count,
        terms=terms([condition]),
        photos=page_of(request, listed, PER_PAGE),
        defects=Defect.objects.filter(photo__in=photos, ended=None).select_related("photo").order_by("-urgent")[:100],
        **_steps(request, condition),
    )


def _steps(request: HttpRequest, condition: Condition) -> dict[str, Any]:
    """With sample units, the steps shown are those of one: the worst, unless another is asked for."""
    average = condition.average
    if average is None:
        return {"rating": condition.rating, "seen_m2": condition.seen_m2}
    asked = request.GET.get("unit")
    unit, rating = min(average.ratings, key=lambda each: (str(each[0]["number"]) != asked, each[1].index))
    its_page = average.ratings.index((unit, rating)) // UNITS_PER_PAGE + 1
    return {
        "average": average,
        "units": page_of(request, average.ratings, UNITS_PER_PAGE, by="units", default=its_page),
        "unit": unit,
        "rating": rating,
        "seen_m2": unit["seen_m2"],
        "curves": _curves(condition, rating),
    }


def _curves(condition: Condition, rating: Rating) -> list[tuple[str, list[tuple[float, float]]]]:
    family, tables = condition.scheme.family if condition.scheme else "", []
    for line in rating.lines:
        name = _("%(distress)s, %(level)s: density to deduct") % {
            "distress": _(line.rule.name),
            "level": _(line.level.name),
        }
        tables.append(
            (name, [(each, curves.deduct(family, line.rule.code or 0, line.level.rank, each)) for each in DENSITIES])
        )
    for step in rating.worksheet.rounds if rating.worksheet else []:
        if step.q > 1:
            name = _("q = %(q)d: total to corrected value") % {"q": step.q}
            tables.append((name, [(total, curves.corrected_deduct(family, step.q, total)) for total in TOTALS]))
    return tables
