"""What the photo page's forms do. Each edit names the step that it was made on, and is refused if that has passed."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection import grading
from inspection.access import require, user_of
from inspection.editing import drawing, placing, review, runs, scales
from inspection.editing.photos import change, write
from inspection.forms import review as review_forms
from inspection.forms import scales as scale_forms
from inspection.forms.photos import OverlapForm, PlacementForm
from inspection.grading import queue
from inspection.models import Photo, Role, Section, User
from inspection.views.pages import cleaned, errors_as_messages

DRAWN_SLACK_PX = 8


def act(request: HttpRequest, photo: Photo) -> HttpResponse:
    action, query = request.POST.get("action", ""), request.GET.copy()
    if action not in ACTIONS:
        return HttpResponseBadRequest()
    require(request, photo, role_for(action))
    with errors_as_messages(request):
        was_required = action == "correct" and "queue" not in query and _is_required(photo)
        made = perform(photo, action, request.POST, by=user_of(request))
        if action == "correct":
            return redirect(_onward(request, photo, was_required))
        if action == "rig":
            saved = _("Saved. Choose “%(name)s” on a survey's form, or for ticked photos.")
            messages.success(request, saved % {"name": made})
        if action == "undo":
            messages.success(request, _("Your last decision on this photo is undone."))
        if isinstance(made, list):
            query["crack"] = str(made[0])
    return redirect(f"{request.path}?{query.urlencode()}".rstrip("?"))


def role_for(action: str) -> Role:
    return Role.ENGINEER if action in DECISIONS else Role.CREW


def perform(photo: Photo, action: str, data: Any, *, by: User) -> object:
    """With a form's data, from the page or the API. Returns the numbers of any lines that it made, or the rig."""
    if action in DECISIONS:
        return _decide(photo, action, data, by)
    if action == "rig":
        rig = scales.save_rig(photo, **cleaned(scale_forms.RigForm(data)))
        if rig.spacing_m and not photo.is_frozen:
            change(Photo.objects.filter(pk=photo.pk), spacing_m=rig.spacing_m, lane_m=rig.lane_m)
        return rig
    if action == "retry":
        runs.retry(photo)
    else:
        fields = SETTINGS[action](photo, data)
        with review.turn(photo, cleaned(review_forms.StepForm(data))["step"]):
            write(Photo.objects.filter(pk=photo.pk), **fields)
    return None


def placement_form(photo: Photo, data: Any = None) -> PlacementForm:
    sections = photo.survey.asset.sections.all() if photo.survey else Section.objects.none()
    initial = {name: getattr(photo, name) for name in PlacementForm.base_fields}
    return PlacementForm(data, sections=sections, initial=initial, auto_id=f"%s-{photo.pk}")


def scale_from(form: scale_forms.SourceForm) -> Callable[[Photo], dict[str, Any]]:
    source = cleaned(form)["source"]
    if source in form.rigs:
        return lambda photo: scales.from_rig(photo, form.rigs[source])
    return scales.from_card if source == "card" else scales.from_altitude


def review_scope(request: HttpRequest, photo: Photo) -> QuerySet[Photo]:
    if request.GET.get("queue") == "network":
        return photo.network.photos.all()
    return photo.survey.photos.all() if photo.survey else Photo.objects.none()


def next_to_review(request: HttpRequest, photo: Photo) -> Photo | None:
    return queue.waiting(review_scope(request, photo)).exclude(pk=photo.pk).defer("sketch", "cells").first()


def _place(photo: Photo, data: Any) -> dict[str, Any]:
    spot = cleaned(placement_form(photo, data))
    return placing.by_hand(photo, spot["section"], spot["station_m"], spot["offset_m"] or 0, spot["rotation_deg"] or 0)


