"""What has changed since earlier surveys: a survey's list, and one photo before and after."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from inspection.access import find, require, user_of
from inspection.grading import regions
from inspection.growth import listing
from inspection.growth.history import BULKY
from inspection.growth.overruling import overrule
from inspection.lists.paging import page_of
from inspection.models import Photo, Role, Survey
from inspection.models.growth import Change, Comparison, CrackChange, Pairing
from inspection.views import viewer
from inspection.views.pages import cleaned, errors_as_messages, page

PER_PAGE = 24
MOST_CRACKS = 300


class OverrulingForm(forms.Form):
    change = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    action = forms.ChoiceField(choices=[(name, name) for name in ("overrule", "restore")])


def of_survey(request: HttpRequest, pk: int) -> HttpResponse:
    survey = find(request, Survey, pk)
    listed = listing.SurveyFilter.of(survey, request.GET)
    photos = Photo.objects.select_related("survey", "section").defer(*BULKY)
    rows = listed.qs.prefetch_related(Prefetch("photo", photos), Prefetch("earlier", photos), "repair")
    return page(
        request,
        "survey_growth.html",
        survey.owner,
        survey=survey,
        filter=listed,
        section=listed.chosen_section,
        growth=listing.summary(survey, listed.chosen_section),
        comparisons=page_of(request, rows, PER_PAGE),
    )


def of_photo(request: HttpRequest, pk: int) -> HttpResponse:
    photo = find(request, Photo, pk)
    if request.method == "POST":
        require(request, photo, Role.ENGINEER)
        with errors_as_messages(request):
            said = cleaned(OverrulingForm(request.POST))
            overrule(photo, said["change"], by=user_of(request) if said["action"] == "overrule" else None)
        return redirect(request.get_full_path())
    found = Comparison.objects.select_related("earlier__survey", "repair", "extra_run")
    comparison = found.filter(photo=photo, survey=photo.survey_id).first() if photo.survey_id else None
    context = _shown(photo, comparison) if comparison else {}
    return page(request, "photo_growth.html", photo.network, photo=photo, comparison=comparison, **context)


def _shown(photo: Photo, comparison: Comparison) -> dict[str, Any]:
    kinds = comparison.changes.values_list("pk", "change")
    ids = [pk for pk, _ in sorted(kinds, key=lambda row: Change.values.index(row[1]))]
    by_id = comparison.changes.select_related("overruled_by").in_bulk(ids[:MOST_CRACKS])
    changes = [by_id[pk] for pk in ids if pk in by_id]
    pairings = Pairing.objects.filter(pk__in=comparison.pairings).select_related("before").order_by("share")
    order = list(comparison.survey.comparisons.exclude(earlier=None).values_list("photo", flat=True))
    place = order.index(photo.pk) if photo.pk in order else None
    return {
        "changes": changes,
        "change_count": len(ids),
        "slider": _slider(photo, list(pairings), changes) if comparison.earlier else None,
        "previous": order[place - 1] if place else None,
        "next": None if place is None else next(iter(order[place + 1 :]), None),
    }


def _slider(photo: Photo, pairings: Sequence[Pairing], changes: Sequence[CrackChange]) -> dict[str, Any]:
    return {
        **viewer.tiling(photo),
        "units": viewer.scale_units(photo),
        "region": viewer.rings(photo, regions.counted_region(photo)),
        "earlier": [viewer.tiling(each.before) | {"matrix": each.matrix} for each in pairings],
        "cracks": [
            {
                "key": index,
                "change": each.change,
                "label": f"{each.numbers[0]} {each}" if each.numbers else str(each),
                "lines": each.lines,
                "earlierLines": each.earlier_lines,
                "added": each.added if each.is_growing else [],
            }
            for index, each in enumerate(changes, start=1)
        ],
    }
