"""One grader for every standard: a measured crack or net in, its level and the rule that fired out."""

from dataclasses import dataclass
from enum import StrEnum

from inspection.condition.standards import Level, Rule


class Doubt(StrEnum):
    """Why a person should look."""

    ASTRIDE = "astride"
    TOO_FINE = "too_fine"
    POOR_PHOTO = "poor_photo"
    UNSURE = "unsure"
    SPACING = "spacing"
    MAY_SPALL = "may_spall"


@dataclass(frozen=True)
class Severity:
    distress: str
    rule: Rule
    level: Level
    basis: str  # "width", "pieces" or "spacing"
    value: float  # of the basis
    uncertainty_mm: float  # of the width
    doubts: tuple[Doubt, ...]


def grade(
    distress: str,
    rule: Rule,
    *,
    width_mm: float,
    uncertainty_mm: float = 0,
    width_doubts: tuple[Doubt, ...] = (),
    unsure: bool = False,
    pieces: int = 0,
    spacing_mm: float | None = None,
) -> Severity:
    """`width_doubts` are reasons to distrust the width: they are dropped where the width does not decide."""
    basis, value = rule.by, pieces if rule.by == "pieces" else width_mm
    level = rule.level_for(value)
    for closer in rule.levels:
        if spacing_mm is not None and spacing_mm <= (closer.spacing_to_mm or 0) and closer.rank > level.rank:
            basis, value, level = "spacing", spacing_mm, closer

    doubts = [Doubt.UNSURE] if unsure else []
    if basis == "spacing":
        doubts.append(Doubt.SPACING)
    if basis == "width":
        doubts += width_doubts
        if rule.level_for(width_mm - uncertainty_mm) != rule.level_for(width_mm + uncertainty_mm):
            doubts.append(Doubt.ASTRIDE)
    if rule.refer_over_mm is not None and width_mm > rule.refer_over_mm:
        doubts.append(Doubt.MAY_SPALL)
    return Severity(distress, rule, level, basis, value, uncertainty_mm, tuple(doubts))
