import re
from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspection import units
from inspection.condition import treatments
from inspection.editing import works
from inspection.forms.fields import DayInput, NumberField
from inspection.models import Assumptions, Network, Treatment, WorkOrder
from inspection.models.assets import choices_for
from inspection.wording.money import money, quantity_of, unit_of


class AmountField(NumberField):
    """Money has at most two decimals, so a comma, point or space before three digits can only be grouping them."""

    def to_python(self, value: Any) -> Any:
        text = "" if value is None else str(value).strip()
        if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:[,.\s]\d{3})+)([.,]\d{1,2})?", text):
            text = re.sub(r"\D", "", grouped[1]) + (grouped[2] or "")
        return super().to_python(text)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:,.2f}".removesuffix(".00") if isinstance(value, int | float) else value


def _numbers_as_typed(field: "models.Field[Any, Any]", **kwargs: Any) -> forms.Field | None:
    if isinstance(field, models.FloatField):
        kwargs["form_class"] = AmountField if field.name in ("cost", "fixed_cost") else NumberField
    return field.formfield(**kwargs)


class WorkForm(forms.ModelForm):
    class Meta:
        model = WorkOrder
        fields = ["assigned_to", "due_on", "done_on", "cost", "notes"]
        formfield_callback = _numbers_as_typed
        widgets = {"due_on": DayInput, "done_on": DayInput, "notes": forms.Textarea({"rows": 2})}
        help_texts = {"done_on": _("Leave it empty until the work is done.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.currency = self.instance.section.asset.network.currency
        if self.instance.pk and not self.instance.done_on:
            self.fields["done_on"].help_text = _("“Mark as finished” takes today, unless you give the day.")
        self.fields["cost"].symbol = self.currency  # type: ignore[attr-defined]


class OrderForm(WorkForm):
    choice = forms.TypedChoiceField(label=_("Treatment"), coerce=int)
    field_order = ["choice"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["choice"].choices = [  # type: ignore[attr-defined]
            ("", _("Choose one")),
            *((each.id, self._label(each, quantity)) for each, quantity in works.choices(self.instance.section)),
        ]

    def _label(self, row: treatments.Treatment, quantity: float | None) -> str:
        cost = money(row.cost_of(quantity or 0), self.currency)
        if quantity is None:
            return gettext("%(name)s: not measured, so at least %(cost)s") % {"name": row.name, "cost": cost}
        return f"{row.name}: {quantity_of(quantity, row.basis)}, {cost}"


class TreatmentForm(forms.ModelForm):
    """The unit cost is typed in the user's units, which depend on what it is priced by."""

    class Meta:
        model = Treatment
        fields = [
            *("name", "material", "basis", "unit_cost", "fixed_cost", "lowest_index", "highest_index", "gain"),
            *("life_years", "seals", "is_for_safety"),
        ]
        formfield_callback = _numbers_as_typed

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        row, currency = self.instance, self.instance.network.currency
        self.fields["material"].choices = [("", _("Any")), *choices_for(row.kind)["material"]]  # type: ignore[attr-defined]
        per = {"currency": currency, "length": units.length().symbol, "area": units.area().symbol}
        self.fields["unit_cost"].symbol = gettext("%(currency)s per %(length)s, %(area)s or section") % per  # type: ignore[attr-defined]
        self.fields["fixed_cost"].symbol = currency  # type: ignore[attr-defined]
        if row.pk:
            self.initial["unit_cost"] = float(f"{row.unit_cost * self._size(row.basis):.8g}")

    def clean(self) -> None:
        super().clean()
        if {"unit_cost", "basis"} <= (given := self.cleaned_data).keys():
            given["unit_cost"] = float(f"{given['unit_cost'] / self._size(given['basis']):.7g}")

    @staticmethod
    def _size(basis: str) -> float:
        return unit.size if (unit := unit_of(basis)) else 1


class AssumptionsForm(forms.ModelForm):
    class Meta:
        model = Assumptions
        fields = [
            *("years_to_50", "shape", "low_importance", "normal_importance", "high_importance", "traffic"),
            *("level_1", "level_2", "level_3", "level_4"),
        ]
        formfield_callback = _numbers_as_typed


class CurrencyForm(forms.ModelForm):
    class Meta:
        model = Network
        fields = ["currency"]
