"""CSV that Excel opens in any script, and never takes for a formula."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import IO

from inspection.exports.columns import Value, yes_or_no
from inspection.exports.tables import Table

# Where lists are separated by semicolons, Excel starts a new cell at each one and a new row at each line break.
_FORMULA = re.compile(r"""(^|[;\n])(?=[\s"]*[-=+@＝＋－＠])""")


def write(table: Table, file: IO[bytes]) -> None:
    write_rows(table.headings, table.rows(), file)


def write_rows(headings: Iterable[str], rows: Iterable[Iterable[Value]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # without the mark, Excel assumes the system's code page
    writer.writerow(map(_cell, headings))
    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", value)
    return yes_or_no(value) if isinstance(value, bool) else value
