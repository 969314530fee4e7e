"""An Excel workbook, sent row by row. A list that is too long for one sheet goes on in the next.

XlsxWriter can send nothing before the last row. So it makes the workbook without the rows, which are set in here.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import chain, islice
from typing import Any
from xml.sax.saxutils import escape

from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.exports import streaming
from inspection.exports.columns import Value, plain, yes_or_no
from inspection.exports.lists.common import EMPTY
from inspection.exports.tables import Table

SHEET_ROWS = 1_048_576 - 1  # below the headings
SHEET_BYTES = 2 * 10**9  # beyond 2 GiB it would need ZIP64, which Excel often rejects in a streamed file
SAMPLE_ROWS = 100  # that the columns' widths are set by
LONGEST_TEXT = 32_767
_DAY_ZERO = date(1899, 12, 30)
_DAY_STYLE = 1  # styles are numbered by first use, and `_headed_sheet` uses this one first
_ROWS_END = "</sheetData>"
_ESCAPE = re.compile("_(?=x[0-9a-fA-F]{4}_)")  # Excel reads _x0041_ as A


def stream(table: Table) -> Iterator[bytes]:
    from xlsxwriter.utility import xl_col_to_name

    starts = [f'<c r="{xl_col_to_name(index)}' for index in range(len(table.columns))]
    rows, outlet = table.rows(_cell), streaming.Outlet()
    sample = first = list(islice(rows, min(SAMPLE_ROWS, SHEET_ROWS)))
    counts: list[int] = []  # of the rows in each sheet
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while first or not counts:
            counts.append(0)
            name = f"xl/worksheets/sheet{len(counts)}.xml"
            with archive.open(name, "w") as sheet:
                head = _frame(table, sample, counts)[name].partition(_ROWS_END)[0]
                size = sheet.write(re.sub("<dimension .*?>", "", head).encode())
                for piece in streaming.in_pieces(islice(chain(first, rows), SHEET_ROWS)):
                    lines = [_line(str(number), starts, row) for number, row in enumerate(piece, counts[-1] + 2)]
                    size += sheet.write("".join(lines).encode())
                    counts[-1] += len(piece)
                    yield outlet.drain()
                    if size > SHEET_BYTES:
                        break
                frame = _frame(table, sample, counts)
                sheet.write("".join(frame[name].partition(_ROWS_END)[1:]).encode())
            first = list(islice(rows, 1))
        for name in sorted(frame.keys() - archive.namelist()):
            archive.writestr(name, frame[name])
    yield outlet.drain()


def _cell(value: Value) -> str:
    """Its XML after the address. Text is never taken for a formula or a link."""
    if isinstance(value, str | bool):
        return _text(value if isinstance(value, str) else yes_or_no(value))
    if isinstance(value, date):
        return f'" s="{_DAY_STYLE}"><v>{value.toordinal() - _DAY_ZERO.toordinal()}</v></c>'
    return "" if value is None else f'"><v>{value}</v></c>'


@lru_cache(1000)
def _text(text: str) -> str:
    literal = escape(_ESCAPE.sub("_x005F_", text[:LONGEST_TEXT]))
    return f'" t="inlineStr"><is><t xml:space="preserve">{literal}</t></is></c>'


def _line(number: str, starts: list[str], cells: list[str]) -> str:
    filled = [f"{start}{number}{cell}" for start, cell in zip(starts, cells, strict=True) if cell]
    return f'<row r="{number}">{"".join(filled)}</row>'


def _frame(table: Table, sample: list[list[str]], counts: list[int]) -> dict[str, str]:
    """The parts of the workbook by name, with sheets that hold only their headings."""
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        for number, count in enumerate(counts, start=1):
            _headed_sheet(book, table, number, sample).autofilter(0, 0, count, len(table.columns) - 1)
        _about(book, table)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def _headed_sheet(book: Any, table: Table, number: int, sample: list[list[str]]) -> Any:
    name = re.sub(r"[][:*?/\\']", " ", str(table.listing.label))[:26]  # Excel's rules for a sheet's name
    sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    style = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#EEF2F7", "bottom": 1})
    sheet.set_row(0, 32)
    for index, heading in enumerate(table.headings):
        is_day = table.columns[index].kind.type is date
        longest = 10 if is_day else max((len(re.sub("(^|<).*?>", "", row[index])) for row in sample), default=0)
        needed = max(longest + 2, len(heading) / 2 + 7, *(len(word) + 4 for word in heading.split()))
        sheet.set_column(index, index, min(needed, 45), day if is_day else None)
        sheet.write_string(0, index, heading, style)
    sheet.freeze_panes(1, 1)
    return sheet


def _about(book: Any, table: Table) -> None:
    sheet, scope = book.add_worksheet(_("About")), table.scope
    sheet.set_column(0, 0, 14, book.add_format({"bold": True}))
    sheet.set_column(1, 1, 110, book.add_format({"align": "left"}))
    facts = [
        (_("List"), table.listing.label),
        (_("Of"), scope.title),
        (_("Network"), scope.network.name),
        (_("Filter"), ", ".join(f"{name} = {value}" for name, value in scope.query.items() if value) or _("None")),
        (_("Made"), f"{timezone.localtime():%Y-%m-%d %H:%M %Z}"),
        *((_("Note"), note) for note in (*table.listing.notes, EMPTY)),
    ]
    for number, fact in enumerate(facts):
        for index, words in enumerate(fact):
            sheet.write_string(number, index, plain(words))
