"""The times and positions that both manifests and tracks hold."""

import re
from datetime import UTC, datetime
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake.tables import Column, Row, Table

TIME = ("time", "timestamp", "datetime", "time utc", "utc time", "utc", "date time utc", "taken at", "gps time")
DATE = ("date", "date utc", "utc date", "date taken", "taken on", "capture date", "survey date")
LATITUDE = ("latitude", "lat", "latitude deg", "lat deg", "gps latitude")
LONGITUDE = ("longitude", "lon", "lng", "long", "longitude deg", "lon deg", "gps longitude")

_TIME_OF_DAY = re.compile(r"(?:1899-12-3\d |1900-01-01 )?(\d{1,2}:\d\d.*)")  # spreadsheets put it on their day zero
_UNIX_TIME = re.compile(r"[1-3]\d{9}(?:([.,]\d+)|(\d{3}))?")


class Reader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.time, self.date = table.column(*TIME), table.column(*DATE)
        self.latitude, self.longitude = table.column(*LATITUDE), table.column(*LONGITUDE)

    def position(self, row: Row) -> list[float] | None:
        if not (self.latitude and self.longitude):
            return None
        longitude, latitude = self.longitude.number(row), self.latitude.number(row)
        if longitude is None or latitude is None or longitude == latitude == 0:
            return None
        if abs(longitude) > 180 or abs(latitude) > 90:
            raise ValidationError(_("Latitude must be within ±90 and longitude within ±180."))
        return [longitude, latitude]

    def moment(self, row: Row) -> datetime | None:
        """From one column, or from a date beside a time of day."""
        text = self.time.text(row) if self.time and not self.time.is_blank(row) else ""
        if unix := _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(float(text.replace(",", ".")) / (1000 if unix[2] else 1), UTC)
        if self.date and (clock := _TIME_OF_DAY.fullmatch(text)) and (day := self.date.day(row)):
            return self._joined.moment(Row(row.line, [f"{day} {clock[1]}"]))
        column = self.time if text else self.date
        return column.moment(row) if column else None

    @cached_property
    def _joined(self) -> Column:
        return Table([self.time.name if self.time else ""], []).columns[0]


def on_line(row: Row, error: ValidationError) -> str:
    return _("Line %(line)d: %(cause)s") % {"line": row.line, "cause": " ".join(error.messages)}
