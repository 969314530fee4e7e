from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from inspection import units
from inspection.condition import standards
from inspection.condition.indices import Line, rate
from inspection.models import Asset, Band, Condition, Gap, Photo, Survey

INDEX_NAMES = {
    "pci": gettext_lazy("PCI (cracking only)"),
    "damage_ratio": gettext_lazy("JTG PCI (cracking only)"),
}


def index_name(condition: Condition) -> str:
    return str(INDEX_NAMES.get(condition.scheme.index, "")) if condition.scheme else ""


def is_by_mean_width(record: Condition | Photo) -> bool:
    """Pavement standards grade a crack by its mean width, so it is wider than that in places."""
    return bool(record.scheme and record.scheme.standard.width == "mean")


def width_name(condition: Condition) -> str:
    return _("Largest mean width") if is_by_mean_width(condition) else _("Widest crack")


def widest(condition: Condition) -> str:
    width = units.width().show(condition.widest_mm, digits=2)
    return _("%(width)s on average") % {"width": width} if is_by_mean_width(condition) else width


def is_glimpse(condition: Condition) -> bool:
    """Whether its index rests on less than the standard's sample unit may be, which is 60% of the usual size."""
    if condition.index is None or not condition.scheme:
        return False
    return condition.seen_m2 < 0.6 * min(condition.scheme.standard.sample_unit_m2, condition.extent_m2)


def terms(conditions: Iterable[Condition]) -> str:
    """What the grades and figures of these rows mean."""
    graded, said = [each for each in conditions if each.is_graded], []
    if any(each.index is not None for each in graded):
        said.append(_("PCI is the pavement condition index, from 0 (failed) to 100 (sound)."))
        said.append(_("A range in brackets is its error band."))
    if any(each.scheme and each.scheme.standard.element_states for each in graded):
        said.append(_("CS1 to CS4 are the condition states good, fair, poor and severe."))
    return " ".join(said)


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


def status(survey: Survey) -> str:
    return _("Signed off") if survey.is_signed else _("Provisional")


def review_reason(photo: Photo) -> str:
    reasons = []
    if count := len(photo.disputes.get("missed", ())):
        missed = ngettext(
            "A second opinion sees %d crack that was not traced, in a pink box.",
            "A second opinion sees %d cracks that were not traced, in pink boxes.",
            count,
        )
        reasons.append(missed % count)
    if count := len(photo.disputes.get("doubted", ())):
        reasons.append(
            ngettext(
                "A second opinion does not see %d traced crack.",
                "A second opinion does not see %d traced cracks.",
                count,
            )
            % count
        )
    if photo.to_check:
        reasons.append(to_check(photo.to_check))
    if photo.carried:
        reasons.append(_("Check what is carried over from an earlier survey."))
    if photo.outline_needs_a_look:
        reasons.append(_("Check the road finder's outline."))
    if photo.worst_rank > 1 and not reasons:
        reasons.append(_("Its worst crack is graded %(level)s.") % {"level": _(photo.worst_level)})
    return " ".join(reasons) or _("Nothing flagged.")


def to_check(count: int) -> str:
    return ngettext("%d crack is to be checked.", "%d cracks are to be checked.", count) % count


def signed_quantities(figures: dict[str, Any]) -> str:
    scheme = standards.scheme(figures["standard"], figures["material"])
    lines = rate(figures["bookings"], 0, scheme).lines if scheme else []
    return " ".join(f"{_(line.rule.name)}, {_(line.level.name)}: {quantity(line)}." for line in lines)
