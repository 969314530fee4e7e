"""A manager's saved budgets."""

from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.condition.budget_records import YEARS, Decision, Line, Summary
from inspection.models.networks import InNetwork, Network, User


class Plan(InNetwork):
    """It keeps its figures as they were worked out, and refers to no section or treatment that could be deleted."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="plans")
    name = models.CharField(_("name"), max_length=100)
    money = models.JSONField()  # by kind of asset, for each of `years`
    decided = models.JSONField(default=list)  # see `decisions`

    worked_out_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    worked_out_on = models.DateField()
    version = models.PositiveIntegerField(default=0)
    network_revision = models.PositiveBigIntegerField()
    fingerprint = models.CharField(max_length=64)  # of all that it was worked out from
    currency = models.CharField(max_length=8)
    figures = models.JSONField()  # see `summary`
    packed_lines = models.BinaryField()  # one value, so that ten thousand works are replaced at once and quickly

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("plan", args=[self.pk])

    @property
    def years(self) -> range:
        return range(self.worked_out_on.year, self.worked_out_on.year + YEARS)

    @property
    def decisions(self) -> list[Decision]:
        return msgspec.convert(self.decided, list[Decision])

    @cached_property
    def summary(self) -> Summary:
        return msgspec.convert(self.figures, Summary)

    @cached_property
    def lines(self) -> list[Line]:
        return msgspec.json.decode(self.packed_lines, type=list[Line])

    def is_beyond(self, line: Line) -> bool:
        """Whether the work costs more than any one year's money."""
        return line.cost > max(self.money[line.place.kind])

    def money_from(self, year: int) -> dict[str, list[int]]:
        """Once its first years have passed, the last year's money goes on."""
        passed = max(0, year - self.years[0])
        return {kind: (amounts + amounts[-1:] * passed)[passed:] for kind, amounts in self.money.items()}
