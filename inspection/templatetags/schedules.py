from typing import Any

from django import template
from django.db.models import QuerySet

from inspection.models import Survey
from inspection.models.schedules import Offer
from inspection.schedules import offers

register = template.Library()
SHOWN = 10


@register.inclusion_tag("parts/schedule_offers.html", takes_context=True)
def open_offers(context: template.Context, among: Survey | QuerySet[Offer]) -> dict[str, Any]:
    """The worst first. The rest move up as these are answered."""
    rows = offers.still_open(Offer.objects.filter(photo__survey=among) if isinstance(among, Survey) else among)
    shown = list(rows[:SHOWN])
    return {"offers": shown, "count": rows.count() if shown else 0, "may": context["may"]}
