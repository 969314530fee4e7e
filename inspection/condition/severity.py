"""One grader for every standard: a measured crack or net in, its level and the rule that fired out."""

from enum import StrEnum

from msgspec import Struct

from inspection.condition.standards import Level, Rule, Scheme

SPALLING = {"spalled": ("spalled",), "loose": ("spalled", "loose")}


class Doubt(StrEnum):
    """Why a person should look."""

    ASTRIDE = "astride"
    TOO_FINE = "too_fine"
    POOR_PHOTO = "poor_photo"
    UNSURE = "unsure"
    SPACING = "spacing"
    MAY_SPALL = "may_spall"


class Judgement(Struct, frozen=True):
    """What an engineer has said of a crack or a net. It overrules every measurement."""

    rank: int | None = None
    distress: str = ""
    state: str = ""  # sealed, spalled or loose


NO_JUDGEMENT = Judgement()


class Width(Struct, frozen=True):
    mm: float
    uncertainty_mm: float = 0
    doubts: tuple[Doubt, ...] = ()  # reasons to distrust it, which matter only where the width decides


class Severity(Struct, frozen=True):
    distress: str
    rule: Rule
    level: Level
    basis: str  # measured: width, pieces, spacing. An engineer's: judged, sealed, spalling, rebooked, gauged
    value: float = 0  # of a measured basis
    uncertainty_mm: float = 0  # of the width
    doubts: tuple[Doubt, ...] = ()
    net: int | None = None  # whose area is booked for it


def grade(
    distress: str,
    scheme: Scheme,
    width: Width | None,
    said: Judgement = NO_JUDGEMENT,
    *,
    unsure: bool = False,
    pieces: int | None = None,  # of a net
    spacing_mm: float | None = None,
) -> Severity | None:
    """None with no width, unless the engineer's word is enough."""
    rule = scheme.rules[distress]
    if said.rank:
        return Severity(distress, rule, rule.level_of_rank(said.rank), "judged")
    if said.state == "sealed":
        return Severity(distress, rule, rule.levels[0], "sealed")
    if rule.by == "judgement" or (rule.by == "pieces" and pieces is None):
        as_linear = grade("linear", scheme, width, said)
        measured = Severity(distress, rule, rule.level_of_rank(as_linear.level.rank), "rebooked") if as_linear else None
    else:
        measured = _measure(distress, scheme, width, unsure, pieces or 0, spacing_mm) if width else None
    spalled = [level for level in rule.levels if level.spalling in SPALLING.get(said.state, ())]
    if spalled and (not measured or spalled[-1].rank >= measured.level.rank):
        return Severity(distress, rule, spalled[-1], "spalling")
    return measured


def _measure(
    distress: str, scheme: Scheme, width: Width, unsure: bool, pieces: int, spacing_mm: float | None
) -> Severity:
    rule = scheme.rules[distress]
    basis: str = rule.by
    value = pieces if rule.by == "pieces" else width.mm
    level = rule.level_for(value)
    for closer in rule.measured_levels:
        if spacing_mm is not None and spacing_mm <= (closer.spacing_to_mm or 0) and closer.rank > level.rank:
            basis, value, level = "spacing", spacing_mm, closer

    doubts = [Doubt.UNSURE] if unsure else []
    if basis == "spacing":
        doubts.append(Doubt.SPACING)
    if basis == "width":
        doubts += width.doubts
        if rule.level_for(width.mm - width.uncertainty_mm) != rule.level_for(width.mm + width.uncertainty_mm):
            doubts.append(Doubt.ASTRIDE)
    if rule.refer_over_mm is not None and width.mm > rule.refer_over_mm:
        doubts.append(Doubt.MAY_SPALL)
    return Severity(distress, rule, level, basis, value, width.uncertainty_mm, tuple(doubts))
