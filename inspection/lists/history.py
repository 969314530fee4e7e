"""Severity histories, as table rows and charts. They run by capture date."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import formats
from django.utils.translation import gettext as _

from inspection import units
from inspection.condition.priorities import Priority
from inspection.lists import series
from inspection.models import Band, Condition, Survey, WorkOrder
from inspection.models.outcomes import Gap, most_pressing
from inspection.models.works import WITH_CHECKS
from inspection.wording.conditions import index_name, width_name


@dataclass(frozen=True)
class MeanIndex:
    count: int  # of sections
    range: tuple[float, ...]  # low, index, high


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
    def share_seen(self) -> float:
        """Of the sections that it photographed. Photos with no section may show any part of the asset."""
        in_sections_m2 = sum(each.extent_m2 for each in self.conditions if each.section_id)
        return self.seen_m2 / max([in_sections_m2, *(each.extent_m2 for each in self.conditions)])

    @property
    def mean_index(self) -> MeanIndex | None:
        """Of several sections under one standard, by their areas. A grade that is only good so far is left out."""
        rows = [each for each in self.conditions if each.section_id and each.index is not None]
        rows = [each for each in rows if each.band != Band.UNKNOWN]
        if len(rows) < 2 or len({each.standard for each in rows}) > 1:
            return None
        means = np.average([each.index_range for each in rows], axis=0, weights=[each.extent_m2 for each in rows])
        return MeanIndex(len(rows), tuple(means.tolist()))

    @property
    def growing(self) -> int:
        return sum(condition.growing for condition in self.conditions)

    @property
    def is_compared(self) -> bool:
        return any(condition.changes for condition in self.conditions)

    @property
    def worst(self) -> Condition | None:
        return min((each for each in self.conditions if each.is_graded), key=lambda each: each.badness, default=None)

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


def repairs(works: QuerySet[WorkOrder]) -> list[WorkOrder]:
    return list(works.exclude(done_on=None).select_related(*WITH_CHECKS))


def events(visits: list[Visit], done: list[WorkOrder]) -> list[Visit | WorkOrder]:
    """The newest first."""
    both: list[Visit | WorkOrder] = [*done, *visits]
    return sorted(
        both, key=lambda each: each.survey.date if isinstance(each, Visit) else each.done_on or date.min, reverse=True
    )


def charts(newest_first: list[Visit], done: list[WorkOrder], *, forecast: Priority | None = None) -> dict[str, Any]:
    graded = [visit for visit in reversed(newest_first) if visit.seen_m2 and visit.is_conclusive]
    if not graded:
        return {}
    conditions = [condition for visit in graded for condition in visit.conditions if condition.band != Band.UNKNOWN]
    indexed = [condition for condition in conditions if condition.index is not None]
    criticals, width = {condition.critical_index for condition in indexed}, units.width()
    marks = [{"day": each.done_on, "label": each.treatment} for each in done]
    by_width = [condition for condition in conditions if condition.index is None]
    widest = _by_section(
        by_width,
        lambda condition: {"y": round(condition.widest_mm / width.size, 3)},
    )
    return {
        "cracking": series.cracking(
            [(formats.date_format(visit.survey.date), dict(visit.lengths_m), visit.seen_m2) for visit in graded]
        ),
        "index_name": ", ".join(sorted(set(map(index_name, indexed)))),
        "index": series.index(
            _by_section(indexed, lambda condition: series.banded(*condition.index_range)),
            marks,
            critical=criticals.pop() if len(criticals) == 1 else None,
            forecast=forecast,
        ),
        "width_name": ", ".join(sorted(set(map(width_name, by_width)))),
        "widest": {"series": widest, "unit": width.symbol, "repairs": marks},
        "models_differ": len({version for condition in conditions for version in condition.model_versions}) > 1,
    }


def _by_section(conditions: list[Condition], value: Callable[[Condition], dict[str, Any]]) -> list[dict[str, Any]]:
    lines: dict[tuple[int | None, str, str], dict[str, Any]] = {}
    for condition in sorted(conditions, key=lambda each: each.section.start_m if each.section else math.inf):
        line = lines.setdefault(
            (condition.section_id, condition.standard, condition.material), {"label": str(condition), "data": []}
        )
        line["data"].append({"day": condition.survey.date, "model": condition.model_versions, **value(condition)})
    return list(lines.values())
