"""Which records a download covers, and how they are read without holding the database or filling the memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import QueryDict

from inspection.models import Asset, Condition, Network, Photo, Section, Survey
from inspection.models.inventories import Rating
from inspection.models.networks import InNetwork

Row = TypeVar("Row", bound=Model)

BATCH = 200
_AT_A_VISIT = {Network: "network", Asset: "survey__asset", Section: "section", Survey: "survey"}
_PATHS: dict[type[Model], dict[Any, str]] = {
    Asset: {Network: "network"},
    Section: {Network: "asset__network", Asset: "asset", Section: "pk", Survey: "asset__surveys"},
    Survey: {Network: "asset__network", Asset: "asset"},
    Rating: {Network: "asset__network", Asset: "asset"},
    Condition: _AT_A_VISIT,
    Photo: _AT_A_VISIT,
}


@dataclass(frozen=True)
class Scope:
    """A record that the reader may see, and the filter and order of the page that they came from."""

    record: InNetwork
    query: QueryDict = field(default_factory=QueryDict)

    @property
    def network(self) -> Network:
        return self.record.owner

    @property
    def title(self) -> str:
        record = self.record
        if isinstance(record, Section | Survey):
            return f"{record.asset}, {record.date if isinstance(record, Survey) else record}"
        return str(record)

    def its(self, model: type[Row]) -> QuerySet[Row]:
        return model._default_manager.filter(**{_PATHS[model][type(self.record)]: self.record.pk})

    def standing(self) -> dict[tuple[int, int | None], tuple[int, int]]:
        """By (asset, section), the (survey, condition) that it stands at, or its latest if none has graded it.

        Photos of no known section drop out once later surveys have graded every section.
        """
        rows = self.its(Condition).order_by("is_current", "survey__date", "survey")
        fields = "survey__asset", "section", "survey", "pk", "is_current", "grade"
        last = {row[:2]: row[2:] for row in rows.values_list(*fields).iterator()}
        return {
            (asset, section): (survey, pk)
            for (asset, section), (survey, pk, is_current, grade) in last.items()
            if section or is_current or not grade or isinstance(self.record, Survey)
        }


def batches(rows: QuerySet[Row], ids: Sequence[int] | None = None) -> Iterator[list[Row]]:
    """In the rows' order. No cursor stays open: one would keep SQLite from emptying its log."""
    ids = list(rows.values_list("pk", flat=True)) if ids is None else ids
    for start in range(0, len(ids), BATCH):
        wanted = ids[start : start + BATCH]
        found = {row.pk: row for row in _by_id_alone(rows).filter(pk__in=wanted)}
        yield [found[pk] for pk in wanted if pk in found]


def each(rows: QuerySet[Row], ids: Sequence[int] | None = None) -> Iterator[Row]:
    for batch in batches(rows, ids):
        yield from batch


def _by_id_alone(rows: QuerySet[Row]) -> QuerySet[Row]:
    """With the filters kept, SQLite prefers their indexes, and scans the whole network for every batch."""
    rows = rows.order_by()
    rows.query.clear_where()
    return rows
