"""What to repair first: safety, then what is about to pass its critical level, then the greatest need.

"Worst first" is deliberately not the order: sealing a pavement just above critical saves a rebuild.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

HORIZON_YEARS = 2
ASSUMED_LOSS_PER_YEAR = 3
NEED_BY_RANK = (0, 5, 25, 60, 100)
IMPORTANCE_WEIGHTS = {1: 0.7, 2: 1.0, 3: 1.5}


class Tier(IntEnum):
    SAFETY = 1
    PRESERVE = 2
    REPAIR = 3
    ROUTINE = 4


@dataclass(frozen=True)
class Facts:
    kind: str
    material: str
    band: str
    worst_rank: int
    index: float | None
    critical_index: float | None
    loss_per_year: float | None
    may_spall: bool
    importance: int
    traffic: int | None
    urgent: bool = False  # an engineer has logged an urgent defect


@dataclass(frozen=True)
class Priority:
    tier: Tier
    need: int
    importance_weight: float
    traffic_weight: float

    @property
    def score(self) -> float:
        return self.need * self.importance_weight * self.traffic_weight


def assess(facts: Facts) -> Priority | None:
    """None where no crack was graded, so that there is nothing to repair."""
    if not facts.worst_rank and not facts.urgent:
        return None
    on_index = facts.index is not None and facts.critical_index is not None
    need = round(100 - (facts.index or 0)) if on_index else NEED_BY_RANK[facts.worst_rank]
    need = 100 if facts.urgent else need
    traffic_weight = round(1 + 0.25 * math.log10(max(facts.traffic or 0, 1000) / 1000), 2)
    return Priority(_tier(facts), need, IMPORTANCE_WEIGHTS[facts.importance], traffic_weight)


def years_to_critical(facts: Facts) -> float | None:
    """From the survey's date. None with no critical level, or once it has been passed."""
    if facts.index is None or facts.critical_index is None or round(facts.index) <= facts.critical_index:
        return None
    return (facts.index - facts.critical_index) / (facts.loss_per_year or ASSUMED_LOSS_PER_YEAR)


def _tier(facts: Facts) -> Tier:
    severe = facts.worst_rank == 3
    if facts.urgent or facts.worst_rank == 4:
        return Tier.SAFETY
    if (facts.kind == "runway" and (severe or facts.may_spall)) or (facts.material == "prestressed" and severe):
        return Tier.SAFETY
    years = years_to_critical(facts)
    if years is not None and years <= HORIZON_YEARS:
        return Tier.PRESERVE
    return Tier.REPAIR if severe or facts.band in ("fair", "poor") else Tier.ROUTINE
