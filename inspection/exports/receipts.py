"""A batch's receipt as rows, for the CSV file and the command."""

from typing import Any

from django.db.models import QuerySet

from inspection.exports.formats import delimited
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
    delimited.write_rows(COLUMNS, files.values_list(*COLUMNS.values()), out)
