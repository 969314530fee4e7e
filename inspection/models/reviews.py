"""An engineer's decisions and drawings. They belong to the photo, so they outlive every run."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from inspection.condition.severity import Judgement
from inspection.models.analyses import Analysis, Trace
from inspection.models.limits import between
from inspection.models.networks import InNetwork, User
from inspection.models.photos import Photo


class Decision(InNetwork):
    """Never changed: a later step of the photo's review ends it, and undoing that step brings it back."""

    network_path = "photo__network"

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="%(class)ss")
    step = models.PositiveIntegerField()
    ended = models.PositiveIntegerField(null=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Review(Decision, Trace):
    """A crack as the engineer has it. It stands in for the run's crack of its number, or for any along its line."""

    class Verdict(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")
        DRAWN = "drawn", _("Drawn")
        REPLACED = "replaced", _("Replaced")  # by what was redrawn, split or merged from it

    class State(models.TextChoices):
        OPEN = "", _("Open")
        SEALED = "sealed", _("Soundly sealed")
        SPALLED = "spalled", _("Spalled")
        LOOSE = "loose", _("Spalled, with loose pieces")

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="+")  # the run that the engineer had in view
    verdict = models.CharField(max_length=8, choices=Verdict)
    gauge_width_mm = models.FloatField(null=True, blank=True, validators=between(0.01, 1000))
    judged_rank = models.PositiveSmallIntegerField(null=True, blank=True)
    distress = models.CharField(max_length=20, blank=True)
    state = models.CharField(max_length=7, choices=State, blank=True)

    @property
    def judgement(self) -> Judgement:
        return Judgement(self.judged_rank, self.distress, self.state)


class Exclusion(Decision):
    """An area that is no part of the surveyed surface."""

    outline = models.JSONField()

    def __str__(self) -> str:
        return f"exclusion {self.pk}"


class Defect(Decision):
    """Anything else that a person saw. It enters no index, but an urgent one heads the ranking."""

    class Kind(models.TextChoices):
        POTHOLE = "pothole", _("Pothole")
        SPALL = "spall", _("Spall or delamination")
        REBAR = "rebar", _("Exposed reinforcement")
        CORROSION = "corrosion", _("Corrosion")
        BEARING = "bearing", _("Failed bearing")
        JOINT = "joint", _("Damaged joint")
        RUTTING = "rutting", _("Rutting or depression")
        DEBRIS = "debris", _("Loose debris")
        OTHER = "other", _("Other")

    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    quantity = models.CharField(_("quantity"), max_length=40, blank=True, help_text=_("With its unit: 0.4 m², 2 each."))
    note = models.CharField(_("note"), max_length=500, blank=True)
    urgent = models.BooleanField(_("urgent: a risk to safety"), default=False)

    def __str__(self) -> str:
        return self.get_kind_display()


DECISIONS: tuple[type[Review | Exclusion | Defect], ...] = (Review, Exclusion, Defect)
