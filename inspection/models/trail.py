"""Who changed what, and what was deleted and can still be brought back."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.models.networks import InNetwork, Network

KEPT_FOR = timedelta(days=30)


class Entry(InNetwork):
    """One write to records of one kind. Those about accounts and deleted networks have no network."""

    class Action(models.TextChoices):
        ADDED = "added", _("Added")
        CHANGED = "changed", _("Changed")
        DELETED = "deleted", _("Deleted")
        RESTORED = "restored", _("Brought back")
        LINKED = "linked", _("Password link made")
        LOCKED = "locked", _("Locked")
        UNLOCKED = "unlocked", _("Unlocked")

    class Via(models.TextChoices):
        PAGE = "page", _("Page")
        API = "api", _("API token")
        COMMAND = "command", _("Command")

    network = models.ForeignKey(Network, models.SET_NULL, null=True, related_name="entries", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    who = models.CharField(max_length=150, blank=True, help_text="A username or a command. Empty if not signed in.")
    via = models.CharField(max_length=7, choices=Via)
    action = models.CharField(max_length=8, choices=Action)
    kind = models.CharField(max_length=40, help_text="Of the records, such as asset or workorder.")
    names = models.TextField()  # of the records, to search in
    records = models.JSONField(encoder=DjangoJSONEncoder)  # id, name, and changes: {field: [from, to]}

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["network", "-id"], name="trail_by_network")]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"{self.who} {self.action} {self.kind}"


class Deletion(InNetwork):
    """An asset or a survey that can be brought back. Its files stay in the storage until it is purged."""

    class Kind(models.TextChoices):
        ASSET = "asset", _("Asset")
        SURVEY = "survey", _("Survey")

    class State(models.TextChoices):
        DELETING = "deleting", _("Partly deleted")
        KEPT = "kept", _("Deleted")
        RESTORING = "restoring", _("Partly brought back")
        PURGING = "purging", _("Expired")

    network = models.ForeignKey(Network, models.CASCADE, related_name="deletions")
    kind = models.CharField(max_length=6, choices=Kind)
    record_id = models.PositiveBigIntegerField(help_text="The id that it had, and has again once it is back.")
    name = models.CharField(max_length=400)
    photo_count = models.PositiveIntegerField(default=0)
    who = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=9, choices=State, default=State.DELETING)
    moved_at = models.DateTimeField(default=timezone.now)  # by its last step

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("deletion", args=[self.pk])

    @property
    def expires_at(self) -> datetime:
        return self.at + KEPT_FOR


class KeptPart(models.Model):
    """The rows that one step of a deletion took away: see inspection.undo.rows."""

    deletion = models.ForeignKey(Deletion, models.CASCADE, related_name="parts")
    packed = models.BinaryField()
    folders = models.JSONField(default=list)
    highest_ids = models.JSONField(default=dict)  # by model, of the rows and of those that they refer to

    def __str__(self) -> str:
        return f"part {self.pk} of deletion {self.deletion_id}"


def kept_folders() -> Iterator[str]:
    """The folders in the storage that deleted records still own."""
    for folders in KeptPart.objects.values_list("folders", flat=True):
        yield from folders
