"""Template filters for comparisons."""

from datetime import date

from django import template
from django.utils.html import format_html

from inspection.models.growth import Change
from inspection.wording import growth

register = template.Library()
for function in growth.growth_of, growth.length_in, growth.width_in:
    register.filter(function.__name__, function)


@register.filter
def change_tag(change: str) -> str:
    return format_html('<span class="tone change-{}">{}</span>', change, Change(change).label)


@register.filter
def by_change(counts: dict[str, int]) -> list[tuple[str, int]]:
    return [(change, counts[change]) for change in Change.values if change in counts]


@register.filter
def from_iso(day: str) -> date:
    return date.fromisoformat(day)
