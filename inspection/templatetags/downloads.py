"""What each page's Download menu offers."""

from dataclasses import dataclass

from django import template
from django.http import QueryDict
from django.urls import reverse

from inspection.exports.catalogue import EXPORTS, FORMATS, Export, route_name
from inspection.exports.columns import Words
from inspection.models import Asset, Network, Section, Survey
from inspection.models.networks import InNetwork
from inspection.models.plans import Plan

register = template.Library()
Menu = tuple[type[InNetwork], tuple[str, ...]]

_OF_A_PLACE = "cracks", "crack-map", "conditions", "quantities", "photos"
# By the page's route: the menu in its heading, and the one beside its filters, which keeps them.
PAGES: dict[str, Menu] = {
    "overview": (Network, ("assets", "sections", "cracks", "conditions", "quantities", "surveys", "photos", "labels")),
    "history": (Network, ("history", "conditions", "quantities", "ratings")),
    "assumptions": (Network, ("treatments",)),
    "asset": (Asset, ("sections", *_OF_A_PLACE, "surveys", "ratings", "labels")),
    "section": (Section, ("sections", *_OF_A_PLACE)),
    "survey": (Survey, ("sections", *_OF_A_PLACE, "growth", "labels")),
}
LISTS: dict[str, Menu] = {
    "assets": (Network, ("assets",)),
    "priorities": (Network, ("priorities",)),
    "work-orders": (Network, ("work-orders",)),
    "worse": (Network, ("worse",)),
    "review": (Network, ("review-queue",)),
    "tray": (Network, ("unfiled",)),
    "survey": (Survey, ("photos",)),
    "survey-growth": (Survey, ("growth", "comparisons")),
    "plan": (Plan, ("works",)),
}


@dataclass(frozen=True)
class Offer:
    label: Words
    links: list[tuple[str, str]]  # a format's name and its address


@register.simple_tag(takes_context=True)
def page_offers(context: template.RequestContext, is_list: bool) -> list[Offer]:
    request = context.request
    assert request.resolver_match
    if not (menu := (LISTS if is_list else PAGES).get(request.resolver_match.url_name or "")):
        return []
    return _offers(menu, request.resolver_match.kwargs["pk"], request.GET if is_list else QueryDict())


@register.simple_tag
def survey_offers(survey: Survey | None) -> list[Offer]:
    """For the survey that an asset's crack map shows."""
    return _offers((Survey, ("cracks", "crack-map")), survey.pk, QueryDict()) if survey else []


def _offers(menu: Menu, pk: int, query: QueryDict) -> list[Offer]:
    model, names = menu

    def offer(export: Export) -> Offer:
        kept = export.choice.kept(query)
        urls = {
            suffix: reverse(route_name(model, export.name, suffix), args=[pk], query=kept) for suffix in export.makers
        }
        return Offer(export.label, [(FORMATS[suffix].label, url) for suffix, url in urls.items()])

    return [offer(EXPORTS[name]) for name in names]
