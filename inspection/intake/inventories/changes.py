"""What an entry makes of the asset that it speaks of. Nothing is saved here."""

import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from inspection import geography
from inspection.editing.assets import check_reshape
from inspection.intake.inventories.records import Entry
from inspection.models import Asset, Kind
from inspection.models.assets import DEFAULTS_BY_KIND, FIELDS_BY_KIND, materials_for

PARTICULARS = {name for names in FIELDS_BY_KIND.values() for name in names}
FIELDS = sorted({"name", "geometry", "length_m", "width_m", "material", "importance", "interval_months"} | PARTICULARS)


@dataclass(slots=True)
class Change:
    asset: Asset
    before: Asset | None = None
    fields: list[str] = field(default_factory=list)  # that differ


def create(entry: Entry, network_id: int, width_m: float | None) -> Change:
    if not (kind := entry.values.get("kind")):
        raise ValidationError(_("Nothing says whether it is a bridge, a runway or a road. Choose the file's kind."))
    values, remarks = entry.stand_ins | _for_kind(entry, kind), dict(entry.remarks)
    values.setdefault("name", values.get("designator") or values.get("code"))
    if "length_m" not in values:
        if not (line_m := _line_m(values.get("geometry"))):
            raise ValidationError(f"{_('It has no length, and no line to measure.')} {entry.doubt}".strip())
        values["length_m"], remarks["length_m"] = line_m, _measured()
    if "width_m" not in values:
        if not width_m:
            raise ValidationError(_("It has no width. Add it to the file, or give a width for such rows."))
        values["width_m"], remarks["width_m"] = width_m, _("The file had no width: this one was given at import.")
    if "material" not in values:
        remarks.setdefault("material", _("The file names no material: check it."))
    _check(values, kind)
    return Change(Asset(network_id=network_id, remarks=remarks or None, **DEFAULTS_BY_KIND[kind] | values))


def update(entry: Entry, before: Asset) -> Change:
    """A remark stays only beside the value that it is about."""
    if entry.values.get("kind", before.kind) != before.kind:
        message = _("It is already in the network as another kind of asset: %(name)s, %(kind)s.")
        raise ValidationError(message % {"name": before.name, "kind": Kind(before.kind).label.lower()})
    values, remarks = _for_kind(entry, before.kind), before.remarks or {}
    values |= {name: value for name, value in entry.stand_ins.items() if name in remarks or not getattr(before, name)}
    said = dict(entry.remarks)
    if "length_m" not in values and "length_m" in remarks and (line_m := _line_m(values.get("geometry"))):
        values["length_m"], said["length_m"] = line_m, _measured()
    _check(values, before.kind)
    fields = [name for name in FIELDS if name in values and values[name] != getattr(before, name)]
    kept = {name: text for name, text in remarks.items() if name not in values}
    kept |= {name: text for name, text in said.items() if name in values or not getattr(before, name)}
    if kept.keys() != remarks.keys():
        fields.append("remarks")
    if not fields:
        return Change(before, before)
    asset = copy.copy(before)
    asset.remarks = kept or None
    for name in values.keys() & fields:
        setattr(asset, name, values[name])
    return Change(asset, before, fields)


def check_sections(change: Change) -> None:
    if change.before and change.fields:
        check_reshape(change.asset, change.before)


def described(change: Change) -> str:
    def step(name: str) -> str:
        old, new = getattr(change.before, name), getattr(change.asset, name)
        if name == "geometry":
            return _("The position moves.") if old else _("It gains a position.")
        return f"{_label(name)}: {_shown(name, old)} → {_shown(name, new)}."

    return " ".join(step(name) for name in change.fields if name != "remarks")


def _for_kind(entry: Entry, kind: str) -> dict[str, Any]:
    return {
        name: value for name, value in entry.values.items() if name not in PARTICULARS or name in FIELDS_BY_KIND[kind]
    }


def _line_m(geometry: dict[str, Any] | None) -> float:
    return round(geography.length_m(geometry), 1)


def _measured() -> str:
    return _("The length is measured along its line on the map.")


def _check(values: dict[str, Any], kind: str) -> None:
    """The fields' own limits. `full_clean` would also ask the disk and the database, for every row."""
    if "material" in values and values["material"] not in _materials(kind):
        raise ValidationError(_("A pavement is of asphalt or concrete, not %(material)s.") % values)
    for name, value in values.items():
        if name != "geometry" and (error := _fault(name, value)):
            raise ValidationError(f"{_label(name)} {_shown(name, value)}: {' '.join(error.messages)}")


_materials, _capitalised = lru_cache(materials_for), lru_cache(capfirst)


@lru_cache(10_000)
def _fault(name: str, value: Any) -> ValidationError | None:
    try:
        _field(name).run_validators(value)
    except ValidationError as error:
        return error
    return None


def _field(name: str) -> Any:
    return Asset._meta.get_field(name)


def _label(name: str) -> str:
    return _capitalised(str(_field(name).verbose_name))


def _shown(name: str, value: Any) -> str:
    if value in (None, ""):
        return "–"
    return f"“{value[:40]}”" if isinstance(value, str) else f"{value:.10g}{' m' if name.endswith('_m') else ''}"
