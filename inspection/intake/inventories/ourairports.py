"""OurAirports' runways.csv."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake.inventories import places, surfaces
from inspection.intake.inventories.records import Entry
from inspection.intake.tables import Row, Table
from inspection.models import Kind
from inspection.units import FOOT_M

NEEDED = ("id", "airport_ident", "le_ident", "he_ident", "length_ft", "width_ft", "surface")


class Reader:
    format = "OurAirports"

    def __init__(self, table: Table) -> None:
        self.columns = {name: column for name in (*NEEDED, "closed") if (column := table.column(name))}
        self.ends = [(table.column(f"{e}_longitude_deg"), table.column(f"{e}_latitude_deg")) for e in ("le", "he")]

    def read(self, entry: Entry, row: Row) -> None:
        cells = {name: column.text(row) for name, column in self.columns.items()}
        if not (key := self.columns["id"].number(row)):
            raise ValidationError(_("It has no id."))
        designator = "/".join(filter(None, (_end(cells["le_ident"]), _end(cells["he_ident"]))))
        entry.give(kind=Kind.RUNWAY.value, code=f"OA-{key:.0f}", name=f"{cells['airport_ident']} {designator}".strip())
        surfaces.read(entry, cells["surface"])
        if re.fullmatch(r"H(ELI.*|\W?\d*[A-Z]?)|\d+H", cells["le_ident"], re.IGNORECASE):
            entry.skipped = _("helipad")
        elif surfaces.meaning(cells["surface"]) in ("", "steel", "timber", "masonry"):
            entry.skipped = _("not known to be paved")
        if entry.skipped:
            return
        for name in ("length", "width"):
            if feet := self.columns[f"{name}_ft"].number(row):
                entry.values[f"{name}_m"] = round(feet * FOOT_M, 4)
        entry.give(designator=designator if len(designator) <= 10 else None)
        if cells.get("closed") == "1":
            entry.remarks["name"] = _("OurAirports lists this runway as closed.")
        places.from_cells(entry, row, self.ends)
        places.check_length(entry, is_whole=True)


def _end(designator: str) -> str:
    """A spreadsheet drops the zero of 09."""
    designator = designator.removesuffix(".0")
    return designator.zfill(2) if designator.isdigit() else designator
