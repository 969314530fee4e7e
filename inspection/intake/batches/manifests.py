"""A table with a row for each photo: where and when it was taken, and at what scale."""

import re
from collections import defaultdict
from datetime import time
from functools import cached_property
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake.batches import cells
from inspection.intake.filing import Destination
from inspection.intake.tables import Column, Row, Table, plain
from inspection.models import Section
from inspection.models.scales import COARSEST_MM_PER_PX, FINEST_MM_PER_PX
from inspection.models.surveys import is_plausible
from inspection.units import FOOT_M

FILE = ("file", "file name", "photo", "photo name", "image", "image name", "path", "file path", "source file")
ASSET = ("asset", "asset code", "asset name", "asset id")
SECTION = ("section", "section name")
LENGTHS = {"m": 1, "metres": 1, "meters": 1, "km": 1000, "ft": FOOT_M, "feet": FOOT_M, "mi": 5280 * FOOT_M, "": None}
SCALES = {
    **dict.fromkeys(("scale", "mm per px", "mm per pixel", "mm/px", "scale mm/px", "scale mm per px"), 1.0),
    **{f"gsd {unit}{per}": size for unit, size in (("mm", 1.0), ("cm", 10.0)) for per in ("", "/px")},
}
NAMES = (*FILE, *ASSET, *SECTION, *SCALES, *cells.TIME, *cells.DATE, *cells.LATITUDE, *cells.LONGITUDE)
NAMES += tuple(f"{name} {unit}" for name in ("station", "chainage", "offset") for unit in LENGTHS)

_PLUS_STATION = re.compile(r"(\d+)\+(\d{2,3})(?:[.,](\d+))?")
Length = tuple[float, float | None]  # the figure, and its unit in metres if the column names one


class Said(TypedDict, total=False):
    asset: int
    section: int
    station: Length
    chainage: Length
    offset: Length
    day: str
    time: str
    position: list[float]
    mm_per_px: float


class Places:
    """A destination's assets and sections, by the names that people give them."""

    def __init__(self, to: Destination) -> None:
        self.to = to

    def asset(self, name: str) -> int:
        found = self._assets.get(_folded(name), set())
        if self.to.on_asset and self.to.on_asset.pk not in found:
            raise ValidationError(_("“%(name)s” is not the asset that these photos go to.") % {"name": name})
        return self.to.on_asset.pk if self.to.on_asset else self._only(name, found)

    def section(self, name: str, asset_id: int | None) -> int:
        return self._only(name, self._sections.get((asset_id, _folded(name)), set()))

    @staticmethod
    def _only(name: str, found: set[int]) -> int:
        if len(found) > 1:
            raise ValidationError(_("“%(name)s” names several. Give the asset's code.") % {"name": name})
        if not found:
            raise ValidationError(_("Nothing here is called “%(name)s”.") % {"name": name})
        return next(iter(found))

    @cached_property
    def _assets(self) -> dict[str, set[int]]:
        named = defaultdict(set)
        for pk, *names in self.to.network.assets.values_list("pk", "code", "name"):
            for name in names:
                named[_folded(name)].add(pk)
        return named

    @cached_property
    def _sections(self) -> dict[tuple[int | None, str], set[int]]:
        named: defaultdict[tuple[int | None, str], set[int]] = defaultdict(set)
        within = {"asset": self.to.on_asset} if self.to.on_asset else {"asset__network": self.to.network}
        for pk, asset_id, name in Section.objects.filter(**within).values_list("pk", "asset", "name"):
            named[asset_id, _folded(name)].add(pk)
            named[None, _folded(name)].add(pk)
        return named


class Manifest:
    def __init__(self, table: Table, file: Column, places: Places) -> None:
        self.table, self.file, self.places, self.reader = table, file, places, cells.Reader(table)
        self.asset, self.section = table.column(*ASSET), table.column(*SECTION)
        self.lengths = {
            name: found
            for name in ("station", "chainage", "offset")
            if (found := self._measure({f"{name} {unit}": size for unit, size in LENGTHS.items()}))
        }
        self.scale = self._measure(SCALES)

    @property
    def unused_columns(self) -> list[str]:
        known = set(map(plain, NAMES))
        return [name for name in self.table.header if name and plain(name) not in known]

    def name_in(self, row: Row) -> str:
        """Also of a row that cannot be trusted, so that its file is held back."""
        return self.file.text(Row(row.line, row.cells))

    def read(self, row: Row) -> Said:
        said: Any = {name: _length(column, size, row) for name, (column, size) in self.lengths.items()}
        said |= self._place(row) | self._moment(row)
        said |= {"position": self.reader.position(row), "mm_per_px": self._scale(row)}
        if (said.get("station") or said.get("chainage")) and not (said["asset"] or said["section"]):
            raise ValidationError(_("A station needs its asset. Add an asset column, or import into one asset."))
        return Said(**{name: value for name, value in said.items() if value is not None})

    def _place(self, row: Row) -> dict[str, int | None]:
        asset_id = self.places.to.on_asset.pk if self.places.to.on_asset else None
        if self.asset and not self.asset.is_blank(row):
            asset_id = self.places.asset(self.asset.text(row))
        name = self.section.text(row) if self.section and not self.section.is_blank(row) else ""
        return {"asset": asset_id, "section": self.places.section(name, asset_id) if name else None}

    def _moment(self, row: Row) -> dict[str, str | None]:
        if (moment := self.reader.moment(row)) is None:
            return {}
        if not is_plausible(moment.date()):
            raise ValidationError(_("%(day)s is not between 1950 and today.") % {"day": moment.date()})
        return {"day": moment.date().isoformat(), "time": None if moment.time() == time.min else str(moment.time())}

    def _scale(self, row: Row) -> float | None:
        if not self.scale or (figure := self.scale[0].number(row)) is None:
            return None
        if not FINEST_MM_PER_PX <= (mm_per_px := float(figure * self.scale[1])) <= COARSEST_MM_PER_PX:
            raise self.scale[0].error(row, _("is not between 0.001 and 500 mm a pixel."))
        return mm_per_px

    def _measure(self, sizes: dict[str, Any]) -> tuple[Column, Any] | None:
        return next(((column, size) for name, size in sizes.items() if (column := self.table.column(name))), None)


def _length(column: Column, size_m: float | None, row: Row) -> Length | None:
    """Surveyors write 1,250 m as 1+250, and 1,250 ft as 12+50."""
    if plus := _PLUS_STATION.fullmatch(column.text(row)):
        if size_m not in (None, 1, FOOT_M):
            raise column.error(row, _("needs a column in metres or feet."))
        return float(f"{plus[1]}{plus[2]}.{plus[3] or 0}"), size_m
    figure = column.number(row)
    return None if figure is None else (figure, size_m)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
