"""An asset's severity history, as table rows and chart series. It runs by capture date."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils import formats
from django.utils.translation import gettext as _

from inspection import units
from inspection.grading.assets import badness
from inspection.models import Band, Condition, Survey
from inspection.models.outcomes import Gap, most_pressing
from inspection.wording.conditions import index_name


@dataclass(frozen=True)
class Visit:
    survey: Survey
    conditions: list[Condition]

    @property
    def photo_count(self) -> int:
        return sum(condition.photo_count for condition in self.conditions)

    @property
    def seen_m2(self) -> float:
        return sum(condition.seen_m2 for condition in self.conditions)

    @property
    def worst(self) -> Condition | None:
        return min((each for each in self.conditions if each.is_graded), key=badness, default=None)

    @property
    def is_conclusive(self) -> bool:
        return any(condition.band != Band.UNKNOWN for condition in self.conditions)

    @property
    def gap(self) -> str:
        gap = most_pressing({condition.gap for condition in self.conditions})
        return str(Gap(gap).label) if gap else ""

    @property
    def lengths_m(self) -> list[tuple[tuple[int, str], float]]:
        """By (rank, level name). Levels of different standards stay apart."""
        lengths: defaultdict[tuple[int, str], float] = defaultdict(float)
        for condition in self.conditions:
            names = condition.scheme.level_names if condition.scheme else {}
            for booking in condition.bookings:
                lengths[booking["rank"], _(names[booking["rank"]])] += booking["length_m"]
        return sorted(lengths.items())


def visits(surveys: list[Survey], conditions: list[Condition]) -> list[Visit]:
    by_survey: dict[int, list[Condition]] = {survey.pk: [] for survey in surveys}
    for condition in conditions:
        by_survey.get(condition.survey_id, []).append(condition)
    return [Visit(survey, by_survey[survey.pk]) for survey in surveys]


def charts(newest_first: list[Visit]) -> dict[str, Any] | None:
    """Cracking is charted per area seen, so that taking more photos does not look like deterioration."""
    graded = [visit for visit in reversed(newest_first) if visit.seen_m2 and visit.is_conclusive]
    if not graded:
        return None
    length, area = units.length(), units.area()
    lengths = [dict(visit.lengths_m) for visit in graded]
    cracking = [
        {
            "label": level[1],
            "rank": level[0],
            "data": [
                round(each.get(level, 0) / length.size / (visit.seen_m2 / area.size), 4)
                for visit, each in zip(graded, lengths, strict=True)
            ],
        }
        for level in sorted({level for each in lengths for level in each})
    ]

    conditions = [condition for visit in graded for condition in visit.conditions if condition.band != Band.UNKNOWN]
    indexed = [condition for condition in conditions if condition.index is not None]
    criticals = {condition.critical_index for condition in indexed}
    width = units.width()
    return {
        "cracking": {
            "labels": [formats.date_format(visit.survey.date) for visit in graded],
            "unit": f"{length.symbol}/{area.symbol}",
            "series": cracking,
        },
        "index_name": ", ".join(sorted(set(map(index_name, indexed)))),
        "index": {
            "series": _by_section(indexed, lambda condition: round(condition.index or 0)),
            "top": 100,
            "critical": criticals.pop() if len(criticals) == 1 else None,
            "criticalLabel": _("Critical"),
        },
        "widest": {
            "series": _by_section(
                [condition for condition in conditions if condition.index is None],
                lambda condition: round(condition.widest_mm / width.size, 3),
            ),
            "unit": width.symbol,
        },
        "models_differ": len({version for condition in conditions for version in condition.model_versions}) > 1,
    }


def _by_section(conditions: list[Condition], value: Callable[[Condition], float]) -> list[dict[str, Any]]:
    lines: dict[tuple[int | None, str, str], dict[str, Any]] = {}
    for condition in sorted(conditions, key=lambda each: each.section.start_m if each.section else math.inf):
        line = lines.setdefault(
            (condition.section_id, condition.standard, condition.material), {"label": str(condition), "data": []}
        )
        line["data"].append({"day": condition.survey.date, "y": value(condition)})
    return list(lines.values())
