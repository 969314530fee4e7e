"""Sections that share stations, such as a span's deck and its girders, are drawn in rows one below the other."""

from collections.abc import Iterable

from inspection.models import Section


def in_rows(sections: Iterable[Section]) -> list[list[Section]]:
    """They must come in the order of their starts."""
    rows: list[list[Section]] = []
    for section in sections:
        if not (row := next((each for each in rows if each[-1].end_m <= section.start_m + 0.05), [])):
            rows.append(row)
        row.append(section)
    return rows
