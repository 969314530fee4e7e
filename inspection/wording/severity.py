from functools import cache

from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from inspection import units
from inspection.condition.severity import Doubt, Severity
from inspection.condition.standards import Level, Rule

BLANK = "\0"
DOUBTS = {
    Doubt.ASTRIDE: gettext_lazy("The width's uncertainty spans a limit of the standard. Check it with a gauge."),
    Doubt.TOO_FINE: gettext_lazy("It is under 3 pixels wide, too fine to measure well. Use a gauge or a closer photo."),
    Doubt.POOR_PHOTO: gettext_lazy("The photo is poor, so the width may be wrong."),
    Doubt.UNSURE: gettext_lazy("This may not be a crack at all. If it is not, reject it."),
    Doubt.SPACING: gettext_lazy("The spacing of its net decides, not its width. A gauge width overrules that."),
    Doubt.MAY_SPALL: gettext_lazy("It is wide enough to spall. Loose pieces would make it High: look for them."),
}
PATTERNS = {
    "longitudinal": gettext_lazy("Longitudinal"),
    "transverse": gettext_lazy("Transverse"),
    "diagonal": gettext_lazy("Diagonal"),
    "block": gettext_lazy("Block"),
    "alligator": gettext_lazy("Alligator"),
}
STATUSES = {
    "rejected": gettext_lazy("Rejected"),
    "filtered": gettext_lazy("Set aside"),
    "outside": gettext_lazy("Not counted here"),
}
ENGINEERS_BASES = {
    "judged": gettext_lazy("%(distress)s: the engineer judges it %(level)s."),
    "sealed": gettext_lazy("%(distress)s: it is soundly sealed, so %(level)s."),
    "spalling": gettext_lazy("%(distress)s: its edges have spalled, so %(level)s."),
    "gauged": gettext_lazy("%(distress)s: every crack of the net is gauged as %(level)s or worse."),
    "rebooked": gettext_lazy("%(distress)s: %(level)s, as it would be as a linear crack. Judge it to change that."),
}
QUALITIES = {
    "ok": gettext_lazy("Usable"),
    "blurred": gettext_lazy("Blurred"),
    "dark": gettext_lazy("Too dark"),
    "overexposed": gettext_lazy("Overexposed"),
    "too_small": gettext_lazy("Too small"),
}


def rule_fired(severity: Severity) -> str:
    """Such as "Block cracking (3): width 12 mm is from 10 mm, up to 75 mm, so Medium"."""
    width = units.width()
    sentence, limits = _sentence(severity.rule, severity.level, severity.basis, width, get_language())
    value = _figure(severity.value, severity.basis, width)
    if limits.get(value, severity.value) != severity.value:
        value = width.show(severity.value, digits=6)  # rounded, it would seem to be on the limit
    if severity.basis == "width" and severity.uncertainty_mm:
        value += f" ± {width.show(severity.uncertainty_mm, digits=2)}"
    return sentence.replace(BLANK, value)


def _figure(value: float, basis: str, width: units.Unit) -> str:
    return f"{value:.0f}" if basis == "pieces" else width.show(value)


@cache
def _sentence(rule: Rule, level: Level, basis: str, width: units.Unit, _language: str) -> tuple[str, dict[str, float]]:
    """With a BLANK for the measured value, and the rule's limits by how they read. Thousands of cracks share one."""
    names = {"distress": f"{_(rule.name)} ({rule.code})" if rule.code else _(rule.name), "level": _(level.name)}
    if basis in ENGINEERS_BASES:
        return str(ENGINEERS_BASES[basis] % names), {}
    bounds = []
    if basis == "spacing":
        bounds.append((_("up to %(limit)s"), level.spacing_to_mm))
    else:
        if position := rule.levels.index(level):
            below = rule.levels[position - 1]
            bounds.append((_("over %(limit)s") if below.under is None else _("at least %(limit)s"), below.limit))
        if level.limit is not None:
            bounds.append((_("up to %(limit)s") if level.under is None else _("under %(limit)s"), level.limit))
    sentence = _("%(distress)s: %(basis)s %(value)s is %(limits)s, so %(level)s.") % {
        **names,
        "basis": {"width": _("width"), "pieces": _("piece count"), "spacing": _("spacing")}[basis],
        "value": BLANK,
        "limits": _(" and ").join(words % {"limit": _figure(limit or 0, basis, width)} for words, limit in bounds),
    }
    return sentence, {_figure(each.limit, basis, width): each.limit for each in rule.levels if each.limit is not None}
