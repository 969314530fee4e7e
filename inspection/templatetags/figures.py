"""The filters that every template has."""

import json
from typing import Any

from django import template
from django.core.serializers.json import DjangoJSONEncoder

from inspection import units
from inspection.models import Treatment
from inspection.wording import conditions, figures, money, priorities, severity

register = template.Library()

for function in (
    figures.amount,
    figures.area,
    figures.distance,
    figures.percent,
    figures.rough_width,
    figures.scale,
    figures.standing,
    figures.tag,
    figures.width,
    money.money,
    money.quantity_of,
    priorities.action,
    priorities.cost_sum,
    priorities.needs_order,
    priorities.quantity_basis,
    priorities.score,
    priorities.score_sum,
    priorities.worsening,
    priorities.reason,
    priorities.urgency,
    conditions.index_name,
    conditions.is_glimpse,
    conditions.quantity,
    conditions.review_reason,
    conditions.signed_quantities,
    conditions.status,
    conditions.terms,
    conditions.width_name,
    severity.rule_fired,
    units.span,
):
    register.filter(function.__name__, function)


class _Grouped(int):
    def __str__(self) -> str:
        return f"{self:,d}"


@register.filter
def grouped(count: int) -> int:
    """It shows as 12,345, and is still a number by which to choose a plural."""
    return _Grouped(count or 0)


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
