"""Template filters. Every figure carries its unit, and every colour its label."""

import json
from typing import Any

from django import template
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.html import format_html
from django.utils.translation import gettext as _

from inspection import units
from inspection.models import Asset, Condition, Gap, Photo, Treatment
from inspection.wording import conditions, money, priorities, severity

register = template.Library()
NONE = "–"

for function in (
    money.money,
    money.quantity_of,
    priorities.action,
    priorities.cost_sum,
    priorities.forecast_basis,
    priorities.needs_order,
    priorities.quantity_basis,
    priorities.score,
    priorities.score_sum,
    priorities.worsening,
    priorities.reason,
    priorities.urgency,
    conditions.index_name,
    conditions.quantity,
    conditions.review_reason,
    conditions.signed_quantities,
    conditions.status,
    severity.rule_fired,
    units.span,
):
    register.filter(function.__name__, function)


@register.filter
def distance(metres: float | None) -> str:
    return NONE if metres is None else units.length().show(metres)


@register.filter
def area(square_metres: float) -> str:
    return units.area().show(square_metres) if square_metres else NONE


@register.filter
def width(millimetres: float | None) -> str:
    return NONE if millimetres is None else units.width().show(millimetres)


@register.filter
def rough_width(millimetres: float) -> str:
    return units.width().show(millimetres, digits=2)


@register.filter
def scale(mm_per_px: float) -> str:
    return units.Unit("mm/px", 1).show(mm_per_px)


@register.filter
def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


@register.filter
def as_percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def as_json(value: Any) -> str:
    """For a data attribute: the template escapes it like any other text."""
    return json.dumps(value, cls=DjangoJSONEncoder, separators=(",", ":"))


@register.filter
def unit_cost(row: Treatment, currency: str) -> str:
    return money.unit_cost(row.unit_cost, row.basis, currency)


@register.filter
def doubt(key: severity.Doubt) -> str:
    return str(severity.DOUBTS[key])


@register.filter
def quality(key: str) -> str:
    return str(severity.QUALITIES[key])


@register.filter
def amount(value: float, by_length: bool) -> str:
    return (units.length() if by_length else units.area()).show(value)


@register.filter
def bars(shares: list[float]) -> str:
    """A projection as an SVG polygon's points, 100 units along and up to 100 high."""
    top, step = max(*shares, 1e-9), 100 / len(shares)
    corners = (
        f"{(index + side) * step:.1f},{100 * share / top:.0f}" for index, share in enumerate(shares) for side in (0, 1)
    )
    return f"0,0 {' '.join(corners)} 100,0"


@register.filter
def polygon(points: list[list[float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


@register.filter
def tag(label: str, tone: object) -> str:
    return format_html('<span class="tone tone-{}">{}</span>', tone, label)


@register.filter
def standing(record: Asset | Condition | Photo) -> str:
    """The record's grade, or why it has none."""
    if not isinstance(record, Photo):
        return tag(conditions.label_of(record), record.band)
    if record.stale or record.gap == Gap.WAITING:
        return tag(_("Regrading") if record.analysis_id else record.get_gap_display(), "busy")
    return tag(conditions.photo_label(record), record.tone)
