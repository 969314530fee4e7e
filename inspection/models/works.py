from datetime import date

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.models.limits import between
from inspection.models.networks import InNetwork, Network, User
from inspection.models.sections import Section
from inspection.models.surveys import EARLIEST
from inspection.models.treatments import MOST_MONEY, Basis


def validate_past(day: date) -> None:
    if not EARLIEST <= day <= timezone.localdate():
        raise ValidationError(_("Give the day that the work was finished: from 1950 to today."))


class WorkOrder(InNetwork):
    """One treatment of one section. It keeps the treatment as it was ordered, whatever becomes of the table."""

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
    due_on = models.DateField(_("due"), null=True, blank=True)
    notes = models.TextField(_("notes"), blank=True, max_length=10_000)
    done_on = models.DateField(_("finished on"), null=True, blank=True, validators=[validate_past])
    done_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # who recorded that
    cost = models.FloatField(_("actual cost"), null=True, blank=True, validators=between(0, MOST_MONEY))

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
    def is_overdue(self) -> bool:
        return not self.done_on and self.due_on is not None and self.due_on < timezone.localdate()
