"""A batch's receipt as rows, for the CSV file and the command."""

import csv
from typing import Any

from django.db.models import QuerySet

from inspection.models.batches import BatchFile

COLUMNS = {
    "file": "path",
    "size_bytes": "size_bytes",
    "outcome": "outcome",
    "message": "message",
    "photo": "photo",
    "asset": "photo__survey__asset__name",
    "survey_date": "photo__survey__date",
    "section": "photo__section__name",
    "station_m": "photo__station_m",
    "mm_per_px": "photo__mm_per_px",
}


def rows(files: QuerySet[BatchFile]) -> list[dict[str, Any]]:
    return [dict(zip(COLUMNS, values, strict=True)) for values in files.values_list(*COLUMNS.values())]


def write_csv(files: QuerySet[BatchFile], out: Any) -> None:
    out.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # by which Excel knows UTF-8
    csv.writer(out).writerows([COLUMNS, *(map(_as_text, row.values()) for row in rows(files))])


def _as_text(value: object) -> object:
    """A spreadsheet would run a name such as =1+1.jpg."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value
