from django.db import models

from inspection.models.jobs import Job
from inspection.models.sections import Section


class DemoSite(Job):
    """A job: render one made-up spot as it looked at each survey, and hand the photos in."""

    handler = "inspection.demo.photos.run"
    network_path = "section__asset__network"

    section = models.ForeignKey(Section, models.CASCADE, related_name="+")
    recipe = models.JSONField()

    def __str__(self) -> str:
        return f"demo site {self.pk}"
