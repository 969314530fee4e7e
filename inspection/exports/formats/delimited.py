"""CSV that Excel opens in any script, and never takes for a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO

from django.utils.translation import gettext as _

from inspection.exports import streaming
from inspection.exports.columns import Value, yes_or_no
from inspection.exports.tables import Table

# Where lists are separated by semicolons, Excel starts a new cell at each one and a new row at each line break.
_FORMULA = re.compile(r"""(^|[;\n])(?=[\s"]*[-=+@＝＋－＠])""")


def stream(table: Table) -> Iterator[bytes]:
    """Half a list would look like a whole one, and some proxies hide a broken connection. So a failure has a row."""
    pieces = streaming.in_pieces(table.rows(_cell))
    yield _head(table.headings) + _lines(next(pieces))
    try:
        yield from map(_lines, pieces)
    except Exception:
        yield _lines([[_("INCOMPLETE: the download failed here, and rows are missing. Try again.")]])
        raise


def write_rows(headings: Iterable[str], rows: Iterable[Iterable[Value]], file: IO[bytes]) -> None:
    file.write(_head(headings))
    for piece in streaming.in_pieces(rows):
        file.write(_lines(map(_cell, row) for row in piece))


def _head(headings: Iterable[str]) -> bytes:
    return codecs.BOM_UTF8 + _lines([map(_cell, headings)])  # without the mark, Excel assumes the system's code page


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def _cell(value: Value) -> str:
    if isinstance(value, str):
        return _guarded(value)
    return "" if value is None else yes_or_no(value) if isinstance(value, bool) else str(value)


@lru_cache(1000)
def _guarded(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)
