"""What a plan is worked out from, read from a network's records."""

import hashlib
import math
from datetime import date
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from inspection.condition import standards
from inspection.condition.budget_records import STAND_IN, Line, Place, Site, Status
from inspection.condition.priorities import Priority
from inspection.grading.assumptions import Tables, tables_of
from inspection.models import Band, Condition, Gap, Kind, Network, WorkOrder
from inspection.models.plans import Plan


def kinds_of(network: Network) -> list[str]:
    present = set(network.assets.values_list("kind", flat=True).order_by().distinct())
    return [kind for kind in Kind.values if kind in present]


def _current(network: Network) -> QuerySet[Condition]:
    return network.conditions.filter(is_current=True).order_by("pk")


def sites_of(network: Network, tables: Tables) -> list[Site]:
    repairs = WorkOrder.objects.filter(
        section=OuterRef("section"), is_for_safety=False, done_on__gte=OuterRef("survey__date")
    )
    rows = _current(network).values_list(
        *("survey__asset", "survey__asset__name", "section", "section__name"),
        *("standard", "material", "index", "band", "worst_rank"),
        Exists(repairs),
        Cast("outlook", TextField()),
    )
    decoder, curves = msgspec.json.Decoder(Priority), {kind: each.curve for kind, each in tables.by_kind.items()}
    sites = []
    for asset, asset_name, section, name, standard, material, index, band, worst_rank, is_repaired, outlook in rows:
        priority, scheme = decoder.decode(outlook), standards.scheme(standard, material)
        scale = scheme.index if scheme and index is not None else STAND_IN
        could_tell = worst_rank or band != Band.UNKNOWN
        place = Place(priority.subject.kind, asset, asset_name, section, name or "")
        sites.append(Site(place, priority, scale if could_tell else "", curves[place.kind], is_repaired))
    return sites


def orders_of(network: Network, today: date) -> list[Line]:
    """Open orders, and those finished this year: their money cannot be spent a second time."""
    orders = network.work_orders.filter(Q(done_on=None) | Q(done_on__year=today.year)).order_by("pk")
    rows: Any = orders.values_list(
        *("section__asset__kind", "section__asset_id", "section__asset__name", "section_id", "section__name"),
        *("id", "treatment", "basis", "quantity", "estimate", "cost", "is_for_safety", "gain", "due_on", "done_on"),
        named=True,
    )
    return [
        Line(
            Place(*row[:5]),
            Status.FINISHED if row.done_on else Status.ORDERED,
            year=max(row.done_on or row.due_on or today, today).year,
            treatment=row.treatment,
            basis=row.basis,
            quantity=row.quantity,
            cost=math.ceil(row.cost if row.done_on and row.cost is not None else row.estimate),
            is_for_safety=row.is_for_safety,
            gain=row.gain,
            order=row.id,
        )
        for row in rows
    ]


def left_out_of(network: Network) -> list[Line]:
    """Assets that are not graded, or only in part."""
    rows = network.assets.exclude(gap="").values_list("kind", "pk", "name", "gap")
    pressing = {gap: place for place, gap in enumerate(Gap.values)}
    lines = [Line(Place(kind, pk, name), Status.LEFT_OUT, cause=gap) for kind, pk, name, gap in rows]
    return sorted(lines, key=lambda line: pressing[line.cause])


def fingerprint(network: Network) -> str:
    """Moves with whatever could change a plan, but not with the day on which the network was last ranked."""
    tables, today = tables_of(network.pk), timezone.localdate()
    inputs = (
        list(_current(network).values_list("section", "band", KT("outlook__subject"), KT("outlook__hazard"))),
        list(network.assets.exclude(gap="").order_by("pk").values_list("pk", "gap")),
        orders_of(network, today),
        tables.treatments,
        [each.curve for each in tables.by_kind.values()],
        network.currency,
    )
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


def outdated(network: Network, plans: list[Plan]) -> set[int]:
    """The keys of those that would now be worked out from something else."""
    doubtful = [plan for plan in plans if plan.network_revision != network.revision]
    now = fingerprint(network) if doubtful else ""
    year = timezone.localdate().year
    return {plan.pk for plan in plans if plan.years[0] != year or (plan in doubtful and plan.fingerprint != now)}
