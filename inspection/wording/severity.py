from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection import units
from inspection.condition.severity import Doubt, Severity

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
    rule, level, width = severity.rule, severity.level, units.width()
    names = {"distress": f"{_(rule.name)} ({rule.code})" if rule.code else _(rule.name), "level": _(level.name)}
    if severity.basis in ENGINEERS_BASES:
        return str(ENGINEERS_BASES[severity.basis] % names)
    show = (lambda count: f"{count:.0f}") if severity.basis == "pieces" else width.show
    value = show(severity.value)
    if any(each.limit not in (None, severity.value) and show(each.limit or 0) == value for each in rule.levels):
        value = width.show(severity.value, digits=6)  # rounded, it would seem to be on the limit
    if severity.basis == "width" and severity.uncertainty_mm:
        value += f" ± {width.show(severity.uncertainty_mm, digits=2)}"
    if severity.basis == "spacing":
        limits = [_("up to %(limit)s") % {"limit": show(level.spacing_to_mm or 0)}]
    else:
        limits = []
        if position := rule.levels.index(level):
            below = rule.levels[position - 1]
            lower = _("over %(limit)s") if below.under is None else _("at least %(limit)s")
            limits.append(lower % {"limit": show(below.limit or 0)})
        if level.limit is not None:
            upper = _("up to %(limit)s") if level.under is None else _("under %(limit)s")
            limits.append(upper % {"limit": show(level.limit)})
    return _("%(distress)s: %(basis)s %(value)s is %(limits)s, so %(level)s.") % {
        **names,
        "basis": {"width": _("width"), "pieces": _("piece count"), "spacing": _("spacing")}[severity.basis],
        "value": value,
        "limits": _(" and ").join(limits),
    }
