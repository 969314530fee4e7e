"""What a plan is worked out from, read from a network's records."""

import hashlib
import math
from datetime import date
from typing import Any

import msgspec
from django.db.models import Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from inspection.condition import standards
from inspection.condition.budget_records import STAND_IN, YEARS, Line, Place, Site, Status
from inspection.condition.priorities import Priority
from inspection.grading.assumptions import Tables, tables_of
from inspection.models import Condition, Gap, Kind, Network
from inspection.models.conditions import AMONG_EQUALS, could_tell
from inspection.models.plans import Plan


def kinds_of(network: Network) -> list[str]:
    present = set(network.assets.values_list("kind", flat=True).order_by().distinct())
    return [kind for kind in Kind.values if kind in present]


def _current(network: Network) -> QuerySet[Condition]:
    return network.conditions.filter(is_current=True).order_by(*AMONG_EQUALS)


def sites_of(network: Network, tables: Tables) -> list[Site]:
    figures = ("standard", "material", "index", "worst_rank", "band", "seen_m2")
    rows = _current(network).values_list(
        "survey__asset", "survey__asset__name", "section", "section__name", Cast("outlook", TextField()), *figures
    )
    decoder, curves = msgspec.json.Decoder(Priority), {kind: each.curve for kind, each in tables.by_kind.items()}
    sites = []
    for asset, asset_name, section, name, outlook, *found in rows:
        priority = decoder.decode(outlook)
        earlier = (
            priority.measured_by and Condition.objects.filter(pk=priority.measured_by).values_list(*figures).first()
        )
        standard, material, index, *seen = earlier or found
        scheme = standards.scheme(standard, material)
        scale = scheme.index if scheme and index is not None else STAND_IN
        place = Place(priority.subject.kind, asset, asset_name, section, name or "")
        sites.append(Site(place, priority, scale if could_tell(*seen) else "", curves[place.kind]))
    return sites


def orders_of(network: Network, today: date) -> list[Line]:
    """Open orders, and those finished this year: their money cannot be spent a second time.

    One that is due after the plan's last year is paid from that year.
    """
    orders = network.work_orders.filter(Q(done_on=None) | Q(done_on__year=today.year)).order_by("pk")
    rows: Any = orders.values_list(
        *("section__asset__kind", "section__asset_id", "section__asset__name", "section_id", "section__name"),
        *("id", "treatment", "basis", "quantity", "estimate", "cost", "is_for_safety", "gain", "due_on", "done_on"),
        "seals",
        named=True,
    )
    return [
        Line(
            Place(*row[:5]),
            Status.FINISHED if row.done_on else Status.ORDERED,
            year=min(max(row.done_on or row.due_on or today, today).year, today.year + YEARS - 1),
            treatment=row.treatment,
            basis=row.basis,
            quantity=row.quantity,
            cost=math.ceil(row.cost if row.done_on and row.cost is not None else row.estimate),
            is_for_safety=row.is_for_safety,
            gain=row.gain,
            order=row.id,
            seals=row.seals,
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
        list(_current(network).values_list("band").annotate(Sum("plan_key")).order_by("band")),
        list(network.assets.exclude(gap="").order_by("pk").values_list("pk", "gap")),
        orders_of(network, today),
        tables.treatments,
        [each.curve for each in tables.by_kind.values()],
        network.currency,
    )
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()


def outdated(network: Network, plans: list[Plan]) -> set[int]:
    """The keys of those that would now be worked out from something else."""
    doubtful = [
        plan for plan in plans if (plan.network_revision, plan.currency) != (network.revision, network.currency)
    ]
    now = fingerprint(network) if doubtful else ""
    year = timezone.localdate().year
    return {plan.pk for plan in plans if plan.years[0] != year or (plan in doubtful and plan.fingerprint != now)}
