"""A list as every format sees it: typed columns, and rows in the reader's units."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from shapely import Geometry

from inspection.exports.columns import Column, Group, Value, Words, getter
from inspection.exports.scope import Scope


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

    def rows(self) -> Iterator[list[Value]]:
        return (row for _record, row in self._read())

    def features(self) -> Iterator[tuple[Geometry | None, list[Value]]]:
        shapes = self.listing.shapes
        assert shapes
        return ((shapes.of(record), row) for record, row in self._read())

    def _read(self) -> Iterator[tuple[Any, list[Value]]]:
        """A part that one row shares with the row before, as cracks share their photo, is read once."""
        groups = [
            (getter(group.source), [column.reader(self.currency) for column in group.columns])
            for group in self.listing.groups
        ]
        last: list[tuple[Any, list[Value]]] = [(None, [None] * len(readers)) for _part_of, readers in groups]
        for record in self.listing.records(self.scope):
            for index, (part_of, readers) in enumerate(groups):
                if (part := part_of(record)) is not last[index][0]:
                    last[index] = part, [read(part) for read in readers]
            yield record, [value for _part, values in last for value in values]
