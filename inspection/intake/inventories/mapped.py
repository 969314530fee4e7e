"""Any other table, through its mapping."""

import re
from datetime import date
from functools import lru_cache
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from inspection import geography
from inspection.intake.inventories import places, surfaces
from inspection.intake.inventories.columns import UNITS_M, Mapping
from inspection.intake.inventories.layers import Source
from inspection.intake.inventories.records import Entry, Rated
from inspection.intake.tables import Column, Row
from inspection.models import Asset, Kind
from inspection.models.inventories import Rating

EARLIEST_YEAR = 1950
NUMBERS = {"spans": "spans", "traffic": "traffic", "interval": "interval_months"}
IMPORTANCES = {str(key).lower(): each.value for each in Asset.Importance for key in (each.name, each.value)}
_is_total = re.compile(r"(grand |sub-?)?totals?:?|sum:?", re.IGNORECASE).fullmatch
_KINDS = re.compile(
    r"(?P<bridge>bridge|culvert|viaduct|overpass)|(?P<runway>runway)|(?P<helipad>heli)|(?P<road>road|street|highway)",
    re.IGNORECASE,
)


class Reader:
    def __init__(self, source: Source, mapping: Mapping, kind: str) -> None:
        self.format, self.shapes, self.mapping, self.columns = source.format, source.shapes, mapping, mapping.columns
        self.kind, self.today = kind or mapping.kind, timezone.localdate()
        ends = [(self.columns.get(f"{end}longitude"), self.columns.get(f"{end}latitude")) for end in ("", "end_")]
        self.ends = [end for end in ends if any(end)]

    def read(self, entry: Entry, row: Row) -> None:
        entry.give(**{name: self._text(row, name) for name in ("code", "name", "designator", "route")})
        if _is_total(entry.values.get("code") or entry.values.get("name", "")):
            entry.skipped = _("a total")
            return
        self._kind(entry, row)
        surfaces.read(entry, self._text(row, "material"))
        if entry.skipped:
            return
        self._figures(entry, row)
        self._position(entry, row)
        self._ratings(entry, row)

    def _kind(self, entry: Entry, row: Row) -> None:
        """A column headed "Type" may hold anything, such as "girder"."""
        text = self._text(row, "kind")
        kind = _kind_in(text)
        if kind == "helipad":
            entry.skipped = _("helipad")
        elif kind:
            entry.give(kind=kind)
        elif text and not (self.kind and self.columns["kind"].name.lower() == "type"):
            raise self.columns["kind"].error(row, _("is not a bridge, a runway or a road."))
        else:
            entry.give(kind=self.kind)

    def _figures(self, entry: Entry, row: Row) -> None:
        metres = {
            name: round(number * UNITS_M[unit], 4)
            for name, unit in self.mapping.units.items()
            if (number := self.columns[name].number(row)) is not None
        }
        entry.give(length_m=metres.get("length"), width_m=metres.get("width"), start_m=metres.get("start"))
        if "length" not in metres and "start" in metres and "end" in metres:
            entry.give(length_m=round(metres["end"] - metres["start"], 4))
        for name, field in NUMBERS.items():
            if name in self.columns and (number := self.columns[name].number(row)) is not None:
                if number % 1 and name != "traffic":
                    raise self.columns[name].error(row, _("is not a whole number."))
                entry.values[field] = round(number)
        if importance := self._text(row, "importance").lower():
            if importance not in IMPORTANCES:
                raise self.columns["importance"].error(row, _("is not low, normal or high."))
            entry.give(importance=IMPORTANCES[importance])

    def _position(self, entry: Entry, row: Row) -> None:
        shape: Any = self.shapes[row.line - 1] if self.shapes else None
        if shape is not None:
            places.from_shape(entry, shape)
        elif wkt := self._text(row, "wkt"):
            places.from_wkt(entry, wkt)
        else:
            places.from_cells(entry, row, self.ends)
        is_traced = len(geography.positions(entry.values.get("geometry"))) > 2
        places.check_length(entry, is_whole=is_traced or entry.values.get("kind") != Kind.ROAD)

    def _ratings(self, entry: Entry, row: Row) -> None:
        for year, column in self.mapping.pci_by_year.items():
            if (value := _pci(column, row)) is not None and EARLIEST_YEAR <= year <= self.today.year:
                entry.ratings.append(Rated(Rating.Series.PCI.value, date(year, 1, 1), "year", value))
        if "pci" in self.columns and (value := _pci(self.columns["pci"], row)) is not None:
            entry.ratings.append(Rated(Rating.Series.PCI.value, *self._pci_date(row), value))

    def _pci_date(self, row: Row) -> tuple[date | None, str]:
        if not (text := self._text(row, "pci_date")):
            return None, "day"
        column = self.columns["pci_date"]
        day = date(int(text), 1, 1) if (is_year := re.fullmatch(r"[12][0-9]{3}", text)) else column.day(row)
        if not day or day.year < EARLIEST_YEAR or day > self.today:
            raise column.error(row, _("is in the future, or too long ago."))
        return day, "year" if is_year else "day"

    def _text(self, row: Row, field: str) -> str:
        column = self.columns.get(field)
        return "" if column is None or column.is_blank(row) else column.text(row)


@lru_cache(1000)
def _kind_in(text: str) -> str:
    """A "road bridge" is a bridge."""
    found = {each.lastgroup for each in _KINDS.finditer(text)}
    return next((kind for kind in _KINDS.groupindex if kind in found), "")


def _pci(column: Column, row: Row) -> float | None:
    value = column.number(row)
    if value is not None and not 0 <= value <= 100:
        raise column.error(row, _("is not a PCI from 0 to 100."))
    return value
