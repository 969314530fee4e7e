"""The photo page."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_tables2 import RequestConfig

from inspection import photo_files, units
from inspection.access import find, require, user_of
from inspection.editing import photos as editing
from inspection.forms.photos import PlacementForm, ReviewForm, ScaleForm, TwoPointForm
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.models import Photo, Role, Section
from inspection.views.pages import cleaned, errors_as_messages, page
from inspection.views.tables import CrackTable

PER_PAGE = 100


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    photo = find(request, Photo, pk)
    if request.method == "POST":
        return _act(request, photo)
    cracks = graded_cracks(photo, with_lines=False)
    selected = next((each for each in cracks if str(each.crack.number) == request.GET.get("crack")), None)
    table = RequestConfig(request, paginate={"per_page": PER_PAGE}).configure(CrackTable(cracks))
    if selected and "page" not in request.GET:
        table.paginate(page=list(table.data).index(selected) // PER_PAGE + 1, per_page=PER_PAGE)
    siblings = Photo.objects.filter(
        Q(survey=photo.survey_id) if photo.survey_id else Q(network=photo.network_id, survey=None)
    )
    return page(
        request,
        "photo.html",
        photo.network,
        photo=photo,
        job=photo.analyses.order_by("pk").last(),
        table=table,
        selected=selected,
        viewer=_viewer(photo, cracks, selected),
        levels=photo.scheme.level_names if photo.scheme and photo.mm_per_px else {},
        previous=siblings.filter(pk__lt=pk).values_list("pk", flat=True).last(),
        next=siblings.filter(pk__gt=pk).values_list("pk", flat=True).first(),
        scale_form=ScaleForm(initial={"mm_per_px": photo.mm_per_px and float(f"{photo.mm_per_px:.5g}")}),
        points_form=TwoPointForm(),
        placement_form=_placement_form(photo),
        review_form=selected and _review_form(selected),
    )


def _viewer(photo: Photo, cracks: list[GradedCrack], selected: GradedCrack | None) -> dict[str, Any]:
    length, width, mm = units.length(), units.width(), photo.mm_per_px
    return {
        "width": photo.width_px,
        "height": photo.height_px,
        "tileSize": photo_files.TILE_PX,
        "topLevel": photo_files.top_level(photo),
        "tiles": reverse("tile", args=[photo.pk, 0, 0, 0]).removesuffix("0/0_0.jpg"),
        "lines": reverse("lines", args=[photo.analysis_id]) if photo.analysis_id else None,
        "ranks": "".join("x" if each.measured.rejected else str(each.rank) for each in cracks),
        "selected": selected and selected.crack.number,
        "units": [(length.symbol, mm / 1000 / length.size), (width.symbol, mm / width.size)] if mm else [("px", 1)],
        "hints": [_("Click the first point."), _("Click the second point."), _("Now type the distance between them.")],
    }


def _review_form(selected: GradedCrack) -> ReviewForm:
    return ReviewForm(
        initial={"gauge_width_mm": selected.measured.gauge_width_mm}, auto_id=f"%s-{selected.crack.number}"
    )


def _placement_form(photo: Photo, data: Any = None) -> PlacementForm:
    sections = photo.survey.asset.sections.all() if photo.survey else Section.objects.none()
    initial = {name: getattr(photo, name) for name in PlacementForm.base_fields}
    return PlacementForm(data, sections=sections, initial=initial)


def _act(request: HttpRequest, photo: Photo) -> HttpResponse:
    action, this = request.POST.get("action"), Photo.objects.filter(pk=photo.pk)
    require(request, photo, Role.ENGINEER if action == "review" else Role.CREW)
    with errors_as_messages(request):
        if action == "scale":
            editing.change(this, **editing.typed_scale(cleaned(ScaleForm(request.POST))["mm_per_px"]))
        elif action == "unscale":
            editing.change(this, **editing.typed_scale(None))
        elif action == "points":
            form = TwoPointForm(request.POST)
            distance_mm = cleaned(form)["distance"]
            editing.change(this, **editing.two_point_scale(photo, form.points, distance_mm))
        elif action == "place":
            spot = cleaned(_placement_form(photo, request.POST))
            editing.place(photo, spot["section"], spot["station_m"], spot["offset_m"] or 0, spot["rotation_deg"] or 0)
        elif action == "review" and photo.analysis and request.POST.get("crack", "").isdecimal():
            crack = get_object_or_404(photo.analysis.cracks, number=request.POST["crack"])
            editing.review(crack, by=user_of(request), **cleaned(ReviewForm(request.POST)))
        elif action == "retry":
            editing.retry(photo)
        else:
            return HttpResponseBadRequest()
    return redirect(request.get_full_path())
