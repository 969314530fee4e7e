"""What passes from the readers to the database, and back to the person."""

from datetime import date
from typing import Any, NamedTuple
from unicodedata import normalize

import msgspec
from django.db import models
from django.utils.translation import gettext_lazy as _

from inspection.models import Kind


class Options(msgspec.Struct):
    """What a person has said about a file."""

    kind: str = ""  # of rows that name none
    layer: str = ""
    columns: dict[str, str] = {}  # by field; "" leaves the field out
    units: dict[str, str] = {}  # by field
    width_m: float | None = None  # of new assets whose rows give none


class Rated(NamedTuple):
    series: str
    day: date | None
    precision: str
    value: float | None


class Entry(msgspec.Struct):
    """What one row says of an asset. It holds no value that the row leaves empty."""

    line: int
    values: dict[str, Any] = {}
    stand_ins: dict[str, Any] = {}  # good enough for a new asset, but not to replace a value
    remarks: dict[str, str] = {}  # by field
    ratings: list[Rated] = []
    doubt: str = ""  # why its position was left out
    skipped: str = ""
    rejected: str = ""

    def give(self, **values: Any) -> None:
        for name, value in values.items():
            if value not in (None, ""):
                self.values[name] = normalize("NFC", " ".join(value.split())) if isinstance(value, str) else value


class Outcome(models.TextChoices):
    CREATED = "created", _("New")
    UPDATED = "updated", _("Updated")
    UNCHANGED = "unchanged", _("Unchanged")
    SKIPPED = "skipped", _("Skipped")
    REJECTED = "rejected", _("Rejected")


VIEWS = [*Outcome.choices, ("without_position", _("Without a position")), ("doubtful_position", _("Doubtful position"))]


class Line(NamedTuple):
    """What became of one row."""

    line: int
    outcome: str
    code: str
    name: str
    notes: list[str]
    kind: str = ""
    length_m: float | None = None
    width_m: float | None = None
    has_position: bool | None = None
    is_doubtful: bool = False

    @property
    def outcome_label(self) -> str:
        return str(Outcome(self.outcome).label)

    @property
    def kind_label(self) -> str:
        return self.kind and str(Kind(self.kind).label)

    def is_in(self, view: str) -> bool:
        by_position = {"without_position": self.has_position is False, "doubtful_position": self.is_doubtful}
        return by_position.get(view, self.outcome == view)


class Summary(msgspec.Struct):
    """The five outcomes add up to the rows."""

    format: str = ""
    problem: str = ""  # what must be settled before any row can be read
    layers: list[str] = []
    header: list[str] = []  # empty for a format whose columns are fixed
    columns: dict[str, str] = {}
    units: dict[str, str] = {}
    rows: int = 0
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    rejected: int = 0
    without_position: int = 0
    doubtful_position: int = 0
    ratings: int = 0
    rows_done: int = 0  # of an upload that is imported in turns
    skipped_for: dict[str, int] = {}
