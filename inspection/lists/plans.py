"""The filter and the orders of a plan's works."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inspection.condition.budget_records import FUNDED, WANTING, Line, Status
from inspection.models.plans import Plan
from inspection.wording.plans import DECIDABLE, KINDS

SORTS = {
    "year": lambda line: line.year,
    "where": lambda line: (line.place.asset_name, line.place.section_name),
    "cost": lambda line: line.cost,
    "benefit": lambda line: line.benefit,
}


class LineFilter(forms.Form):
    """For the page and the API."""

    SHOWN = {
        "": _("Funded"),
        "unfunded": _("Unfunded"),
        "safety": _("Safety"),
        "decided": _("Decided"),
        "left_out": _("Left out"),
    }

    show = forms.ChoiceField(choices=SHOWN, required=False, widget=forms.HiddenInput)
    q = forms.CharField(label=_("Asset, section or work"), required=False)
    kind = forms.ChoiceField(label=_("Kind"), required=False)
    year = forms.TypedChoiceField(label=_("Year"), coerce=int, required=False)

    def __init__(self, data: Any, plan: Plan) -> None:
        super().__init__(data)
        self.plan = plan
        fields: Any = self.fields
        fields["kind"].choices = [("", _("Any kind")), *KINDS.items()]
        fields["year"].choices = [("", _("Any year")), *((year, year) for year in plan.years)]

    def group(self, show: str) -> list[Line]:
        if show == "safety":
            return [
                line
                for line in self.plan.lines
                if line.is_for_safety or (line.cause and line.status != Status.LEFT_OUT)
            ]
        if show == "decided":
            sections = {each.section for each in self.plan.decisions}
            return [line for line in self.plan.lines if line.place.section in sections and line.status in DECIDABLE]
        statuses = {"unfunded": WANTING, "left_out": {Status.LEFT_OUT}}.get(show, FUNDED)
        return [line for line in self.plan.lines if line.status in statuses]

    def lines(self) -> list[Line]:
        if not self.is_valid():
            return []
        show, text, kind, year = (self.cleaned_data[name] for name in ("show", "q", "kind", "year"))
        text = text.casefold()
        return [
            line
            for line in self.group(show)
            if kind in ("", line.place.kind)
            and year in ("", line.year)
            and (not text or text in f"{line.place.asset_name} {line.place.section_name} {line.treatment}".casefold())
        ]
