"""The photo page, where a photo is scaled, placed and reviewed."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django_tables2 import RequestConfig

from detection.surface import plane
from detection.surface.plane import Region
from inspection.access import find
from inspection.editing import placing, review
from inspection.forms.review import DefectForm, JudgementForm
from inspection.forms.scales import CameraForm, CornersForm, RigForm, ScaleForm, SourceForm, TwoPointForm
from inspection.grading import queue, regions
from inspection.grading.cracks import GradedCrack, graded_cracks
from inspection.growth import history
from inspection.lists.tables import CrackTable
from inspection.models import Job, Photo, Role
from inspection.models.analyses import SECOND_OPINION
from inspection.models.growth import Comparison
from inspection.views import photo_actions, viewer
from inspection.views.pages import page

PER_PAGE = 50
SAME_SPOT_M = 2


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    photo = find(request, Photo, pk)
    if request.method == "POST":
        return photo_actions.act(request, photo)
    region = regions.counted_region(photo)
    cracks = graded_cracks(photo, with_lines=False, region=region)
    numbers = request.GET.get("crack", "").split(",")
    selection = [each for each in cracks if str(each.crack.number) in numbers]
    table = RequestConfig(request, paginate={"per_page": PER_PAGE}).configure(CrackTable(cracks))
    if selection and "page" not in request.GET:
        position = next(index for index, each in enumerate(table.data) if each is selection[0])
        table.paginate(page=position // PER_PAGE + 1, per_page=PER_PAGE)
    siblings = Photo.objects.filter(
        Q(survey=photo.survey_id) if photo.survey_id else Q(network=photo.network_id, survey=None)
    )
    opinion = photo.analyses.filter(method=SECOND_OPINION, state=Job.State.DONE).only("photo").order_by("pk").last()
    role = Role.VIEWER if photo.is_frozen else photo.network.role_of(request.user)
    upcoming = photo_actions.next_to_review(request, photo)
    return page(
        request,
        "photo.html",
        photo.network,
        photo=photo,
        frozen=photo.is_frozen,
        is_stray=photo.survey and photo.position and placing.strays(photo.survey).filter(pk=pk).exists(),
        edits=role >= Role.CREW,
        reviews=role >= Role.ENGINEER and photo.analysis_id,
        job=None if photo.analysis_id else photo.analyses.filter(counts=True).order_by("pk").last(),
        table=table,
        selection=selection,
        numbers=",".join(str(each.crack.number) for each in selection),
        filtered_count=sum(each.status == "filtered" for each in cracks),
        viewer=viewer.settings(photo, cracks, selection, region=region, opinion=opinion, upcoming=upcoming),
        band_m=_band_m(photo, region),
        opinion=opinion,
        levels=photo.scheme.level_names if photo.scheme else {},
        previous=siblings.filter(pk__lt=pk).values_list("pk", flat=True).last(),
        next=siblings.filter(pk__gt=pk).values_list("pk", flat=True).first(),
        left=queue.waiting(photo_actions.review_scope(request, photo)).count(),
        can_undo=review.last_step(photo) is not None,
        exclusions=photo.exclusions.filter(ended=None).select_related("by"),
        defects=photo.defects.filter(ended=None).select_related("by"),
        other_times=history.same_spot(photo) or _same_spot(photo),
        comparison=Comparison.objects.filter(photo=photo).select_related("earlier__survey").first(),
        carried={what: [e.crack.number for e in cracks if e.carried == what] for what in ("rejected", "sealed")},
        crack_history=history.of_crack(photo, selection[0].crack.number) if len(selection) == 1 else [],
        forms=_forms(photo, selection),
    )


def _band_m(photo: Photo, region: Region) -> float:
    if not (photo.spacing_m and photo.calibration and region.area):
        return 0
    _, far_mm, _, near_mm = plane.warp(photo.calibration.matrix, region).bounds
    return float(near_mm - far_mm) / 1000


def _forms(photo: Photo, selection: list[GradedCrack]) -> dict[str, Any]:
    typed = None if photo.homography or not photo.mm_per_px else float(f"{photo.mm_per_px:.5g}")
    said = review.said_of_all(selection)
    of_photo, of_cracks = f"%s-{photo.pk}", f"%s-{photo.pk}-{'-'.join(str(e.crack.number) for e in selection[:9])}"
    return {
        "scale": ScaleForm(initial={"mm_per_px": typed}, auto_id=of_photo),
        "points": TwoPointForm(auto_id="%s-two"),
        "corners": CornersForm(auto_id="%s-four"),
        "camera": CameraForm(initial=_typed_pose(photo), auto_id=of_photo),
        "source": SourceForm(network=photo.network),
        "rig": RigForm(auto_id="%s-rig"),
        "placement": photo_actions.placement_form(photo),
        "judgement": JudgementForm(scheme=photo.scheme, initial=said, auto_id=of_cracks),
        "defect": DefectForm(auto_id=of_photo),
    }


def _typed_pose(photo: Photo) -> dict[str, Any]:
    """An altitude is not offered as a distance: saved again, it would pass for a measured one."""
    pose: dict[str, Any] = photo.scale_pose or {"tilt_deg": photo.tilt_deg}
    return pose | {"distance_m": None} if photo.scale_source == Photo.ScaleSource.ALTITUDE else pose


def _same_spot(photo: Photo) -> list[Photo]:
    """For a photo that matches none: from each other survey, the one that is placed nearest, if that is near."""
    if photo.station_m is None or photo.section is None:
        return []
    station_m, reach_m = photo.station_m, max(SAME_SPOT_M, max(photo.size_mm or (0,)) / 2000)
    near = photo.section.photos.filter(
        station_m__range=(station_m - reach_m, station_m + reach_m),
        offset_m__range=(photo.offset_m - reach_m, photo.offset_m + reach_m),
    ).exclude(survey=photo.survey_id)
    farthest_first = sorted(
        near.select_related("survey").defer("sketch", "cells", "covered", "footprint")[:200],
        key=lambda other: -abs((other.station_m or 0) - station_m) - abs(other.offset_m - photo.offset_m),
    )
    nearest = {other.survey.date: other for other in farthest_first if other.survey}
    return [nearest[day] for day in sorted(nearest, reverse=True)]
