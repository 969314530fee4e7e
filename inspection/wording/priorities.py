"""What to do about a section, and why."""

from collections.abc import Iterable

from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from inspection import units
from inspection.condition.decay import Trend
from inspection.condition.indices import Line, Rating
from inspection.condition.priorities import Hazard, Priority, Tier
from inspection.condition.treatments import Subject, Work
from inspection.models import Condition, Kind, WorkOrder
from inspection.models.treatments import Basis
from inspection.wording import money
from inspection.wording.conditions import quantity, to_check, widest

TIERS = {
    Tier.SAFETY: gettext_lazy("Safety"),
    Tier.PRESERVE: gettext_lazy("Nearly critical"),
    Tier.REPAIR: gettext_lazy("Repair"),
}
HAZARDS = {
    Hazard.URGENT: gettext_lazy("An engineer has logged an urgent defect."),
    Hazard.JUDGED: gettext_lazy("An engineer has judged that it warrants a structural review."),
    Hazard.LOOSE: gettext_lazy("Such cracks on a runway may shed loose pieces."),
    Hazard.STRANDS: gettext_lazy("Such cracks in prestressed concrete may expose the strands."),
}


def urgency(tier: int) -> str:
    return str(TIERS[Tier(tier)])


def action(condition: Condition) -> str:
    if condition.section_id is None:
        return _("Give its photos a section")
    work = condition.priority and condition.priority.work
    return work.treatment.name if work else _("No treatment in the table suits it")


def reason(condition: Condition) -> str:
    priority, measured = condition.priority, condition.measured
    if priority is None:
        return ""
    sentences = [str(HAZARDS[priority.hazard])] if priority.hazard else []
    if priority.hazard and priority.is_reviewed:
        sentences.append(_("It has been reviewed, and awaits a repair other than sealing."))
    if priority.hazard == Hazard.LOOSE and condition.widest_mm:
        sentences.append(_("The widest is %(width)s.") % {"width": widest(condition)})
    sentences.append(_outlook(measured, priority))
    if measured.worst_rank and priority.hazard != Hazard.URGENT and (rating := measured.rating):
        sentences += _cracking(measured, rating)
    sentences.append(worsening(condition))
    if condition.to_check:
        sentences.append(to_check(condition.to_check))
    return " ".join(filter(None, sentences))


def needs_order(condition: Condition, open_orders: Iterable[WorkOrder]) -> bool:
    """An order for ordinary work does not stand in for a safety work, nor the other way round."""
    for_safety = bool(condition.priority and condition.priority.awaits_safety_work)
    return all(each.is_for_safety != for_safety for each in open_orders)


def cost_sum(work: Work, currency: str) -> str:
    row = work.treatment
    parts = [money.unit_cost(row.unit_cost, row.basis, currency)]
    if row.basis != Basis.EACH:
        parts[0] = f"{money.quantity_of(work.quantity, row.basis)} × {parts[0]}"
    elif not row.fixed_cost:
        return _("Lump sum")
    return " + ".join(parts + [money.money(row.fixed_cost, currency)] * bool(row.fixed_cost))


def score(work: Work) -> str:
    """In the reader's unit of area, which leaves the order as it is."""
    return units.Unit("", units.area().size).number(work.score)


def score_sum(work: Work, subject: Subject) -> str:
    return _("%(gain)d points × %(life)d years × %(area)s × %(importance)g × %(traffic)g ÷ %(cost)s") % {
        "gain": work.gain,
        "life": work.treatment.life_years,
        "area": money.quantity_of(subject.quantities["section"], Basis.SECTION),
        "importance": subject.importance_weight,
        "traffic": subject.traffic_weight,
        "cost": f"{work.cost:,}",
    }


def quantity_basis(work: Work, condition: Condition) -> str:
    if work.treatment.basis not in (Basis.CRACKS, Basis.CRACKED) or condition.priority is None:
        return ""
    seen_m2 = condition.measured.seen_m2
    if seen_m2 > 0.99 * condition.priority.subject.quantities["section"]:
        return ""
    if condition.survey.asset.kind == Kind.BRIDGE:
        return _("Only what the photos show, so at least this.")
    return _("Scaled up from the %(seen)s seen.") % {"seen": units.area().show(seen_m2)}


def worsening(condition: Condition) -> str:
    sentences = [_("The index fell by %(points).0f.") % {"points": condition.fall}] if condition.fall else []
    if count := condition.growing:
        sentences.append(ngettext("%d crack is new or has grown.", "%d cracks are new or have grown.", count) % count)
    if sentences and condition.priority and condition.priority.is_repaired:
        sentences.append(_("It has been repaired since."))
    return " ".join(sentences)


def forecast_basis(priority: Priority) -> str:
    decay = priority.subject.decay
    if isinstance(decay, Trend):
        figures = {"count": decay.surveys, "loss": decay.loss_per_year}
        return _("falling %(loss)s a year over its own %(count)d surveys") % figures
    return _("on the assumed curve")


def _outlook(condition: Condition, priority: Priority) -> str:
    if condition.index is None:
        return ""
    figures = {
        "index": round(condition.index),
        "low": condition.index_range[0],
        "high": condition.index_range[2],
        "now": priority.index,
        "month": formats.date_format(priority.day, "M Y"),
        "basis": forecast_basis(priority),
        "later": priority.index_at_horizon,
        "critical": f"{priority.critical_index or 0:g}",
    }
    sentence = _("PCI %(index)s (%(low).0f–%(high).0f) when surveyed, and %(now)s by %(month)s, %(basis)s.")
    if priority.index == figures["index"] and priority.tier != Tier.PRESERVE:
        sentence = _("PCI %(index)s (%(low).0f–%(high).0f) when surveyed.")
    if priority.tier == Tier.PRESERVE:
        sentence += " " + _("In two years it would be %(later)s; critical is %(critical)s.")
    elif priority.index <= (priority.critical_index or -1):
        sentence += " " + _("It has passed its critical %(critical)s.")
    return sentence % figures


def _cracking(condition: Condition, rating: Rating) -> list[str]:
    if condition.index is None:
        return [_worst_cracks(condition, rating)]
    main = max(rating.lines, key=lambda line: line.cost or line.level.rank, default=None)
    is_unbooked = condition.worst_rank > max((line.level.rank for line in rating.lines), default=0)
    return [_main_distress(condition, main), _unbooked(condition) if is_unbooked else ""]


def _worst_cracks(condition: Condition, rating: Rating) -> str:
    worst = [line for line in rating.lines if line.level.rank == condition.worst_rank]
    if not worst:
        return _unbooked(condition)
    figures = {
        "length": units.span(1000 * sum(line.booking["length_m"] for line in worst)),
        "level": _(worst[0].level.name),
        "width": widest(condition),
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
