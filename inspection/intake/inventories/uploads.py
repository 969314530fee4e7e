"""An uploaded inventory waits, with its preview, until it is imported or discarded."""

import math
from datetime import timedelta

import msgspec
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.intake.inventories import merging, reading, sources
from inspection.intake.inventories.records import Line, Options, Outcome
from inspection.models import Network
from inspection.models.inventories import Inventory

KEPT_FOR = timedelta(days=7)


def receive(file: File, network: Network, options: Options) -> Inventory:
    sources.check_bytes(file.size)
    inventory, content = Inventory(network=network, name=(file.name or "")[-255:]), file.read()
    _preview(inventory, content, options)
    inventory.save()
    default_storage.save(inventory.path, ContentFile(content))
    _clear_out()
    return inventory


def remap(inventory: Inventory, options: Options) -> None:
    _preview(inventory, _content(inventory), options)
    _waiting(inventory).update(options=inventory.options, summary=inventory.summary, lines=inventory.lines)


def carry_out(inventory: Inventory, *, seconds: float = math.inf) -> None:
    """Goes on from the rows that are done. The rest meet the network afresh: the receipt tells what happened."""
    if problem := inventory.summary["problem"]:
        raise ValidationError(problem, code="conflict")
    options, start = Options(**inventory.options), inventory.summary["rows_done"]
    summary, entries = reading.read(_content(inventory), options)
    summary.ratings = inventory.summary["ratings"] if start else 0
    done = merging.merge(inventory.network, entries[start:], options, summary, save=True, seconds=seconds)
    summary.rows_done = start + len(done)
    lines = [Line(*each) for each in inventory.lines]
    lines[start : summary.rows_done] = done
    merging.count(summary, lines)
    finished_at = timezone.now() if summary.rows_done == summary.rows else None
    _waiting(inventory).update(imported_at=finished_at, summary=msgspec.to_builtins(summary), lines=lines)
    if finished_at:
        default_storage.delete(inventory.path)


def discard(inventory: Inventory) -> None:
    """Assets that it has brought stay."""
    inventory.delete()
    default_storage.delete(inventory.path)


def lines_of(inventory: Inventory, show: str = "") -> list[Line]:
    """Those that need a look come first."""
    lines = [Line(*each) for each in inventory.lines]
    if show:
        return [line for line in lines if line.is_in(show)]
    return sorted(lines, key=lambda line: (line.outcome != Outcome.REJECTED, not line.is_doubtful))


def _preview(inventory: Inventory, content: bytes, options: Options) -> None:
    summary, entries = reading.read(content, options)
    inventory.lines = merging.merge(inventory.network, entries, options, summary, save=False)
    inventory.options, inventory.summary = msgspec.to_builtins(options), msgspec.to_builtins(summary)


def _waiting(inventory: Inventory) -> QuerySet[Inventory]:
    waiting: QuerySet[Inventory] = Inventory.objects.filter(pk=inventory.pk, imported_at=None)
    return waiting


def _content(inventory: Inventory) -> bytes:
    if inventory.imported_at:
        raise ValidationError(_("This file has been imported already."), code="conflict")
    try:
        with default_storage.open(inventory.path) as file:
            return bytes(file.read())
    except FileNotFoundError:
        raise ValidationError(_("The file is no longer here. Upload it again."), code="conflict") from None


def _clear_out() -> None:
    """Previews that were abandoned, and the files of deleted networks."""
    waiting = Inventory.objects.filter(imported_at=None)
    waiting.filter(uploaded_at__lt=timezone.now() - KEPT_FOR).delete()
    stored = set(default_storage.listdir(Inventory.FOLDER)[1])
    for name in stored - set(map(str, waiting.values_list("key", flat=True))):
        default_storage.delete(f"{Inventory.FOLDER}/{name}")
