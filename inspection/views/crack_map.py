"""The asset's drawing at one survey: its sections, the placed photos on them, and the unplaced ones beside."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection import units
from inspection.access import find
from inspection.grading import regions
from inspection.models import Asset, Band, Condition, Photo, Section, Survey
from inspection.models.photos import SKETCH_SIZE
from inspection.wording.conditions import label_of, photo_label

PICTURES = 150  # the worst photos are drawn as pictures, the rest as dots
DOTS = 3000
BESIDE = 12


def context(
    asset: Asset, sections: list[Section], survey: Survey | None, conditions: list[Condition]
) -> dict[str, Any]:
    graded = {each.section_id: each for each in conditions if survey and each.survey_id == survey.pk}
    photos = _worst_first(survey.photos.all() if survey else Photo.objects.none())
    placed, unplaced = photos.exclude(station_m=None), photos.filter(station_m=None)
    dots = placed.values_list("section", "station_m", "offset_m", "worst_rank")[PICTURES : PICTURES + DOTS]
    unit = units.length()
    drawing = {
        "length": asset.length_m,
        "unit": {"symbol": unit.symbol, "size": unit.size},
        "sections": [
            {
                "id": section.pk,
                "name": section.name,
                "start": section.start_m,
                "end": section.end_m,
                "width": section.width_m,
                "band": graded[section.pk].band if section.pk in graded else Band.UNKNOWN,
                "label": label_of(graded[section.pk]) if section.pk in graded else _("Not seen"),
                "grid": (grid := section.grid) and asdict(grid) | {"rows": grid.rows, "columns": grid.columns},
                "units": (layout := section.layout) and {"length": layout.unit_length_m, "count": layout.count},
            }
            for section in sections
        ],
        "photos": [_picture(photo) for photo in placed[:PICTURES]],
        "dots": list(dots),
        "more": survey and reverse("pictures", args=[survey.pk]),
    }
    schemes = [each.scheme for each in graded.values() if each.scheme]
    return {
        "drawing": drawing,
        "levels": sorted({level for scheme in schemes for level in scheme.level_names.items()}),
        "unplaced": unplaced[:BESIDE],
        "unplaced_count": unplaced.count(),
    }


class WindowForm(forms.Form):
    start, end = forms.FloatField(), forms.FloatField()


def pictures(request: HttpRequest, pk: int) -> JsonResponse:
    """The worst photos between two stations, for a survey with too many to draw at once."""
    survey, window = find(request, Survey, pk), WindowForm(request.GET)
    stations = (window.cleaned_data["start"], window.cleaned_data["end"]) if window.is_valid() else (0, 0)
    photos = _worst_first(survey.photos.filter(station_m__range=stations))
    return JsonResponse({"photos": [_picture(photo) for photo in photos[:PICTURES]]})


def _worst_first(photos: QuerySet[Photo]) -> QuerySet[Photo]:
    return photos.order_by("-worst_rank", "-crack_count", "pk").defer("cells", "covered", "bookings")


def _picture(photo: Photo) -> dict[str, Any]:
    return {
        "id": photo.pk,
        "title": f"{photo.name}: {photo_label(photo)}",
        "url": photo.get_absolute_url(),
        "thumbnail": reverse("thumbnail", args=[photo.pk]) if photo.analysis_id else None,
        "section": photo.section_id,
        "station": photo.station_m,
        "offset": photo.offset_m,
        "rotation": photo.rotation_deg,
        "box": photo.sketch_box,
        "side": max(photo.width_px, photo.height_px) * (photo.mm_per_px or 0) / 1000,
        "tone": photo.tone,
        "sketch": photo.sketch,
        "footprint": photo.footprint,
        "toSection": regions.to_section(photo, tilted).tolist()
        if (tilted := photo.is_tilted and photo.calibration)
        else None,
        "pixelsPerUnit": max(photo.size_px) / SKETCH_SIZE,
    }
