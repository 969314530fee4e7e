"""CSV and Excel files as people save them. One that cannot be read raises a ValidationError that names the cause."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import chain, islice

import charset_normalizer
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake.tables import Cell, Row, Table, cell_text, plain

MOST_ROWS = 100_000
MOST_LINES = 2**20  # empty ones too, as a spreadsheet has
MOST_COLUMNS = 500
MOST_UNPACKED_BYTES = 300 * 10**6
HEADER_WITHIN_ROWS = 30
OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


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
    line, tidy = 1, cache(str.strip)  # cells that are alike share their memory
    try:
        for cells in reader:
            if any((row := Row(line, list(map(tidy, cells)))).cells):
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
    header = [cell_text(cell) for cell in top[at].cells]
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
