from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from inspection.access import find
from inspection.editing.assets import save_asset, save_section
from inspection.forms.assets import AssetForm, SectionForm
from inspection.lists import history
from inspection.models import Asset, Condition, Gap, Kind, Network, Role, Section, Survey, WorkOrder
from inspection.models.assets import DEFAULTS_BY_KIND
from inspection.views import crack_map
from inspection.views.overview import tiles
from inspection.views.pages import form_page, page, posted


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    asset = find(request, Asset, pk)
    sections, surveys = list(asset.sections.all()), list(asset.surveys.all())
    conditions = list(Condition.objects.filter(survey__asset=asset).select_related("section", "survey__asset"))
    visits = history.visits(surveys, conditions)
    repairs = history.repairs(WorkOrder.objects.filter(section__asset=asset))
    with_photos = [visit.survey for visit in visits if visit.conditions]
    shown = next((each for each in with_photos if str(each.pk) == request.GET.get("survey")), None)
    shown = shown or next(iter(with_photos), None)

    current = {condition.section_id: condition for condition in conditions if condition.is_current}
    latest = {condition.section_id: condition for visit in reversed(visits) for condition in visit.conditions}
    standing = latest | current
    rows: list[dict[str, Any]] = [{"section": section, "condition": standing.get(section.pk)} for section in sections]
    if (loose := standing.get(None)) and (loose.is_current or not loose.is_graded):
        rows.append({"section": None, "condition": loose})
    return page(
        request,
        "asset.html",
        asset.network,
        asset=asset,
        rows=rows,
        conditions=[row["condition"] for row in rows if row["condition"]],
        unchecked=[each for each in repairs if not each.after_id],
        visits=visits,
        with_photos=with_photos,
        shown=shown,
        gap_survey=_survey_to_mend(asset, visits),
        charts=history.charts(visits, repairs),
        events=history.events(visits, repairs),
        **crack_map.context(asset, sections, shown, conditions),
    )


def _survey_to_mend(asset: Asset, visits: list[history.Visit]) -> Survey | None:
    for visit in visits:
        for condition in visit.conditions:
            if asset.gap in (condition.gap, Gap.THIN) or (asset.gap == Gap.LOOSE and condition.section is None):
                return visit.survey
    return None


def add(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    network = find(request, Network, pk, Role.ENGINEER)
    if kind not in Kind.values:
        raise Http404
    titles = {Kind.BRIDGE: _("Add a bridge"), Kind.RUNWAY: _("Add a runway"), Kind.ROAD: _("Add a road segment")}
    asset = Asset(network=network, kind=kind, spans=1 if kind == Kind.BRIDGE else None, **DEFAULTS_BY_KIND[kind])
    return _asset_form(request, asset, title=titles[Kind(kind)], back=reverse("assets", args=[pk]))


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    asset = find(request, Asset, pk, Role.ENGINEER)
    links = {"back": asset.get_absolute_url(), "delete_url": reverse("asset-delete", args=[pk])}
    return _asset_form(request, asset, title=_("Edit %(name)s") % {"name": asset.name}, **links)


def _asset_form(request: HttpRequest, asset: Asset, **context: Any) -> HttpResponse:
    def save(form: AssetForm) -> Asset:
        save_asset(asset)
        return asset

    form = AssetForm(posted(request), instance=asset)
    return form_page(request, asset.network, form, save, template="asset_form.html", tiles=tiles(), **context)


def add_section(request: HttpRequest, pk: int) -> HttpResponse:
    asset = find(request, Asset, pk, Role.ENGINEER)
    section = Section(asset=asset, length_m=asset.length_m, width_m=asset.width_m)
    return _section_form(request, section, title=_("Add a section to %(name)s") % {"name": asset.name})


def edit_section(request: HttpRequest, pk: int) -> HttpResponse:
    section = find(request, Section, pk, Role.ENGINEER)
    title = _("Edit %(name)s") % {"name": section.name}
    return _section_form(request, section, title=title, delete_url=reverse("section-delete", args=[pk]))


def _section_form(request: HttpRequest, section: Section, **context: Any) -> HttpResponse:
    """It leads back to the survey that it was opened from, if any."""
    asked = request.GET.get("survey")
    survey = next((each for each in section.asset.surveys.all() if str(each.pk) == asked), None) if asked else None

    def save(form: SectionForm) -> Asset | Survey:
        save_section(section)
        return survey or section.asset

    back = (survey or (section if section.pk else section.asset)).get_absolute_url()
    form = SectionForm(posted(request), instance=section)
    return form_page(request, section.owner, form, save, template="paired_form.html", back=back, **context)
