"""The US National Bridge Inventory, as FHWA's delimited files have it. Items are those of the 1995 Coding Guide."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.intake.inventories import places
from inspection.intake.inventories.records import Entry, Rated
from inspection.intake.tables import Row, Table
from inspection.models import Kind, Material
from inspection.models.inventories import Rating

NEEDED = ("STATE_CODE_001", "STRUCTURE_NUMBER_008")
RATINGS = {
    "DECK_COND_058": Rating.Series.DECK.value,
    "SUPERSTRUCTURE_COND_059": Rating.Series.SUPERSTRUCTURE.value,
    "SUBSTRUCTURE_COND_060": Rating.Series.SUBSTRUCTURE.value,
    "CULVERT_COND_062": Rating.Series.CULVERT.value,
}
RATING_VALUES = {"N": None} | {str(value): float(value) for value in range(10)}
STRUCTURES = {"12": "concrete", "34": "steel", "56": "prestressed", "7": "timber", "8": "masonry"}  # item 43A
DECKS = {"12": "concrete", "3456": "steel", "8": "timber"}  # item 107
STATES = tomllib.loads(Path(__file__).with_name("states.toml").read_text(encoding="utf-8"))
BORDER_DEG = 0.1


def requoted(text: str) -> str:
    """Its text stands in single quotes with nothing escaped, so only a quote beside a comma ends a cell."""
    if not re.search(rf"{NEEDED[1]}\W? ?,", text[:5000], re.IGNORECASE):
        return text
    return re.sub(r",'(.*?)'(?=,)", lambda cell: ',"' + cell[1].replace('"', '""') + '"', text)


class Reader:
    format = "NBI"

    def __init__(self, table: Table) -> None:
        self.today = timezone.localdate()
        self.over = _("%(road)s over %(feature)s")
        self._column = cache(table.column)

    def read(self, entry: Entry, row: Row) -> None:
        state, number = self._code(row, NEEDED[0]).zfill(2)[:2], self._text(row, NEEDED[1])
        if not number:
            raise ValidationError(_("It has no structure number."))
        carried, crossed = self._text(row, "FACILITY_CARRIED_007"), self._text(row, "FEATURES_DESC_006A")
        name = self.over % {"road": carried, "feature": crossed} if carried and crossed else ""
        entry.give(kind=Kind.BRIDGE.value, code=f"{state}-{number}", name=name or carried or crossed)
        if self._code(row, "RECORD_TYPE_005A") not in ("1", ""):
            entry.skipped = _("a route under a bridge")
            return
        spans = self._number(row, "MAIN_UNIT_SPANS_045") + self._number(row, "APPR_SPANS_046")
        entry.give(
            length_m=self._number(row, "STRUCTURE_LEN_MT_049") or None,
            spans=round(spans) if 0 < spans <= 500 else None,
            route=self._code(row, "ROUTE_NUMBER_005D").lstrip("0"),
            traffic=round(self._number(row, "ADT_029")) or None,
            interval_months=round(self._number(row, "INSPECT_FREQ_MONTHS_091")) or None,
        )
        self._width(entry, row)
        self._material(entry, row)
        self._position(entry, row, state)
        self._ratings(entry, row)

    def _width(self, entry: Entry, row: Row) -> None:
        """A culvert under fill has no deck. For its area, FHWA too takes the width of the approach roadway."""
        if width_m := self._number(row, "DECK_WIDTH_MT_052"):
            entry.give(width_m=width_m)
        elif width_m := self._number(row, "ROADWAY_WIDTH_MT_051"):
            entry.stand_ins["width_m"] = width_m
            entry.remarks["width_m"] = _("No deck width is given: the width is the roadway's (item 51).")
        elif width_m := self._number(row, "APPR_WIDTH_MT_032"):
            entry.stand_ins["width_m"] = width_m
            entry.remarks["width_m"] = _("No deck width is given: the width is the approach roadway's (item 32).")

    def _material(self, entry: Entry, row: Row) -> None:
        """A bridge's first sections are its deck, so the deck's material comes first."""
        deck = _coded(DECKS, self._code(row, "DECK_STRUCTURE_TYPE_107"))
        structure = _coded(STRUCTURES, self._code(row, "STRUCTURE_KIND_043A"))
        entry.give(material=deck or structure)
        if deck and structure and deck != structure:
            message = _("The material is the deck's. The main spans are of %(material)s.")
            entry.remarks["material"] = message % {"material": Material(structure).label.lower()}

    def _position(self, entry: Entry, row: Row, state: str) -> None:
        written = self._code(row, "LAT_016"), self._code(row, "LONG_017")
        if not any(written):
            return
        latitude, longitude = map(_degrees, written)
        shown = {"position": ", ".join(written)}
        if latitude == longitude == 0:
            places.from_points(entry, [[0, 0]])
        elif latitude is None or longitude is None:
            places.flag(entry, _("%(position)s is not in degrees, with minutes and seconds below 60.") % shown)
        elif state not in STATES:
            places.flag(entry, _("Its state is not known."))
        else:
            west, south, east, north = STATES[state]
            point = [longitude if east > 0 else -longitude, latitude if north > 0 else -latitude]
            across = (point[0] - west + BORDER_DEG) % 360 <= (east - west) % 360 + 2 * BORDER_DEG
            if across and south - BORDER_DEG <= point[1] <= north + BORDER_DEG:
                places.from_points(entry, [point])
            else:
                places.flag(entry, _("%(position)s is outside its state.") % shown)

    def _ratings(self, entry: Entry, row: Row) -> None:
        day = None
        if written := re.fullmatch(r"(0?[1-9]|1[0-2])(\d\d)", self._code(row, "DATE_OF_INSPECT_090")):
            year = 2000 + int(written[2])
            day = date(year if year <= self.today.year else year - 100, int(written[1]), 1)
        for item, series in RATINGS.items():
            text = self._code(row, item).upper()
            if text and text not in RATING_VALUES:
                raise ValidationError(_("%(item)s: “%(text)s” is not 0 to 9, or N.") % {"item": item, "text": text[:9]})
            if text:
                entry.ratings.append(Rated(series, day, "month", RATING_VALUES[text]))

    def _text(self, row: Row, item: str) -> str:
        text = column.text(row) if (column := self._column(item)) else ""
        return text[1:-1].strip() if text[:1] == text[-1:] == "'" else text

    def _code(self, row: Row, item: str) -> str:
        """A spreadsheet may have dressed it as a number: 7.0, or 55,212,367."""
        text = self._text(row, item)
        return text if text.isalnum() else re.sub(r"[.,]00?$|[\s.,](?=[0-9]{3})", "", text)

    def _number(self, row: Row, item: str) -> float:
        """The NBI writes 0 for what it does not know."""
        return (column.number(row) if (column := self._column(item)) else 0) or 0


def _coded(materials: dict[str, str], code: str) -> str:
    return next((material for codes, material in materials.items() if len(code) == 1 and code in codes), "")


def _degrees(text: str) -> float | None:
    """From DDDMMSSss."""
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        return None
    degrees, rest = divmod(abs(int(text)), 10**6)
    minutes, hundredths = divmod(rest, 10**4)
    return degrees + minutes / 60 + hundredths / 360_000 if minutes < 60 and hundredths < 6000 else None
