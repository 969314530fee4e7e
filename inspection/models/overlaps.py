from django.db import models

from inspection.models.jobs import Job
from inspection.models.photos import Photo
from inspection.models.surveys import Survey


class Matching(Job):
    """A job: find where a survey's photos overlap, and give each spot to one of them."""

    handler = "inspection.jobs.matching.run"
    network_path = "survey__asset__network"

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="matchings")

    def __str__(self) -> str:
        return f"matching of survey {self.survey_id}"


class Overlap(models.Model):
    """Two photos that show the same spot."""

    first = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    second = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    matrix = models.JSONField()  # the first's pixels to the second's

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_overlap_per_pair")]

    def __str__(self) -> str:
        return f"photos {self.first_id} and {self.second_id}"
