"""Which of a table's columns holds which field, and in what unit."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection.intake.inventories.records import Options
from inspection.intake.tables import Column, Table, plain
from inspection.units import FOOT_M

UNITS_M = {"m": 1, "km": 1000, "ft": FOOT_M, "yd": 3 * FOOT_M, "mi": 5280 * FOOT_M}
MEASURES = ("length", "width", "start", "end")
_UNIT = re.compile(
    r"(.+?)(?:in)?(?:(?P<km>km|kilomet(?:er|re)s?)|(?P<m>m|met(?:er|re)s?)|(?P<ft>ft|feet|foot)|(?P<yd>yds?|yards?)"
    r"|(?P<mi>mi|miles?))"
)
_STARTS, _ENDS = ("start", "begin", "from"), ("end", "to")
_LATITUDES, _LONGITUDES = ("latitude", "lat", "y"), ("longitude", "lon", "long", "lng", "x")
_OWNERS = {"bridge": ("bridge", "structure"), "runway": ("runway",), "road": ("segment", "road", "street")}


def _joined(firsts: tuple[str, ...], seconds: tuple[str, ...]) -> list[str]:
    return [name for a in firsts for b in seconds for name in (a + b, b + a)]


def _owned(*names: str) -> list[str]:
    return [
        owner + name for owners in (("asset",), *_OWNERS.values(), ("section",)) for owner in owners for name in names
    ]


# Each field's label, and the headers that mean it, the likeliest first.
FIELDS = {
    "code": (gettext_lazy("Code"), ["code", *_owned("code", "id", "number", "no", "ref"), "id"]),
    "name": (gettext_lazy("Name"), ["name", *_owned("name"), "asset"]),
    "kind": (gettext_lazy("Kind"), ["kind", "assetkind", "assettype", "type"]),
    "length": (gettext_lazy("Length"), ["length", *_owned("length"), "totallength", "len"]),
    "width": (gettext_lazy("Width"), ["width", "deckwidth", "pavementwidth", *_owned("width")]),
    "material": (gettext_lazy("Material"), ["material", "surface", "surfacetype", "pavement", "pavementtype"]),
    "spans": (gettext_lazy("Spans"), ["spans", "numberofspans", "numspans", "spancount"]),
    "designator": (gettext_lazy("Runway designator"), ["designator", "runwaydesignator", "runway"]),
    "route": (gettext_lazy("Route"), ["route", "routenumber", "routeid", "routename"]),
    "traffic": (gettext_lazy("Vehicles a day"), ["traffic", "aadt", "adt", "vehiclesaday", "vehiclesperday"]),
    "start": (gettext_lazy("Chainage at the start"), [*_joined(_STARTS, ("chainage",)), "chainage", *_STARTS]),
    "end": (gettext_lazy("Chainage at the end"), [*_joined(_ENDS, ("chainage",)), *_ENDS]),
    "importance": (gettext_lazy("Importance"), ["importance"]),
    "interval": (gettext_lazy("Months between inspections"), ["intervalmonths", "monthsbetweeninspections"]),
    "latitude": (gettext_lazy("Latitude, or that of the start"), [*_joined(_STARTS, _LATITUDES), "lat1", *_LATITUDES]),
    "longitude": (
        gettext_lazy("Longitude, or that of the start"),
        [*_joined(_STARTS, _LONGITUDES), "lon1", *_LONGITUDES],
    ),
    "end_latitude": (gettext_lazy("Latitude of the end"), [*_joined(_ENDS, _LATITUDES), "lat2"]),
    "end_longitude": (gettext_lazy("Longitude of the end"), [*_joined(_ENDS, _LONGITUDES), "lon2"]),
    "wkt": (gettext_lazy("Geometry as WKT"), ["wkt", "geometry", "geom", "thegeom", "wktgeom", "geometrywkt"]),
    "pci": (gettext_lazy("Past PCI"), ["pci", "lastpci", "pastpci", "pavementconditionindex"]),
    "pci_date": (
        gettext_lazy("Date of that PCI"),
        ["pcidate", "pciyear", "inspectiondate", "surveydate", "lastinspection", "inspected", "date"],
    ),
}
NAMES = frozenset(name for _label, names in FIELDS.values() for name in names)


@dataclass
class Mapping:
    columns: dict[str, Column]
    units: dict[str, str]
    pci_by_year: dict[int, Column]  # headed "PCI 2019"

    @property
    def kind(self) -> str:
        """The one kind that the headers speak of, as "Bridge ID" does."""
        headers = [plain(self.columns[name].name) for name in ("code", "name", "length") if name in self.columns]
        kinds = {kind for kind, owners in _OWNERS.items() for header in headers if header.startswith(owners)}
        kinds |= {kind for kind, name in (("bridge", "spans"), ("runway", "designator")) if name in self.columns}
        return kinds.pop() if len(kinds) == 1 else ""

    def check(self) -> None:
        if not self.columns.keys() & {"code", "name", "designator"}:
            raise ValidationError(_("No column holds a code or a name. Choose the one that does."))
        for name, column in self.columns.items():
            if column.table.header.count(column.name) > 1:
                raise ValidationError(_("Two columns are headed “%(name)s”. Rename one.") % {"name": column.name})
            if name in MEASURES and name not in self.units:
                message = _("The header “%(header)s” names no unit. Choose the unit of %(field)s.")
                raise ValidationError(message % {"header": column.name, "field": name})


def match(table: Table, options: Options) -> Mapping:
    found = {name: column for name in FIELDS if name not in options.columns and (column := _find(table, name))}
    for name, header in options.columns.items():
        if header:
            if (column := next((c for c in table.columns if c.name == header), table.column(header))) is None:
                raise ValidationError(_("The file has no column “%(name)s”.") % {"name": header})
            found[name] = column
    if "pci" not in found:
        found.pop("pci_date", None)
    units = {name: options.units.get(name) or _unit_of(found[name].name) for name in MEASURES if name in found}
    years = {re.fullmatch(r"pci(\d{4})|(\d{4})pci", plain(column.name)): column for column in table.columns}
    by_year = {int(year[1] or year[2]): column for year, column in years.items() if year}
    if found.get("pci") in by_year.values() and "pci_date" not in found:
        del found["pci"]
    return Mapping(found, {name: unit for name, unit in units.items() if unit}, by_year)


def _find(table: Table, field: str) -> Column | None:
    names = FIELDS[field][1]
    if field in MEASURES:
        stems = {stem[1]: each for each in reversed(table.columns) if (stem := _UNIT.fullmatch(plain(each.name)))}
        with_unit = next((stems[name] for name in names if name in stems and _unit_of(stems[name].name)), None)
        # A bare "From" or "To" is more often a cross street than a chainage.
        return with_unit or table.column(*(name for name in names if name not in (*_STARTS, *_ENDS)))
    if field.endswith("itude"):
        return table.column(*(name + suffix for name in names for suffix in ("", "deg", "dd")))
    return table.column(*names)


def _unit_of(header: str) -> str:
    """A unit counts as a word of its own, or straight after a known name: "From" and "Length mm" are not in metres."""
    found = _UNIT.fullmatch(plain(header))
    if found and found[1] in NAMES:
        return found.lastgroup or ""
    found = _UNIT.fullmatch("_" + "".join(re.findall(r"[^\W_]+", header.casefold())[-1:]))
    return (found.lastgroup or "") if found and found[1] == "_" else ""
