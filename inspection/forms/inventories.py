from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inspection.forms.fields import MeasureField
from inspection.intake.inventories.columns import FIELDS, MEASURES, UNITS_M
from inspection.intake.inventories.records import Options
from inspection.models import Asset, Kind
from inspection.models.inventories import Inventory


class FileForm(forms.Form):
    file = forms.FileField(label=_("File"))


class MappingForm(forms.Form):
    """Only what the person changes becomes an option, so that a unit follows the column that they choose."""

    layer = forms.ChoiceField(label=_("Layer"), required=False)
    kind = forms.ChoiceField(label=_("Kind of rows that name none"), required=False, choices=[("", "–"), *Kind.choices])
    width_m = MeasureField(
        label=_("Width of rows that give none"), required=False, validators=Asset._meta.get_field("width_m").validators
    )

    def __init__(self, data: Any, inventory: Inventory) -> None:
        super().__init__(data, initial=dict(inventory.options))
        self.before, summary = Options(**inventory.options), inventory.summary
        self.fields["layer"].choices = _choices(summary["layers"])  # type: ignore[attr-defined]
        if len(summary["layers"]) < 2:
            del self.fields["layer"]
        if not summary["header"]:
            del self.fields["kind"]
            return
        for name, (label, _headers) in FIELDS.items():
            self._offer(f"column_{name}", label, summary["header"], summary["columns"].get(name, ""))
            if name in MEASURES:
                unit_label = _("%(field)s: unit") % {"field": label}
                self._offer(f"unit_{name}", unit_label, list(UNITS_M), summary["units"].get(name, ""))

    def options(self) -> Options:
        given = self.cleaned_data
        if given.get("layer", self.before.layer) != self.before.layer:
            return Options(layer=given["layer"])
        columns, units = (
            {name.removeprefix(prefix): given[name] for name in self.changed_data if name.startswith(prefix)}
            for prefix in ("column_", "unit_")
        )
        kept_units = {name: unit for name, unit in self.before.units.items() if name not in columns}
        units = {name: unit for name, unit in (kept_units | units).items() if unit}
        return Options(given.get("kind", ""), self.before.layer, self.before.columns | columns, units, given["width_m"])

    def _offer(self, name: str, label: Any, choices: list[str], initial: str) -> None:
        self.fields[name] = forms.ChoiceField(label=label, required=False, choices=_choices(choices), initial=initial)


def _choices(names: list[str]) -> list[tuple[str, str]]:
    return [("", "–"), *((name, name) for name in names)]
