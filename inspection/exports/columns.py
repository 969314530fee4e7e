"""What a table's columns are: a label, a kind of value with its unit, and where in a record the value lies."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from django.utils import translation
from django.utils.functional import Promise
from django.utils.text import slugify
from django.utils.translation import gettext as _

from inspection import units
from inspection.units import Unit

Words = str | Promise
Source = str | Callable[[Any], Any]  # attribute names joined by dots, or a function
Value = str | int | float | bool | date | None

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\N{NO-BREAK SPACE}\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Kind:
    type: type
    decimals: int = 0
    unit: Callable[[str], Unit] = lambda currency: Unit("", 1)


def figure(decimals: int, symbol: str = "", size: float = 1) -> Kind:
    """In a unit that is the same for every reader."""
    return Kind(float if decimals else int, decimals, lambda currency: Unit(symbol, size))


TEXT, DAY, FLAG, WHOLE = Kind(str), Kind(date), Kind(bool), Kind(int)
LENGTH = Kind(float, 4, lambda currency: units.length())
AREA = Kind(float, 4, lambda currency: units.area())
WIDTH = Kind(float, 4, lambda currency: units.width())
MONEY = Kind(float, 2, lambda currency: Unit(currency, 1))
PIXELS, DEGREES, PERCENT = figure(2, "px"), figure(7, "deg"), figure(2, "%", 0.01)
POINTS = figure(0, "points")  # an index is graded, and shown, as a whole number
AMOUNT = figure(4)  # its unit differs from row to row, and stands in the next column


@dataclass(frozen=True)
class Column:
    label: Words
    source: Source
    kind: Kind = TEXT

    def heading(self, currency: str) -> str:
        symbol = self.kind.unit(currency).symbol
        return plain(f"{self.label} ({symbol})" if symbol else self.label)

    def key(self, currency: str) -> str:
        """A field's name in a GIS, the same in every language: `mean_width_mm`."""
        with translation.override(None):
            words = self.heading(currency).replace("%", "pct").replace("/", " per ")
        return slugify(words).replace("-", "_")

    def reader(self, currency: str) -> Callable[[Any], Value]:
        get, kind, size = getter(self.source), self.kind, self.kind.unit(currency).size

        def read(record: Any) -> Value:
            if record is None or (value := get(record)) is None:
                return None
            if kind.type is str:
                return plain(value) or None
            if kind.type in (int, float):
                return round(float(value) / size, kind.decimals) + 0.0 if kind.decimals else round(value / size)
            return value if kind.type is date else bool(value)

        return read


@dataclass(frozen=True)
class Group:
    """Columns that are read from one part of a row's record, or with no source from the record itself."""

    source: Source
    columns: Sequence[Column]


def getter(source: Source) -> Callable[[Any], Any]:
    """None as soon as a step on the way is. A method at the end is called."""
    if callable(source):
        return source
    names = source.split(".") if source else []

    def get(record: Any) -> Any:
        for name in names:
            if record is None:
                return None
            record = record[name] if isinstance(record, dict) else getattr(record, name)
        return record() if callable(record) else record

    return get


def labelled(source: str) -> Callable[[Any], Any]:
    """The label of a field's choice. Django's `get_FOO_display` translates every choice at each call."""
    path, _dot, name = source.rpartition(".")
    holder_of = getter(path)

    def get(record: Any) -> Any:
        if (holder := holder_of(record)) is None:
            return None
        return _labels(holder._meta, name).get(value := getattr(holder, name), value)

    return get


@cache
def _labels(model: Any, name: str) -> dict[Any, Words]:
    return dict(model.get_field(name).flatchoices)


def plain(text: object) -> str:
    """Line breaks stay. Other control characters, which most formats forbid, become spaces."""
    text = str(text)
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def yes_or_no(flag: bool) -> str:
    return _("Yes") if flag else _("No")
