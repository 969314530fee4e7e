from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.condition.decay import NOISE_POINTS
from inspection.models.conditions import Condition
from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network, User
from inspection.models.outcomes import Band
from inspection.models.sections import Section
from inspection.models.surveys import EARLIEST
from inspection.models.treatments import MOST_MONEY, Basis

WITH_CHECKS = ("section__asset", "before__survey__asset", "after__survey__asset")


def validate_past(day: date) -> None:
    if not EARLIEST <= day <= timezone.localdate():
        raise ValidationError(_("Give the day that the work was finished: from 1950 to today."))


def validate_due(day: date) -> None:
    if not EARLIEST <= day <= timezone.localdate() + timedelta(days=30 * 365):
        raise ValidationError(_("Check the year: give a day from 1950 to 30 years from now."))


class WorkOrder(InNetwork):
    """One treatment of one section. It keeps the treatment as it was ordered, whatever becomes of the table."""

    network_path = "section__asset__network"

    network = models.ForeignKey(Network, models.CASCADE, related_name="work_orders")
    section = models.ForeignKey(Section, models.CASCADE, related_name="work_orders")
    treatment = models.CharField(_("treatment"), max_length=80)
    is_for_safety = models.BooleanField(default=False)
    gain = models.PositiveSmallIntegerField()
    seals = models.BooleanField(default=False)
    basis = models.CharField(max_length=7, choices=Basis)
    quantity = models.FloatField()
    estimate = models.FloatField()

    ordered_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    ordered_at = models.DateTimeField(auto_now_add=True)
    assigned_to = models.CharField(
        _("assigned to"), max_length=150, blank=True, help_text=_("A person, a crew or a contractor.")
    )
    due_on = models.DateField(_("due"), null=True, blank=True, validators=[validate_due])
    notes = models.TextField(_("notes"), blank=True, max_length=10_000)
    done_on = models.DateField(_("finished on"), null=True, blank=True, validators=[validate_past])
    done_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # who recorded that
    cost = models.FloatField(_("actual cost"), null=True, blank=True, validators=between(0, MOST_MONEY))

    # Set by inspection.grading, once it is finished.
    before = models.ForeignKey(Condition, models.SET_NULL, null=True, related_name="+")
    after = models.ForeignKey(Condition, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = [models.F("done_on").desc(nulls_first=True), models.F("due_on").asc(nulls_last=True), "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["section", "is_for_safety"], condition=models.Q(done_on=None), name="one_open_order"
            )
        ]

    def __str__(self) -> str:
        return _("Work order %(number)d") % {"number": self.pk or 0}

    def get_absolute_url(self) -> str:
        return reverse("work-order", args=[self.pk])

    @property
    def has_helped(self) -> bool | None:
        """None until a survey has checked it, and where the two surveys cannot be compared."""
        before, after = self.before, self.after
        if not (before and after) or after.band == Band.UNKNOWN:
            return None
        if self.is_for_safety:
            return not after.hazard if self.gain and before.hazard else None
        if not before.is_like(after):
            return None
        if (before.index is None) != (after.index is None) or not (before.could_tell and after.could_tell):
            return None
        if before.index is None or after.index is None:
            return after.worst_rank < max(before.worst_rank, 3 if self.seals else 2)  # a sealed crack is CS2
        least_gain = -NOISE_POINTS if self.seals else 1  # a sealed fine crack rates as it did before
        return round(after.index) - round(before.index) >= least_gain

    @property
    def is_overdue(self) -> bool:
        return not self.done_on and self.due_on is not None and self.due_on < timezone.localdate()
