"""The few words in which photos, sections and assets are summed up."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Band(models.TextChoices):
    """The colour of a grade. The grade's own name, from its standard, always stands beside it."""

    POOR = "poor", _("Poor")
    FAIR = "fair", _("Fair")
    GOOD = "good", _("Good")
    UNKNOWN = "unknown", _("Could not tell")


WORST_FIRST = [Band.POOR, Band.FAIR, Band.UNKNOWN, Band.GOOD]


class Gap(models.TextChoices):
    """What stands between photos and a full grade, the most pressing first."""

    NEEDS_SCALE = "needs_scale", _("Cracks found, needs a scale")
    FAILED = "failed", _("Analysis failed")
    OVERSIZE = "oversize", _("Photos add up to more than the surface: check scale and overlap")
    CLASH = "clash", _("Photos may overlap: choose which count")
    NO_ROAD = "no_road", _("No pavement found: draw its outline")
    BY_EYE = "by_eye", _("Not graded by crack width: judge by eye")
    COARSE = "coarse", _("Too coarse to show fine cracks")
    RETAKE = "retake", _("Too poor to judge, needs a retake")
    UNSCALED = "unscaled", _("No cracks found, needs a scale")
    WAITING = "waiting", _("Being analysed")
    UNFILED = "unfiled", _("Not filed yet")
    THIN = "thin", _("The latest survey saw too little to clear earlier cracks")
    LOOSE = "loose", _("Photos need a section")
    UNSEEN = "unseen", _("Not all sections surveyed")
    UNSURVEYED = "unsurveyed", _("Not surveyed")


def most_pressing(gaps: set[str]) -> str:
    return next((gap.value for gap in Gap if gap in gaps), "")
