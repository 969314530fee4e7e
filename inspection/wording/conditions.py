from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from inspection import units
from inspection.condition import priorities, standards
from inspection.condition.indices import Line, Rating, rate
from inspection.condition.priorities import Priority, Tier
from inspection.models import Asset, Band, Condition, Gap, Kind, Photo, Survey

INDEX_NAMES = {
    "pci": gettext_lazy("PCI (cracking only)"),
    "damage_ratio": gettext_lazy("JTG PCI (cracking only)"),
}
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


def index_name(condition: Condition) -> str:
    return str(INDEX_NAMES.get(condition.scheme.index, "")) if condition.scheme else ""


def grade_label(grade: str, band: str, gap: str) -> str:
    """A good grade that does not speak for the whole is only good "so far"."""
    if not grade:
        return str(Gap(gap).label)
    return _("%(grade)s so far") % {"grade": _(grade)} if band == Band.UNKNOWN else _(grade)


def label_of(record: Asset | Condition) -> str:
    return grade_label(record.grade, record.band, record.gap)


def photo_label(photo: Photo) -> str:
    if photo.urgent:
        return _("Urgent defect")
    if not photo.counted_share and not photo.gap:
        return _("Nothing counts here")
    return _(photo.worst_level) if photo.worst_rank else photo.get_gap_display() or _("No cracks found")


def quantity(line: Line) -> str:
    booking = line.booking
    if "slabs" in booking:
        return ngettext("%d slab", "%d slabs", booking["slabs"]) % booking["slabs"]
    return (
        units.length().show(booking["length_m"])
        if line.rule.quantity == "length"
        else units.area().show(booking["area_m2"])
    )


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
        sentences.append(_to_check(condition.to_check))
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


def status(survey: Survey) -> str:
    return _("Signed off") if survey.is_signed else _("Provisional")


def review_reason(photo: Photo) -> str:
    reasons = []
    if count := len(photo.disputes.get("missed", ())):
        missed = ngettext(
            "vgg16 sees %d crack that was not traced.", "vgg16 sees %d cracks that were not traced.", count
        )
        reasons.append(missed % count)
    if count := len(photo.disputes.get("doubted", ())):
        reasons.append(
            ngettext("vgg16 does not see %d traced crack.", "vgg16 does not see %d traced cracks.", count) % count
        )
    if photo.to_check:
        reasons.append(_to_check(photo.to_check))
    if photo.outline_needs_a_look:
        reasons.append(_("Check the road finder's outline."))
    if photo.worst_rank > 1 and not reasons:
        reasons.append(_("A crack is %(level)s.") % {"level": _(photo.worst_level)})
    return " ".join(reasons) or _("Nothing flagged.")


def _to_check(count: int) -> str:
    return ngettext("%d crack is to be checked.", "%d cracks are to be checked.", count) % count


def signed_quantities(figures: dict[str, Any]) -> str:
    scheme = standards.scheme(figures["standard"], figures["material"])
    lines = rate(figures["bookings"], 0, scheme).lines if scheme else []
    return " ".join(f"{_(line.rule.name)}, {_(line.level.name)}: {quantity(line)}." for line in lines)
