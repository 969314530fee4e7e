"""What became of each crack between two surveys."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspection.models.analyses import Analysis
from inspection.models.assets import Asset
from inspection.models.jobs import Job
from inspection.models.networks import InNetwork, Network, User
from inspection.models.photos import Photo
from inspection.models.surveys import Survey
from inspection.models.works import WorkOrder


class Change(models.TextChoices):
    """In the order in which they are listed. Of two findings on one crack, the first here stands."""

    GROWN = "grown", _("Grown")
    NEW = "new", _("New")
    REPAIRED = "repaired", _("Repaired")
    UNCHANGED = "unchanged", _("Unchanged")
    NOT_SEEN = "not_seen", _("Not seen")


GROWING = (Change.NEW, Change.GROWN)


class Comparing(Job):
    """A job: bring an asset's comparisons up to date."""

    URGENCY = Job.MATCHING + 1
    handler = "inspection.jobs.comparing.run"
    network_path = "asset__network"

    asset = models.ForeignKey(Asset, models.CASCADE, related_name="comparings")
    again = models.BooleanField(default=False)  # something has changed since it started

    def __str__(self) -> str:
        return f"comparing of asset {self.asset_id}"


class Pairing(models.Model):
    """Two photos from different visits that may show one spot."""

    before = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    after = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    is_tried = models.BooleanField(default=False)
    matrix = models.JSONField(null=True)  # the earlier photo's pixels to the later one's, if they do
    share = models.FloatField(default=0)  # of the later photo that the earlier shows

    class Meta:
        constraints = [models.UniqueConstraint(fields=["after", "before"], name="one_pairing_per_pair")]

    def __str__(self) -> str:
        return f"photos {self.before_id} and {self.after_id}"


class Comparison(InNetwork):
    """One photo against the latest earlier visit that shows its spot."""

    class Outcome(models.TextChoices):
        WAITING = "waiting", _("Being compared")
        COMPARED = "compared", _("Compared")
        UNMATCHED = "unmatched", _("No earlier photo of the spot was recognised")
        RENEWED = "renewed", _("Not recognised, after a repair that changed the surface")
        POOR = "poor", _("One of the two photos is too poor to compare")
        OTHER_MODEL = "other_model", _("Analysed by different models, so not comparable")
        SPARE = "spare", _("Nothing counts in the photo")
        FAILED = "failed", _("The comparison failed")

    network = models.ForeignKey(Network, models.CASCADE, related_name="+", db_index=False)  # its photo's
    photo = models.OneToOneField(Photo, models.CASCADE, related_name="comparison")
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="comparisons")
    searched = models.JSONField(default=dict)  # by earlier survey: a key of the photos that it was looked for among
    key = models.CharField(max_length=8, blank=True)  # of all that the outcome depends on
    outcome = models.CharField(max_length=12, choices=Outcome, default=Outcome.WAITING)
    earlier = models.ForeignKey(Photo, models.SET_NULL, null=True, related_name="+")  # the one that shows most of it
    pairings = models.JSONField(default=list)  # the ids of those that were used
    extra_run = models.ForeignKey(Analysis, models.SET_NULL, null=True, related_name="+")  # for like with like
    repair = models.ForeignKey(WorkOrder, models.SET_NULL, null=True, related_name="+")  # between the two dates
    proposals = models.JSONField(default=dict)  # what Photo.carried becomes, while the photo is open to it
    sketch = models.JSONField(default=list)  # [[change, SVG path], ...], to draw over the thumbnail
    tallied_among = models.CharField(max_length=8, blank=True)  # a key of its survey's photos, when `counts` was set
    counts = models.JSONField(default=dict)  # by change, of the cracks that are counted in this photo
    growing = models.PositiveIntegerField(default=0)
    repaired = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-growing", "-repaired", "outcome", "photo_id"]
        indexes = [models.Index(fields=["network", "id", "growing", "outcome", "counts"], name="listed_comparisons")]

    def __str__(self) -> str:
        return f"comparison of photo {self.photo_id}"

    def get_absolute_url(self) -> str:
        return reverse("photo-growth", args=[self.photo_id])


class CrackChange(InNetwork):
    """One crack of a comparison. Geometry and growth are in the later photo's pixels."""

    network_path = "comparison__network"

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="changes")
    earlier = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    change = models.CharField(max_length=9, choices=Change)
    numbers = models.JSONField()  # of its lines in the later photo
    sources = models.JSONField()  # [photo id, number] of each in the earlier ones
    lines = models.JSONField()
    earlier_lines = models.JSONField()
    added = models.JSONField(default=list)
    added_px = models.FloatField(default=0)
    widened_px = models.FloatField(default=0)
    widened_error_px = models.FloatField(default=0)
    added_mm = models.FloatField(null=True)
    added_error_mm = models.FloatField(null=True)  # of the scale
    widened_mm = models.FloatField(null=True)
    widened_error_mm = models.FloatField(null=True)
    before = models.JSONField(null=True)  # its measurements at each date: see inspection.growth.sides.reading
    after = models.JSONField(null=True)
    was_rejected = models.BooleanField(default=False)  # at the earlier date
    overruled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    beyond = models.JSONField(default=list)  # points of it in the part that other photos count
    is_counted = models.BooleanField(default=True)  # or else an overlapping photo counts it

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_change_display()

    @property
    def is_growing(self) -> bool:
        return self.change in GROWING


class Overruling(models.Model):
    """An engineer's word that a crack of one run has not grown since one survey."""

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="overrulings")
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    since = models.ForeignKey(Survey, models.CASCADE, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"crack {self.number} of photo {self.photo_id}"
