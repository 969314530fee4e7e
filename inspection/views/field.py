"""The crews' phone page, and what it asks for."""

from pathlib import Path
from typing import Any

from django import forms
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from inspection import geography, units
from inspection.access import find, user_of
from inspection.field import nearby, visits
from inspection.models import Asset, Network, Photo, Role, Section
from inspection.wording import field as wording


class Whereabouts(forms.Form):
    q = forms.CharField(required=False, max_length=150)
    longitude = forms.FloatField(required=False, min_value=-180, max_value=180)
    latitude = forms.FloatField(required=False, min_value=-90, max_value=90)


@never_cache
def phone_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "field.html", {"network": find(request, Network, pk, Role.CREW)})


@never_cache
def manifest(request: HttpRequest, pk: int) -> JsonResponse:
    start = reverse("field", args=[find(request, Network, pk, Role.CREW).pk])
    icons = [
        {"src": static(f"field/icon-{px}.png"), "sizes": f"{px}x{px}", "type": "image/png", "purpose": purpose}
        for px in (192, 512)
        for purpose in ("any", "maskable")
    ]
    looks = {"display": "standalone", "theme_color": "#17222f", "background_color": "#f4f6f9", "icons": icons}
    app = {"name": "Crackline", "id": start, "start_url": start, "scope": "/"}
    return JsonResponse(app | looks, content_type="application/manifest+json")


@never_cache
def worker(request: HttpRequest) -> HttpResponse:
    """A service worker reaches no higher than its own address, so this one is served from the root."""
    return HttpResponse(Path(str(finders.find("js/field/worker.js"))).read_bytes(), content_type="text/javascript")


@gzip_page
@never_cache
def assets(request: HttpRequest, pk: int) -> JsonResponse:
    network, form = find(request, Network, pk, Role.CREW), Whereabouts(request.GET)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    position = [form.cleaned_data["longitude"], form.cleaned_data["latitude"]]
    found = nearby.find(network, form.cleaned_data["q"], None if None in position else position)
    return _answer(request, assets=[_asset(asset) | {"distance": _distance(metres)} for asset, metres in found])


@gzip_page
@never_cache
def visit(request: HttpRequest, pk: int) -> JsonResponse:
    asset = find(request, Asset, pk, Role.CREW)
    tallies = {section or "": _tally(tally) for section, tally in visits.tallies(asset, user_of(request)).items()}
    return _answer(request, asset=_asset(asset), tallies=tallies)


@gzip_page
@never_cache
def earlier(request: HttpRequest, pk: int) -> JsonResponse:
    survey, photos = visits.earlier_photos(find(request, Section, pk, Role.CREW), user_of(request))
    shown = [
        _photo(photo) | ({} if photo.station_m is None else {"name": units.length().show(photo.station_m)})
        for photo in photos
    ]
    return _answer(request, survey=str(survey or ""), photos=shown)


def _answer(request: HttpRequest, **content: Any) -> JsonResponse:
    """It names the user, because a page that stays open may outlast its own."""
    return JsonResponse({"user": request.user.pk, **content})


def _asset(asset: Asset) -> dict[str, Any]:
    points = geography.positions(asset.geometry)
    return {
        "id": asset.pk,
        "name": asset.name,
        "facts": " · ".join(filter(None, [asset.get_kind_display(), asset.code, asset.route])),
        "position": points[len(points) // 2][:2] if points else None,
        "sections": [
            {"id": section.pk, "name": section.name, "brief": wording.brief(asset, section)}
            for section in asset.sections.all()
        ],
    }


def _distance(metres: float | None) -> str:
    if metres is None:
        return ""
    far = units.Unit("km", 1000) if units.length().size == 1 else units.Unit("mi", 5280 * units.FOOT_M)
    return _("here") if metres < 10 else (far if metres >= far.size else units.length()).show(metres, digits=2)


def _tally(tally: visits.Tally) -> dict[str, Any]:
    advice = [{"text": text, "photos": list(map(_photo, photos))} for text, photos in tally.by_advice.items()]
    return {"count": tally.count, "waiting": tally.waiting, "covered": tally.is_covered, "advice": advice}


def _photo(photo: Photo) -> dict[str, Any]:
    pictures = {
        "thumbnail": reverse("thumbnail", args=[photo.pk]),
        "picture": reverse("tile", args=[photo.pk, 0, 0, 0]),
    }
    return {"id": photo.pk, "name": photo.name, **pictures}
