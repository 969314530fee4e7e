"""What the history charts are told."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from dateutil.relativedelta import relativedelta
from django.utils.translation import gettext as _

from inspection import units
from inspection.condition.decay import Trend, years_between
from inspection.condition.priorities import Priority

FORECAST_YEARS = 5
Level = tuple[int, str]


def cracking(bars: Sequence[tuple[str, Mapping[Level, float], float]]) -> dict[str, Any]:
    """From labels, metres by level and areas seen. Per area, so that more photos do not look like deterioration."""
    length, area = units.length(), units.area()
    bars = [bar for bar in bars if bar[2]]
    return {
        "labels": [label for label, *_figures in bars],
        "unit": f"{length.symbol}/{area.symbol}",
        "series": [
            {
                "label": level[1],
                "rank": level[0],
                "data": [
                    round(m.get(level, 0) / length.size / (seen_m2 / area.size), 4) for _label, m, seen_m2 in bars
                ],
            }
            for level in sorted({level for _label, lengths_m, _seen in bars for level in lengths_m if lengths_m[level]})
        ],
    }


def banded(low: float, index: float, high: float) -> dict[str, int]:
    return {"low": round(low), "y": round(index), "high": round(high)}


def index(
    lines: list[dict[str, Any]], repairs: list[Any], *, critical: float | None, forecast: Priority | None = None
) -> dict[str, Any]:
    return {
        "series": lines,
        "repairs": repairs,
        "top": 100,
        "critical": critical,
        "criticalLabel": _("Critical"),
        "forecast": _forecast(forecast, lines[-1]["data"][-1]) if forecast and lines else None,
    }


def _forecast(priority: Priority, last: dict[str, Any]) -> dict[str, Any]:
    """Its band starts as the last survey's, and widens with the doubt about the pace."""
    subject, points = priority.subject, []
    months = 12 * (FORECAST_YEARS + years_between(subject.known_on, priority.day))
    for day in (subject.known_on + relativedelta(months=n) for n in range(0, math.ceil(months) + 1, 6)):
        value, pace = (
            subject.index_on(day),
            subject.decay.error_after(subject.index, years_between(subject.known_on, day)),
        )
        below, above = (math.hypot(pace, last[end] - last["y"]) for end in ("low", "high"))
        points.append({"day": day, **banded(max(0, value - below), value, min(100, value + above))})
    label = _("Forecast from its surveys") if isinstance(subject.decay, Trend) else _("Forecast: an assumed curve")
    return {"label": label, "data": points}
