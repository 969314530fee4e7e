"""Who changed what, and what was deleted and can still be brought back."""

from collections.abc import Iterator

from django.db import models
from django.utils import timezone

from inspection.models.networks import InNetwork, Network, User

KEPT_DAYS = 30


class Deletion(InNetwork):
    """An asset or a survey that can be brought back. Its files stay in the storage until it expires."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="deletions")
    name = models.CharField(max_length=400)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class KeptPart(models.Model):
    """The rows that one step of a deletion took away."""

    deletion = models.ForeignKey(Deletion, models.CASCADE, related_name="parts")
    folders = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"part {self.pk} of deletion {self.deletion_id}"


def kept_folders() -> Iterator[str]:
    """The folders in the storage that deleted records still own."""
    for folders in KeptPart.objects.values_list("folders", flat=True).iterator():
        yield from folders
