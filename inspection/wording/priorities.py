"""What to do about a section, and why."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection import units
from inspection.condition import priorities
from inspection.condition.indices import Line, Rating
from inspection.condition.priorities import Priority, Tier
from inspection.models import Band, Condition, Kind
from inspection.wording.conditions import quantity, to_check

TIERS = {
    Tier.SAFETY: gettext_lazy("Safety"),
    Tier.PRESERVE: gettext_lazy("Nearly critical"),
    Tier.REPAIR: gettext_lazy("Repair"),
    Tier.ROUTINE: gettext_lazy("Routine"),
}


@dataclass(frozen=True)
class Advice:
    priority: Priority
    tier: str
    action: str
    reason: str


def advice(condition: Condition) -> Advice | None:
    facts = condition.facts
    priority, rating = priorities.assess(facts), condition.rating
    if priority and condition.urgent:
        return Advice(
            priority, str(TIERS[priority.tier]), _("Make it safe"), _("An engineer has logged an urgent defect.")
        )
    if priority is None or rating is None:
        return None
    sentences = [_why(condition, facts, priority.tier)]
    if condition.index is None:
        sentences.append(_worst_cracks(condition, rating))
    else:
        sentences.append(
            _main_distress(condition, max(rating.lines, key=lambda line: line.cost or line.level.rank, default=None))
        )
        if condition.worst_rank > max((line.level.rank for line in rating.lines), default=0):
            sentences.append(_unbooked(condition))
    if condition.to_check:
        sentences.append(to_check(condition.to_check))
    return Advice(priority, str(TIERS[priority.tier]), _action(facts, priority.tier), " ".join(filter(None, sentences)))


def _worst_cracks(condition: Condition, rating: Rating) -> str:
    worst = [line for line in rating.lines if line.level.rank == condition.worst_rank]
    if not worst:
        return _unbooked(condition)
    figures = {
        "length": units.span(1000 * sum(line.booking["length_m"] for line in worst)),
        "level": _(worst[0].level.name),
        "width": units.width().show(condition.widest_mm, digits=2),
    }
    if worst[0].rule.level_for(condition.widest_mm).rank < condition.worst_rank:
        return _("%(length)s of cracking is %(level)s by its spacing or as judged; the widest is %(width)s.") % figures
    return _("%(length)s of %(level)s cracking seen; the widest is %(width)s.") % figures


def _unbooked(condition: Condition) -> str:
    level = _(condition.scheme.level_names[condition.worst_rank]) if condition.scheme else ""
    return _("A crack gauged or judged as %(level)s is in no quantity, as its photo has no scale.") % {"level": level}


def _main_distress(condition: Condition, line: Line | None) -> str:
    if line is None:
        return ""
    return _("%(distress)s, %(level)s: %(quantity)s in the %(seen)s seen.") % {
        "distress": _(line.rule.name),
        "level": _(line.level.name),
        "quantity": quantity(line),
        "seen": units.area().show(condition.seen_m2),
    }


def _why(condition: Condition, facts: priorities.Facts, tier: Tier) -> str:
    if tier == Tier.SAFETY:
        if facts.worst_rank == 4:
            return _("An engineer has judged that it warrants a structural review.")
        if facts.kind == Kind.RUNWAY:
            return _("Such cracks on a runway may shed loose pieces.")
        return _("Such cracks in prestressed concrete may expose the strands.")
    if facts.index is None or facts.critical_index is None:
        return ""
    figures: dict[str, object] = {"index": round(facts.index), "critical": facts.critical_index}
    years = priorities.years_to_critical(facts)
    if years is None:
        return _("PCI %(index)s has passed its critical %(critical)s.") % figures
    if tier != Tier.PRESERVE:
        return _("PCI %(index)s is above its critical %(critical)s.") % figures
    figures["month"] = formats.date_format(condition.survey.date + timedelta(years * 365.25), "M Y")
    figures["loss"] = f"{facts.loss_per_year or priorities.ASSUMED_LOSS_PER_YEAR:.1f}"
    if facts.loss_per_year:
        return (
            _("PCI %(index)s is falling %(loss)s a year, and would pass its critical %(critical)s around %(month)s.")
            % figures
        )
    return (
        _("PCI %(index)s would pass its critical %(critical)s around %(month)s, at an assumed %(loss)s a year.")
        % figures
    )


def _action(facts: priorities.Facts, tier: Tier) -> str:
    if tier == Tier.SAFETY:
        return _("Check for loose pieces, then patch") if facts.kind == Kind.RUNWAY else _("Structural review")
    if tier == Tier.ROUTINE:
        return _("Monitor")
    if facts.band != Band.POOR and (facts.worst_rank < 3 or tier == Tier.PRESERVE):
        return _("Seal the cracks")
    if facts.kind == Kind.BRIDGE:
        return _("Find the cause, then inject")
    return _("Patch or resurface") if facts.material == "asphalt" else _("Repair or replace slabs")
