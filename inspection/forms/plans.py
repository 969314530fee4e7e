"""A plan's name and money, and a manager's decision."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models.fields.json import KT
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.condition.budget_records import YEARS, Action
from inspection.condition.priorities import Tier
from inspection.editing.plans import RELEASE
from inspection.forms.works import AmountField
from inspection.grading.plan_inputs import kinds_of
from inspection.models import Network
from inspection.models.plans import Plan
from inspection.models.treatments import MOST_MONEY
from inspection.wording.plans import KINDS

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
        self.left_out = network.assets.exclude(gap="").count()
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