SETTINGS: dict[str, Callable[[Photo, Any], dict[str, Any]]] = {
    "scale": lambda photo, data: scales.typed(**cleaned(scale_forms.ScaleForm(data))),
    "unscale": lambda photo, data: scales.typed(None),
    "points": lambda photo, data: scales.from_two_points(photo, **cleaned(scale_forms.TwoPointForm(data))),
    "corners": lambda photo, data: scales.from_corners(photo, **cleaned(scale_forms.CornersForm(data))),
    "camera": lambda photo, data: scales.from_camera(photo, **cleaned(scale_forms.CameraForm(data))),
    "source": lambda photo, data: scale_from(scale_forms.SourceForm(data, network=photo.network))(photo),
    "place": _place,
}
DECISIONS = (
    *("accept", "reject", "judge", "draw", "redraw", "split", "merge", "exclude", "outline", "no-outline"),
    *("defect", "withdraw", "overlap", "undo", "correct", "reopen", "drop-carried"),
)
ACTIONS = (*SETTINGS, *DECISIONS, "retry", "rig")


def _decide(photo: Photo, action: str, data: Any, by: User) -> object:
    line: dict[str, Any] = {}
    if action in ("draw", "redraw") and photo.analysis_id:
        drawn = cleaned(review_forms.LineForm(data))
        line = drawing.measured(photo, drawn["points"], slack_px=drawn["slack_px"] or DRAWN_SLACK_PX)

    def numbers() -> list[int]:
        return list(cleaned(review_forms.CracksForm(data))["cracks"])

    def judgement() -> dict[str, Any]:
        before = review.said_of_all(review.cracks_numbered(photo, numbers()))
        said = cleaned(review_forms.JudgementForm(data, scheme=photo.scheme))
        return {name: value for name, value in said.items() if name in data and (value or before.get(name))}

    steps: dict[str, Callable[[], object]] = {
        "accept": lambda: review.rule(photo, numbers(), by=by, is_crack=True),
        "reject": lambda: review.rule(photo, numbers(), by=by, is_crack=False),
        "judge": lambda: review.judge(photo, numbers(), by=by, **judgement()),
        "draw": lambda: drawing.add(photo, line, by=by),
        "redraw": lambda: drawing.add(photo, line, by=by, replacing=numbers()),
        "split": lambda: drawing.split(photo, numbers()[0], cleaned(review_forms.LineForm(data))["points"][0], by=by),
        "merge": lambda: drawing.merge(photo, numbers(), by=by),
        "exclude": lambda: review.exclude(photo, cleaned(review_forms.AreaForm(data))["points"], by=by),
        "outline": lambda: review.set_outline(photo, cleaned(review_forms.AreaForm(data))["points"], by=by),
        "no-outline": lambda: review.set_outline(photo, None, by=by),
        "defect": lambda: review.log_defect(photo, by=by, **cleaned(review_forms.DefectForm(data))),
        "withdraw": lambda: review.withdraw(photo, **cleaned(review_forms.WithdrawalForm(data))),
        "overlap": lambda: write(Photo.objects.filter(pk=photo.pk), **cleaned(OverlapForm(data))),
        "drop-carried": lambda: review.drop_carried(photo),
        "undo": lambda: review.undo(photo, by=by),
        "correct": lambda: review.mark_reviewed(photo, by=by),
        "reopen": lambda: review.mark_reviewed(photo, by=None),
    }
    with review.turn(photo, cleaned(review_forms.StepForm(data))["step"], totals=action != "correct"):
        return steps[action]()


def _is_required(photo: Photo) -> bool:
    return bool(photo.survey and queue.progress(photo.survey).required)


def _onward(request: HttpRequest, photo: Photo, was_required: bool) -> str:
    """Once the flagged photos and the sample are done, the survey's page offers to accept the rest."""
    following = next_to_review(request, photo)
    if request.GET.get("queue") == "network":
        return (
            f"{following.get_absolute_url()}?queue=network" if following else reverse("review", args=[photo.network_id])
        )
    if following and was_required == _is_required(photo):
        return following.get_absolute_url()
    grading.regrade(photo)
    return reverse("survey", args=[photo.survey_id])
