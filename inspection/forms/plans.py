"""A plan's name and money, a manager's decision, and the filter on its works."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models.fields.json import KT
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.condition.budget_records import FUNDED, WANTING, YEARS, Action, Line, Status
from inspection.condition.priorities import Tier
from inspection.editing.plans import RELEASE
from inspection.forms.works import AmountField
from inspection.grading.plan_inputs import kinds_of
from inspection.models import Network
from inspection.models.plans import Plan
from inspection.models.treatments import MOST_MONEY
from inspection.wording.plans import DECIDABLE, KINDS

ACTIONS = [*Action, RELEASE]


@dataclass(frozen=True)
class Need:
    total: float
    dearest: float

    @property
    def yearly(self) -> int:
        """A fifth of it, or enough for its dearest work, rounded up to two figures."""
        amount = max(self.total / YEARS, self.dearest)
        step = 10 ** max(0, len(str(int(amount))) - 2)
        return int(math.ceil(amount / step) * step)


def backlog(network: Network) -> dict[str, Need]:
    """What the ranked works cost today, with those that follow safety works, for each kind of asset in the network."""
    costs: dict[str, list[float]] = {kind: [] for kind in kinds_of(network)}
    ranked, kind_of = network.conditions.filter(tier__isnull=False), "survey__asset__kind"
    following = ranked.filter(tier=Tier.SAFETY).values_list(kind_of, KT("outlook__next_work__cost"))
    for kind, cost in (*ranked.values_list(kind_of, "cost"), *following):
        costs[kind].append(float(cost or 0))
    return {kind: Need(sum(each), max(each, default=0)) for kind, each in costs.items()}


class PlanForm(forms.Form):
    """A year left blank has the money of the year before."""

    name = forms.CharField(label=_("Name"), max_length=100)

    def __init__(self, data: Any, network: Network, plan: Plan | None = None) -> None:
        year = timezone.localdate().year
        super().__init__(
            data, initial={"name": plan.name if plan else _("Plan %(n)d") % {"n": network.plans.count() + 1}}
        )
        self.needs = backlog(network)
        given = plan.money_from(year) if plan else {}
        for kind, need in self.needs.items():
            amounts = given.get(kind, [need.yearly] * YEARS)
            for n, amount in enumerate(amounts):
                initial = None if n and amount == amounts[n - 1] else amount
                field = self.fields[f"{kind}_{n}"] = AmountField(
                    label=str(year + n), required=not n, initial=initial, min_value=0, max_value=int(MOST_MONEY)
                )
                field.widget.attrs["placeholder"] = _("the same") if n else ""

    def kinds(self) -> Iterator[tuple[Any, Need, list[forms.BoundField]]]:
        for kind, need in self.needs.items():
            yield KINDS[kind], need, [self[f"{kind}_{n}"] for n in range(YEARS)]

    @property
    def money(self) -> dict[str, list[int]]:
        money: dict[str, list[int]] = {kind: [] for kind in self.needs}
        for kind, amounts in money.items():
            for n in range(YEARS):
                given = self.cleaned_data[f"{kind}_{n}"]
                amounts.append(amounts[-1] if given is None else int(given))
        return money


class DecisionForm(forms.Form):
    section = forms.IntegerField()
    action = forms.ChoiceField(choices=[(str(each), str(each)) for each in ACTIONS])
    year = forms.IntegerField(required=False)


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
    q = forms.CharField(label=_("Search"), required=False)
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
