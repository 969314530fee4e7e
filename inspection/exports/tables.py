"""A list as every format sees it: typed columns, and rows in the reader's units."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from shapely import Geometry

from inspection.exports.columns import Column, Group, Value, Words, getter
from inspection.exports.scope import Scope

Cell = TypeVar("Cell")


@dataclass(frozen=True)
class Shapes:
    type: str  # as GDAL names it
    of: Callable[[Any], Geometry | None]  # in longitude and latitude


@dataclass(frozen=True)
class Listing:
    label: Words
    records: Callable[[Scope], Iterable[Any]]
    groups: Sequence[Group]
    notes: Sequence[Words] = ()  # what a reader must know before adding anything up
    shapes: Shapes | None = None
    currency: Callable[[Scope], str] = lambda scope: scope.network.currency


class Table:
    def __init__(self, name: str, listing: Listing, scope: Scope) -> None:
        self.name, self.listing, self.scope = name, listing, scope
        self.currency = listing.currency(scope)
        self.columns: list[Column] = [column for group in listing.groups for column in group.columns]
        self.headings = [column.heading(self.currency) for column in self.columns]
        self.keys = [column.key(self.currency) for column in self.columns]

    def rows(self, cell: Callable[[Value], str]) -> Iterator[list[str]]:
        """Each value as `cell` writes it."""
        return (row for _record, row in self._read(cell))

    def features(self) -> Iterator[tuple[Geometry | None, list[Value]]]:
        shapes = self.listing.shapes
        assert shapes
        return ((shapes.of(record), row) for record, row in self._read(lambda value: value))

    def _read(self, cell: Callable[[Value], Cell]) -> Iterator[tuple[Any, list[Cell]]]:
        """A part that one row shares with the row before, as cracks share their photo, is read once."""
        groups = [
            (getter(group.source), [column.reader(self.currency) for column in group.columns])
            for group in self.listing.groups
        ]
        last: list[tuple[Any, list[Cell]]] = [(None, [cell(None)] * len(readers)) for _part_of, readers in groups]
        for record in self.listing.records(self.scope):
            row: list[Cell] = []
            for index, (part_of, readers) in enumerate(groups):
                if (part := part_of(record)) is not last[index][0]:
                    last[index] = part, [cell(read(part)) for read in readers]
                row += last[index][1]
            yield record, row
