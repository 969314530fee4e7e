"""Entries for the few models that people write to and that are no `Recorded`."""

from typing import Any

from axes.signals import user_locked_out
from django.db.models import Model
from django.db.models.signals import post_save, pre_delete
from knox.models import AuthToken

from inspection.models import User
from inspection.models.growth import Overruling
from inspection.models.trail import Entry
from inspection.trail import recording


def connect() -> None:
    for model in (AuthToken, Overruling):
        post_save.connect(_saved, model)
        pre_delete.connect(_deleted, model)
    user_locked_out.connect(_locked)


def _saved(sender: type[Model], instance: Model, created: bool, **details: Any) -> None:
    if created:
        recording.added(sender, [instance])


def _deleted(sender: type[Model], instance: Model, origin: Any, **details: Any) -> None:
    if recording.is_on(sender) and getattr(origin, "model", type(origin)) is sender:
        recording.deleted(sender, [instance.pk])


def _locked(request: Any, username: str, **details: Any) -> None:
    """Only the failure that locks is counted. An unknown name may be a password typed in the wrong box."""
    if getattr(request, "axes_failures_since_start", None) and (user := User.objects.filter(username=username).first()):
        recording.note(Entry.Action.LOCKED, user)
