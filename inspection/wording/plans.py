"""Why a work is in a plan, or is not."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection.condition.budget_offers import KEPT_A_YEAR
from inspection.condition.budget_records import STAND_IN, Action, Decision, Line, Outlook, Status
from inspection.condition.priorities import Hazard
from inspection.models import Gap
from inspection.models.plans import Plan
from inspection.wording.conditions import INDEX_NAMES
from inspection.wording.money import money
from inspection.wording.priorities import HAZARDS

DECIDABLE = frozenset({Status.FORCED, Status.CHOSEN, Status.UNMET, Status.UNFUNDED, Status.EXCLUDED})
KINDS = {"bridge": gettext_lazy("Bridges"), "runway": gettext_lazy("Runways"), "road": gettext_lazy("Roads")}
SCALES = INDEX_NAMES | {STAND_IN: gettext_lazy("stand-in index, by the worst crack")}
BADGES = {
    Status.UNSAFE: gettext_lazy("Safety"),
    Status.SAFETY: gettext_lazy("Safety"),
    Status.FINISHED: gettext_lazy("Finished"),
    Status.ORDERED: gettext_lazy("Ordered"),
    Status.FORCED: gettext_lazy("Forced"),
    Status.UNMET: gettext_lazy("Forced, but not planned"),
    Status.EXCLUDED: gettext_lazy("Excluded"),
}


def outlook_name(outlook: Outlook) -> str:
    return f"{KINDS[outlook.kind]}: {SCALES[outlook.scale]}"


def badge(line: Line, decision: Decision | None) -> str:
    if decision and decision.action == Action.DEFER:
        return _("Not before %(year)d") % {"year": decision.year}
    return str(BADGES.get(line.status, ""))


def why(line: Line, plan: Plan, decision: Decision | None = None) -> str:
    if line.status == Status.LEFT_OUT:
        return str(Gap(line.cause).label)
    if line.order and line.cause:
        return f"{HAZARDS[Hazard(line.cause)]} " + _("Already committed.")
    if line.order:
        return _("Paid for from this year's money.") if line.status == Status.FINISHED else _("Already committed.")
    if line.cause:
        return f"{HAZARDS[Hazard(line.cause)]} {_safety_delay(line, plan)}".strip()
    if decision and line.status == Status.UNMET:
        return why_unmet(line, decision.year, plan.currency)
    if not line.treatment:
        return _("No treatment in the table suits it.")
    effect = (
        _("Stand-in index %(index)d in %(year)d; gains %(gain)d points for %(life)d years.")
        if line.scale == STAND_IN
        else _("PCI %(index)d in %(year)d; gains %(gain)d points for %(life)d years.")
    ) % {"index": line.index or 0, "year": line.year, "gain": line.gain, "life": line.life_years}
    if line.points < line.gain * line.life_years:
        effect += " " + _("Counted as %(points)d point-years, the most for earlier work.") % {"points": line.points}
    if line.status != Status.UNFUNDED or (decision and decision.year > plan.years[-1]):
        return effect
    if plan.is_beyond(line):
        return effect + " " + _("It costs more than any year's money.")
    return effect + " " + _("The money is spent, or is too little, in the years in which it suits the section.")


def why_unmet(line: Line, year: int, currency: str) -> str:
    figures = {"year": year, "treatment": line.treatment, "cost": money(line.cost, currency)}
    if not line.treatment:
        return _("No treatment in the table suits it in %(year)d.") % figures
    message = _("“%(treatment)s” costs %(cost)s: more than %(year)d has left after orders, safety and forced works.")
    return message % figures


def benefit_sum(line: Line, first_year: int) -> str:
    figures = {"points": f"{line.points:,}", "weight": f"{line.weight:,.4f}".rstrip("0").rstrip(".")}
    factors = [_("%(points)s point-years × weight %(weight)s") % figures]
    if line.year > first_year:
        factors.append(_("%(share)g for waiting") % {"share": KEPT_A_YEAR ** (line.year - first_year)})
    return " × ".join(factors)


def _safety_delay(line: Line, plan: Plan) -> str:
    if not line.place.section:
        return _("Its photos need a section before a work can be planned.")
    if not line.treatment:
        return _("No treatment in the table suits it.")
    if line.status == Status.UNSAFE:
        return _("No year has enough money left for it.")
    return _("It cannot be paid for before %(year)d.") % {"year": line.year} if line.year > plan.years[0] else ""
