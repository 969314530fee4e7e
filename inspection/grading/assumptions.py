"""A network's treatments and decay curves. It starts with the defaults beside the standards."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from inspection import condition
from inspection.condition import treatments
from inspection.models import Assumptions, Treatment

DEFAULTS = Path(condition.__file__).with_name("assumptions.toml")


@dataclass(frozen=True)
class Tables:
    treatments: list[treatments.Treatment]
    by_kind: dict[str, Assumptions]


def tables_of(network_id: int) -> Tables:
    by_kind = {each.kind: each for each in Assumptions.objects.filter(network=network_id)}
    if not by_kind:
        _start(network_id)
        return tables_of(network_id)
    return Tables([each.row for each in Treatment.objects.filter(network=network_id)], by_kind)


@transaction.atomic
def _start(network_id: int) -> None:
    for kind, defaults in tomllib.loads(DEFAULTS.read_text(encoding="utf-8")).items():
        rows = defaults.pop("treatments")
        if Assumptions.objects.get_or_create(network_id=network_id, kind=kind, defaults=defaults)[1]:
            Treatment.objects.bulk_create(Treatment(network_id=network_id, kind=kind, **row) for row in rows)
