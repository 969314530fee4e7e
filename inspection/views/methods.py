"""One photo by every method, and the score of a box."""

from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Avg, Count, Q, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from detection import methods
from detection.methods.regions import score_box
from inspection import model_files, tiles
from inspection.access import find, require
from inspection.editing import runs
from inspection.forms.review import LineForm
from inspection.models import Analysis, Job, Photo, Role, Survey
from inspection.models.learning import version_in_use
from inspection.views.pages import cleaned, page
from inspection.wording.methods import JOBS, TITLES

BOX_METHOD = "bp-region"
SMALLEST_BOX_PX, LARGEST_READING_PX = 8, 1024


def side_by_side(request: HttpRequest, pk: int) -> HttpResponse:
    photo = find(request, Photo, pk)
    if request.method == "POST":
        require(request, photo, Role.CREW)
        for method in methods.METHODS:
            if method != photo.network.method:  # that one could change the grades, which is for a survey's page
                runs.request(Photo.objects.filter(pk=pk), method)
        return redirect("methods", pk)
    latest = {analysis.method: analysis for analysis in photo.analyses.order_by("pk")}
    shown = [name for name in methods.KINDS if name in methods.METHODS or name in latest]
    cards = [{"title": TITLES[name], "job": JOBS[name], "run": latest.get(name)} for name in shown]
    is_complete = all(name in latest and latest[name].state != Job.State.FAILED for name in methods.METHODS)
    return page(request, "methods.html", photo.network, photo=photo, cards=cards, is_complete=is_complete)


def runs_of(survey: Survey) -> list[dict[str, Any]]:
    """One row per method and version."""
    done = Q(state=Job.State.DONE)
    rows = (
        Analysis.objects.filter(photo__survey=survey)
        .values("method", "model_version")
        .annotate(
            done=Count("photo", filter=done, distinct=True),
            runs=Count("pk", filter=done),
            waiting=Count("pk", filter=Q(state__in=Job.UNFINISHED)),
            failed=Count("pk", filter=Q(state=Job.State.FAILED)),
            found=Sum("crack_count"),
            mean_seconds=Avg("seconds"),
        )
        .order_by("method", "model_version")
    )
    return [
        dict(row) | {"title": TITLES[row["method"]], "traces": row["method"] in methods.TRACING_METHODS} for row in rows
    ]


def box_score(request: HttpRequest, pk: int) -> JsonResponse:
    photo = find(request, Photo, pk)
    try:
        score = score_of(photo, cleaned(LineForm(request.GET))["points"])
    except ValidationError as error:
        return JsonResponse({"score": None, "text": " ".join(error.messages)})
    text = _("bp-region: %(score).0f%% likely to hold a defect. This is no severity.") % {"score": 100 * score}
    return JsonResponse({"score": score, "text": text})


def score_of(photo: Photo, corners: list[list[float]]) -> float:
    if not photo.analysis_id:
        raise ValidationError(_("The photo has not been analysed yet."))
    left, top, right, bottom = box = tiles.box_around(photo, np.array(corners))
    if min(right - left, bottom - top) < SMALLEST_BOX_PX:
        raise ValidationError(_("Drag a box of at least 8 pixels a side, on the photo."))
    weights = model_files.weights_of(BOX_METHOD, version_in_use(photo.network_id, BOX_METHOD))
    return score_box(weights, tiles.read_grey(photo, box, longest_px=LARGEST_READING_PX))
