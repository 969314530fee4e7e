"""The network that a command's `--network` names, whatever its case."""

from django.core.management import CommandError
from django.db import DatabaseError

from inspection.models import Network


def find(name: str) -> Network | None:
    try:
        found: list[Network] = list(Network.objects.filter(name__iexact=name.strip()))
    except DatabaseError:
        raise CommandError("This data folder holds no networks. Is CRACKLINE_DATA_DIR set?") from None
    if len(found) > 1:
        raise CommandError(f"{len(found)} networks are named “{name}”. Rename one.")
    return found[0] if found else None


def named(name: str) -> Network:
    if network := find(name):
        return network
    names = ", ".join(Network.objects.values_list("name", flat=True)) or "none"
    raise CommandError(f"There is no network “{name}”. The networks are: {names}.")
