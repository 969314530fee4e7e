"""An Excel workbook, written row by row. A list that is too long for one sheet goes on in the next."""

import re
from datetime import date
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.exports.columns import Value, plain, yes_or_no
from inspection.exports.lists.common import EMPTY
from inspection.exports.tables import Table

SHEET_ROWS = 1_048_576 - 1  # below the headings
SAMPLE_ROWS = 100  # that the columns' widths are set by


def write(table: Table, file: IO[bytes]) -> None:
    import xlsxwriter

    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "default_date_format": "yyyy-mm-dd", "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as book:
            rows = table.rows()
            for number in count(1):
                sample = list(islice(rows, min(SAMPLE_ROWS, SHEET_ROWS)))
                if number > 1 and not sample:
                    break
                sheet = _headed_sheet(book, table, number, sample)
                last = 0
                for last, row in enumerate(chain(sample, islice(rows, SHEET_ROWS - len(sample))), start=1):
                    _write_row(sheet, last, row)
                sheet.autofilter(0, 0, last, len(table.columns) - 1)
            _about(book, table)


def _headed_sheet(book: Any, table: Table, number: int, sample: list[list[Value]]) -> Any:
    name = re.sub(r"[][:*?/\\']", " ", str(table.listing.label))[:26]  # Excel's rules for a sheet's name
    sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
    style = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#EEF2F7", "bottom": 1})
    sheet.set_row(0, 32)
    for index, heading in enumerate(table.headings):
        longest = max((len(str(row[index] or "")) for row in sample), default=0)
        needed = max(longest + 2, len(heading) / 2 + 7, *(len(word) + 4 for word in heading.split()))
        sheet.set_column(index, index, min(needed, 45))
        sheet.write_string(0, index, heading, style)
    sheet.freeze_panes(1, 1)
    return sheet


def _write_row(sheet: Any, number: int, row: list[Value]) -> None:
    """By type: the general `write` would make formulas and links of some text."""
    for index, value in enumerate(row):
        if isinstance(value, str | bool):
            sheet.write_string(number, index, value if isinstance(value, str) else yes_or_no(value))
        elif isinstance(value, date):
            sheet.write_datetime(number, index, value)
        elif value is not None:
            sheet.write_number(number, index, value)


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
        _write_row(sheet, number, [plain(words) for words in fact])
