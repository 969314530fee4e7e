"""A survey and the tray of unfiled photos: two lists of photos that work alike."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, F, Max, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection.access import find, require, require_to_refile, user_of
from inspection.editing import photos as editing
from inspection.editing import placing, runs, scales
from inspection.editing.assets import save_survey
from inspection.forms.assets import SurveyForm
from inspection.forms.photos import FilingForm, SectionChoiceForm, SelectionForm
from inspection.forms.review import RunForm
from inspection.forms.scales import ScaleForm, SourceForm
from inspection.growth import listing
from inspection.lists.filters import OTHER_DAY, PhotoFilter
from inspection.lists.history import Visit
from inspection.lists.paging import page_of
from inspection.models import Asset, Gap, Network, Photo, Role, Survey
from inspection.undo import deletion
from inspection.views import methods, reports, review, survey_steps
from inspection.views.pages import cleaned, errors_as_messages, form_page, page, posted
from inspection.views.photo_actions import scale_from
from inspection.wording.field import needed_mm_per_px

PER_PAGE = 48
STRAYS_NAMED = 5
USUAL_WIDTH_PX = 4000
FLOWN = Q(mm_per_px=None, altitude_m__isnull=False, focal_px__isnull=False)
CREW_ACTIONS = ("scale", "scale-rest", "altitude-rest", "source", "run", "section", "file", "unfile", "unfile-strays")
ROLES = dict.fromkeys(CREW_ACTIONS, Role.CREW) | dict.fromkeys(("delete", *Photo.Overlapping.values), Role.ENGINEER)


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    survey = find(request, Survey, pk)
    listed = PhotoFilter(request.GET, survey.photos.all())
    if request.method == "POST":
        return _act(request, survey.owner, survey, listed)
    sections = survey.asset.sections.all()
    conditions = list(
        survey.conditions.select_related("section").order_by(F("section__start_m").asc(nulls_last=True), "section")
    )
    seen = {condition.section_id for condition in conditions}
    parts = review.context(survey) | reports.context(request, survey) | _grid(request, survey.owner, listed)
    has_report = survey.is_signed and parts["is_current"]
    steps = survey_steps.steps(survey, parts["counts"], parts["progress"], has_report=has_report)
    strays = placing.strays(survey).only("name", "survey")
    return page(
        request,
        "survey.html",
        survey.owner,
        survey=survey,
        steps=steps,
        current_step=survey_steps.current(steps),
        conditions=conditions,
        unseen=[section for section in sections if section.pk not in seen],
        mean_index=Visit(survey, conditions).mean_index,
        strays=strays[:STRAYS_NAMED],
        stray_count=strays.count,
        sections=sections,
        loose=survey.photos.filter(section=None).count() if sections else 0,
        skipped=survey.skipped_files.all(),
        frozen=survey.is_signed,
        growth=listing.summary(survey),
        runs=methods.runs_of(survey),
        **_fineness(survey.asset),
        **parts,
    )


def _fineness(asset: Asset) -> dict[str, float]:
    mm_per_px = needed_mm_per_px(asset, None) or 0
    return {"coarsest_mm_per_px": mm_per_px, "widest_view_m": mm_per_px * USUAL_WIDTH_PX / 1000}


def tray(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    listed = PhotoFilter(request.GET, network.photos.filter(survey=None))
    if request.method == "POST":
        return _act(request, network, None, listed)
    context = {"filing": FilingForm(network=network), "skipped": network.skipped_files.filter(survey=None)}
    return page(
        request, "tray.html", network, has_assets=network.assets.exists(), **context, **_grid(request, network, listed)
    )


def _grid(request: HttpRequest, network: Network, listed: PhotoFilter) -> dict[str, Any]:
    counts = listed.queryset.aggregate(
        all=Count("pk"),
        unscaled=Count("pk", filter=Q(mm_per_px=None)),
        first_unscaled=Min("pk", filter=Q(mm_per_px=None)),
        sizes=Count(F("width_px") * F("height_px"), filter=Q(mm_per_px=None), distinct=True),
        flown=Count("pk", filter=FLOWN),
        waiting=Count("pk", filter=Q(gap=Gap.WAITING)),
        dated=Count("taken_on"),
        newest=Max("pk"),
        other_days=Count("pk", filter=OTHER_DAY),
    )
    photos = page_of(
        request, listed.qs.prefetch_related("section").defer("bookings", "cells", "covered", "footprint"), PER_PAGE
    )
    return {
        "filter": listed,
        "photos": photos,
        "counts": counts | {"done": counts["all"] - counts["waiting"]},
        "source_form": SourceForm(network=network),
        "run_form": RunForm(),
    }


def _act(request: HttpRequest, network: Network, survey: Survey | None, listed: PhotoFilter) -> HttpResponse:
    action = request.POST.get("action", "")
    if action not in ROLES:
        return HttpResponseBadRequest()
    require(request, network, ROLES[action])
    with errors_as_messages(request):
        photos = _meant(request, action, survey, listed)
        if action in ("scale", "scale-rest"):
            _scale(request, photos)
        elif action == "altitude-rest":
            _say_scaled(request, editing.change_each(photos, scales.from_altitude))
        elif action == "source":
            _say_scaled(request, editing.change_each(photos, scale_from(SourceForm(request.POST, network=network))))
        elif action in Photo.Overlapping.values:
            editing.change(photos, overlapping=action)
        elif action == "run":
            _run(request, photos)
        elif action == "delete":
            count = photos.count()
            deletion.delete_photos(photos)
            messages.success(request, ngettext("%d photo deleted.", "%d photos deleted.", count) % count)
        elif action in ("unfile", "unfile-strays"):
            require_to_refile(request, photos)
            count = editing.move(photos, None, None)
            if action == "unfile":
                return redirect("tray", network.pk)
            messages.success(request, ngettext("%d photo is now unfiled.", "%d photos are now unfiled.", count) % count)
        elif survey:
            _set_section(request, survey, photos)
        else:
            return _file(request, network, photos)
    return redirect(request.get_full_path())


def _meant(request: HttpRequest, action: str, survey: Survey | None, listed: PhotoFilter) -> QuerySet[Photo]:
    """The ticked photos, unless the action names its own."""
    every: QuerySet[Photo] = listed.queryset
    if action == "unfile-strays":
        return placing.strays(survey) if survey else every.none()
    if action in ("scale-rest", "altitude-rest"):
        return every.filter(FLOWN if action == "altitude-rest" else Q(mm_per_px=None))
    if action == "run" and not request.POST.keys() & SelectionForm.base_fields.keys():
        return every
    ticked: QuerySet[Photo] = cleaned(SelectionForm(request.POST, listed=listed.qs))["photos"]
    return ticked


def _scale(request: HttpRequest, photos: QuerySet[Photo]) -> None:
    _say_scaled(request, editing.change(photos, **scales.typed(**cleaned(ScaleForm(request.POST)))))


def _run(request: HttpRequest, photos: QuerySet[Photo]) -> None:
    count = runs.request(photos, cleaned(RunForm(request.POST))["method"])
    queued = ngettext("%d photo is queued.", "%d photos are queued.", count) % count
    messages.success(request, queued if count else _("Each photo has this run already."))


def _say_scaled(request: HttpRequest, count: int) -> None:
    messages.success(request, ngettext("Scale set for %d photo.", "Scale set for %d photos.", count) % count)


def _set_section(request: HttpRequest, survey: Survey, photos: QuerySet[Photo]) -> None:
    section = cleaned(SectionChoiceForm(request.POST, sections=survey.asset.sections.all()))["section"]
    if section is None:
        raise ValidationError(_("Choose the section first."))
    count = editing.move(photos, survey, section)
    message = ngettext("%(count)d photo is now in %(section)s.", "%(count)d photos are now in %(section)s.", count)
    messages.success(request, message % {"count": count, "section": section})


def _file(request: HttpRequest, network: Network, photos: QuerySet[Photo]) -> HttpResponse:
    to = cleaned(FilingForm(request.POST, network=network))
    surveys = editing.file_by_date(photos, to["asset"], to["section"], day=to["day"])
    message = ngettext("Filed in %d survey, by date.", "Filed in %d surveys, by date.", len(surveys))
    messages.success(request, message % len(surveys))
    return redirect(surveys[0] if len(surveys) == 1 else to["asset"])


def add(request: HttpRequest, pk: int) -> HttpResponse:
    asset = find(request, Asset, pk, Role.CREW)
    survey = Survey(asset=asset, crew=user_of(request).get_username())
    title = _("New survey of %(name)s") % {"name": asset.name}
    return _form(request, survey, title=title, back=asset.get_absolute_url(), button=_("Open the survey"))


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    survey = find(request, Survey, pk, Role.CREW)
    may_delete = survey.owner.role_of(request.user) >= Role.ENGINEER
    delete_url = reverse("survey-delete", args=[pk]) if may_delete else None
    return _form(request, survey, title=_("Edit the survey"), back=survey.get_absolute_url(), delete_url=delete_url)


def _form(request: HttpRequest, survey: Survey, **context: Any) -> HttpResponse:
    def save(form: SurveyForm) -> Survey:
        save_survey(survey, day=form.cleaned_data["day"])
        return survey

    return form_page(request, survey.owner, SurveyForm(posted(request), instance=survey), save, **context)
