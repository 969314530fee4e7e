"""What to repair first: safety, then what is about to pass its critical level, then benefit for cost.

"Worst first" is deliberately not the order: sealing a pavement just above critical saves a rebuild.
"""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from enum import IntEnum, StrEnum

from msgspec import Struct
from msgspec.structs import replace

from inspection.condition.treatments import Subject, Treatment, Work, suitable

HORIZON = timedelta(days=2 * 365)


class Tier(IntEnum):
    SAFETY = 1
    PRESERVE = 2
    REPAIR = 3


class Hazard(StrEnum):
    """Why a section is a matter of safety."""

    URGENT = "urgent"
    JUDGED = "judged"
    STRANDS = "strands"
    LOOSE = "loose"


class Priority(Struct, frozen=True):
    """A section's outlook on one day, with all that it was worked out from."""

    subject: Subject
    day: date
    critical_index: float | None
    hazard: Hazard | None
    tier: Tier | None  # None while no work is due
    work: Work | None  # None also where work is due and the table has none that suits
    is_repaired: bool = False  # since it was measured
    is_reviewed: bool = False
    next_work: Work | None = None  # the ordinary one that would follow a safety work
    measured_by: int | None = None  # an earlier condition, where the latest shows little but an urgent defect

    @property
    def awaits_safety_work(self) -> bool:
        return bool(self.hazard) and not self.is_reviewed

    @property
    def index(self) -> int:
        return round(self.subject.index_on(self.day))

    @property
    def index_at_horizon(self) -> int:
        return round(self.subject.index_on(self.day + HORIZON))


def hazard_of(*, kind: str, material: str, worst_rank: int, may_spall: bool, urgent: bool) -> Hazard | None:
    if urgent:
        return Hazard.URGENT
    if worst_rank == 4:
        return Hazard.JUDGED
    if kind == "runway" and (worst_rank == 3 or may_spall):
        return Hazard.LOOSE
    return Hazard.STRANDS if material == "prestressed" and worst_rank == 3 else None


def traffic_weight(vehicles_a_day: int | None, *, per_tenfold: float) -> float:
    return round(1 + per_tenfold * math.log10(max(vehicles_a_day or 0, 1000) / 1000), 2)


def assess(
    subject: Subject,
    table: Sequence[Treatment],
    *,
    day: date,
    critical_index: float | None,
    hazard: Hazard | None,
    is_repaired: bool = False,
    is_reviewed: bool = False,
) -> Priority:
    """A section that has been repaired since its survey needs nothing more until the next, unless it is unsafe.

    A hazard that has only been reviewed is still one, and then takes an ordinary treatment other than sealing.
    """
    outlook = Priority(subject, day, critical_index, hazard, None, None, is_repaired, is_reviewed)
    if is_repaired and not hazard:
        return outlook
    ordinary = next(iter(suitable(table, subject, outlook.index, may_seal=not hazard)), None)
    work, next_work = ordinary, None
    if outlook.awaits_safety_work:
        work = next(iter(suitable(table, subject, outlook.index, for_safety=True)), None)
        next_work = None if is_repaired else ordinary
    tier: Tier | None = None
    if hazard:
        tier = Tier.SAFETY
    elif critical_index is not None and outlook.index_at_horizon <= critical_index < outlook.index:
        tier = Tier.PRESERVE
    elif work or outlook.index <= (critical_index or 50):
        tier = Tier.REPAIR
    return replace(outlook, tier=tier, work=work, next_work=next_work)
