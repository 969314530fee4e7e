"""CSV and Excel files as people save them: a header, numbered rows, and cells read as text, numbers or dates.

A file that cannot be read, and a cell that is wrong or could be read in two ways, raise a ValidationError that names
the cause. An empty cell reads as "" or None.
"""

import csv
import io
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import chain, islice

import charset_normalizer
from dateutil import parser as dates
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MOST_ROWS = 100_000
MOST_LINES = 2**20  # empty ones too, as a spreadsheet has
MOST_COLUMNS = 500
MOST_UNPACKED_BYTES = 300 * 10**6
HEADER_WITHIN_ROWS = 30
OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"
BLANKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "null", "<null>", "nan"})

_SPELLINGS = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?"),
}
_is_plain_number = re.compile(r"-?[0-9]{1,15}(\.(?![0-9]{3}$)[0-9]+)?").fullmatch
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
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
        return cell if isinstance(cell, str) else _as_text(cell)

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


def read_table(content: bytes, *, names: Collection[str] = ()) -> Table:
    """`names` are columns to expect. They help to find the separator, the sheet and the header below a title."""
    if content.startswith(OLD_EXCEL_MARK):
        raise ValidationError(_("This is an old or password-protected Excel file. Save it as .xlsx or CSV."))
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content, names)
    return read_text(as_text(content), names=names)


def as_text(content: bytes) -> str:
    readings = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    match = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise ValidationError(_("This is not a table that can be read. Save it as “CSV UTF-8” or .xlsx."))
    return str(match)


def read_text(text: str, *, names: Collection[str] = ()) -> Table:
    def fit(separator: str) -> tuple[int, ...]:
        top = list(islice(_split(text[:100_000], separator, strict=False), HEADER_WITHIN_ROWS))
        at, known = _find_header(top, names)
        width = len(top[at].cells) if top else 0
        return known, sum(1 < len(row.cells) == width for row in top), width

    if (lines := max(map(text.count, "\r\n"))) > MOST_LINES:
        check_size(lines)
    separator = max(",;\t|", key=fit)
    return _table(_split(text, separator, strict=True), names, separator)


def open_archive(content: bytes) -> zipfile.ZipFile:
    """Python cuts a member at its stated size. Only with Deflate does it also stop unpacking there."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise ValidationError(_("The file is damaged or was cut short.")) from None
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise ValidationError(_("The ZIP uses an unusual compression. Zip it again in the ordinary way."))
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise ValidationError(_("The file unpacks to over %(size)d MB.") % {"size": MOST_UNPACKED_BYTES // 10**6})
    return archive


def check_size(rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        message = _("The file has over %(rows)s rows or %(columns)d columns. Split it.")
        raise ValidationError(message % {"rows": f"{MOST_ROWS:,}", "columns": MOST_COLUMNS})


def as_cell(value: object) -> Cell:
    if isinstance(value, str):
        return (value if value.isprintable() else _UNSTORABLE.sub("", value)).strip()
    if isinstance(value, float | datetime):
        return value
    return "" if value is None else str(value)


def _split(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any((row := Row(line, [cell.strip() for cell in cells])).cells):
                yield row
            line = reader.line_num + 1
    except csv.Error:
        message = _("Line %(line)d has a stray or unclosed quotation mark, or a cell of over 131,072 characters.")
        raise ValidationError(message % {"line": line}) from None


def _read_workbook(content: bytes, names: Collection[str]) -> Table:
    import openpyxl  # slow to load, and few requests need it

    def rows_of(sheet: openpyxl.worksheet._read_only.ReadOnlyWorksheet) -> Iterator[Row]:
        sheet.reset_dimensions()  # some programs state a wrong size
        for line, values in enumerate(islice(sheet.values, MOST_LINES), 1):
            check_size(0, len(values))
            if any(cells := list(map(as_cell, values))) or 0.0 in cells:
                yield Row(line, cells)

    def fit(sheet: openpyxl.worksheet._read_only.ReadOnlyWorksheet) -> tuple[int, ...]:
        top = list(islice(rows_of(sheet), HEADER_WITHIN_ROWS))
        return sheet.sheet_state == "visible", _find_header(top, names)[1], len(top)

    open_archive(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            return _table(rows_of(max(book.worksheets, key=fit)), names)
    except (LookupError, OSError, RuntimeError, SyntaxError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise ValidationError(_("This is not an Excel workbook, or it is damaged. Save it as .xlsx or CSV.")) from None


def _table(rows: Iterator[Row], names: Collection[str], separator: str = "") -> Table:
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    if not top:
        raise ValidationError(_("The file is empty."))
    at = _find_header(top, names)[0]
    header = [_as_text(cell) for cell in top[at].cells]
    check_size(0, len(header))
    body = [row for row in islice(chain(top[at + 1 :], rows), MOST_ROWS + 1) if row.cells != top[at].cells]
    check_size(len(body) + any(True for _row in rows))
    for row in body:
        if separator and any(row.cells[len(header) :]):
            row.fault = _("It has more cells than the header. Put quotation marks round text that holds “%s”.")
            row.fault %= separator
        row.cells += [""] * (len(header) - len(row.cells))
    return Table(header, body, separator)


def _find_header(top: Sequence[Row], names: Collection[str]) -> tuple[int, int]:
    """Its place, and how many of the names it has. A title has far fewer words than a header has."""
    wanted = set(map(plain, names))
    words = [{plain(cell) for cell in row.cells if isinstance(cell, str) and _is_word(cell)} for row in top]
    most = max(map(len, words), default=0)
    at = max(range(len(top)), key=lambda n: (2 * len(words[n]) > most, len(words[n] & wanted)), default=0)
    return at, len(words[at] & wanted) if top else 0


_is_word: Callable[[str], object] = re.compile(r"[^\W\d_]").search


def _as_text(cell: Cell) -> str:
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
