"""A header and numbered rows, with cells read as text, numbers or dates.

A cell that is wrong or could be read in two ways raises a ValidationError that names the cause. An empty cell reads as
"" or None.
"""

import math
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from dateutil import parser as dates
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

BLANKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "null", "<null>", "nan"})

_SPELLINGS = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?"),
}
_is_plain_number = re.compile(r"-?[0-9]{1,15}(\.(?![0-9]{3}$)[0-9]+)?").fullmatch
_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?\d{2}")
_NO_DAYS = datetime(1904, 1, 1), datetime(1908, 3, 3)

Cell = str | float | datetime


@dataclass(slots=True)
class Row:
    line: int  # as an editor or a spreadsheet numbers it
    cells: list[Cell]
    fault: str = ""  # why none of its cells can be trusted


@dataclass
class Table:
    header: list[str]
    rows: list[Row]
    separator: str = ""

    @cached_property
    def columns(self) -> list["Column"]:
        return [Column(self, index, name) for index, name in enumerate(self.header)]

    def column(self, *names: str) -> "Column | None":
        """The one with the first of these names that the table has, whatever its case and punctuation."""
        return next((each for name in names for each in self.columns if plain(each.name) == plain(name)), None)

    @cached_property
    def decimal_marks(self) -> set[str]:
        marks = _decimal_marks(cell for row in self.rows[:1000] for cell in row.cells)
        return marks or ({"."} if self.separator == "," else set())


@dataclass(eq=False)
class Column:
    table: Table
    index: int
    name: str

    def text(self, row: Row) -> str:
        if row.fault:
            raise ValidationError(row.fault)
        cell = row.cells[self.index]
        return cell if isinstance(cell, str) else cell_text(cell)

    def is_blank(self, row: Row) -> bool:
        return self.text(row).lower() in BLANKS

    def number(self, row: Row) -> float | None:
        """Whether 1,234 is over a thousand is told by the column's other figures, or else by the file's."""
        cell = row.cells[self.index]
        if not row.fault and (math.isfinite(cell) if isinstance(cell, float) else _is_plain_number(str(cell))):
            return float(cell)  # type: ignore[arg-type]
        if self.is_blank(row):
            return None
        readings = _readings(self.text(row))
        if len(set(readings.values())) > 1:
            marks = self._decimal_marks or self.table.decimal_marks
            if len(marks) != 1:
                raise self.error(row, _("could be two numbers. Write it without a thousands separator."))
            return readings[next(iter(marks))]
        if not readings:
            raise self.error(row, _("is not a number."))
        return next(iter(readings.values()))

    def moment(self, row: Row) -> datetime | None:
        """Naive unless the cell names its zone. The column's other dates tell whether 01/02/2024 is in January."""
        if self.is_blank(row):
            return None
        text, day_first = self.text(row), False
        if parts := _DAY_AND_MONTH.match(text):
            orders = _day_first(parts) or self._day_first or ({True} if parts[2] == "." else set())
            if len(orders) != 1 and int(parts[1]) != int(parts[3]):
                raise self.error(row, _("could be two dates. Write year-month-day, such as 2024-02-01."))
            day_first = True in orders
        try:
            return _parse_moment(text, day_first=day_first)
        except (ValueError, OverflowError):
            raise self.error(row, _("is not a whole date. Write year-month-day, such as 2024-02-01.")) from None

    def day(self, row: Row) -> date | None:
        moment = self.moment(row)
        return moment.date() if moment else None

    def error(self, row: Row, cause: str) -> ValidationError:
        return ValidationError(f"{self.name}: “{self.text(row)[:60]}” {cause}")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return _decimal_marks(row.cells[self.index] for row in self.table.rows if not row.fault)

    @cached_property
    def _day_first(self) -> set[bool]:
        found = (_DAY_AND_MONTH.match(self.text(row)) for row in self.table.rows if not row.fault)
        return {order for parts in found if parts for order in _day_first(parts)}


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:.15g}" if isinstance(cell, float) else cell.isoformat(" ")


def _readings(text: str) -> dict[str, float]:
    """The number that each decimal mark would make of it."""
    text = _GROUPING.sub("", text.replace("−", "-"))
    found = {}
    for mark, other in (".,", ",."):
        if _SPELLINGS[mark].fullmatch(text) and any(map(str.isdigit, text.lower().partition("e")[0])):
            found[mark] = float(text.replace(other, "").replace(mark, "."))
    return {mark: number for mark, number in found.items() if math.isfinite(number)}


def _decimal_marks(cells: Iterable[Cell]) -> set[str]:
    texts = {cell for cell in cells if isinstance(cell, str)}
    simple = set(filter(_is_plain_number, texts))
    marks = {mark for found in map(_readings, texts - simple) if len(found) == 1 for mark in found}
    return marks | {"." for text in simple if "." in text}


def _day_first(parts: re.Match[str]) -> set[bool]:
    return {order for order, number in ((True, parts[1]), (False, parts[3])) if int(number) > 12}


def _parse_moment(text: str, *, day_first: bool) -> datetime:
    """dateutil fills what is missing from a default, so two defaults show whether anything was."""
    if re.match(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.+Z-]*)?$", text):
        return datetime.fromisoformat(text)
    with warnings.catch_warnings(action="ignore"):
        first, second = (dates.parse(text, default=day, dayfirst=day_first) for day in _NO_DAYS)
    if first != second:
        raise ValueError(text)
    return first
