"""The audit trail's entries as sentences. Figures are shown as they are stored, in metric units."""

from typing import Any

from django.apps import apps
from django.db.models import Model
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection.models.trail import Entry
from inspection.trail import watched

MOST_LISTED = 10
VERBS = {
    "added": gettext_lazy("%(who)s added %(what)s."),
    "changed": gettext_lazy("%(who)s changed %(what)s."),
    "deleted": gettext_lazy("%(who)s deleted %(what)s."),
    "restored": gettext_lazy("%(who)s brought back %(what)s."),
    "linked": gettext_lazy("%(who)s made a link to choose the password of %(what)s."),
    "locked": gettext_lazy("Too many wrong passwords locked %(what)s."),
    "unlocked": gettext_lazy("%(who)s unlocked %(what)s."),
}
NOUNS = {
    "authtoken": (gettext_lazy("API token of"), gettext_lazy("API tokens")),
    "batch": (gettext_lazy("folder or ZIP"), gettext_lazy("folders and ZIPs")),
    "defect": (gettext_lazy("defect on"), gettext_lazy("defects")),
    "exclusion": (gettext_lazy("excluded area on"), gettext_lazy("excluded areas")),
    "membership": (gettext_lazy("member"), gettext_lazy("members")),
    "offer": (gettext_lazy("offer of newer findings on"), gettext_lazy("offers of newer findings")),
    "overruling": (gettext_lazy("overruled growth of crack"), gettext_lazy("overruled growths")),
    "plan": (gettext_lazy("budget"), gettext_lazy("budgets")),
    "reanalysis": (gettext_lazy("run of"), gettext_lazy("runs of schedules")),
    "review": (gettext_lazy("decision on crack"), gettext_lazy("decisions on cracks")),
    "revision": (gettext_lazy("sign-off of"), gettext_lazy("sign-offs")),
    "assumptions": (gettext_lazy("assumptions for"), gettext_lazy("assumptions")),
    "user": (gettext_lazy("account"), gettext_lazy("accounts")),
}
LABELS = {
    "mm_per_px": gettext_lazy("scale in mm per pixel"),
    "ended": gettext_lazy("withdrawn at the review's step"),
    "reviewed": gettext_lazy("state of review"),
    "is_signed": gettext_lazy("signed off"),
    "is_superuser": gettext_lazy("administrator"),
}
UNITS = {"m": "\xa0m", "mm": "\xa0mm", "deg": "°"}


def kinds() -> list[tuple[str, str]]:
    known = {name: model for name, model in _models().items() if hasattr(model, "network_path") or name in NOUNS}
    return sorted(
        ((name, str(capfirst(_nouns(name)[1]))) for name, model in known.items() if watched.is_watched(model)),
        key=lambda choice: choice[1],
    )


def sentence(entry: Entry) -> str:
    one, many = _nouns(entry.kind)
    if len(entry.records) == 1:
        what = _("the %(noun)s “%(name)s”") % {"noun": one, "name": entry.records[0]["name"]}
    else:
        what = _("%(count)d %(nouns)s") % {"count": len(entry.records), "nouns": many}
    who = entry.who or _("Someone who was not signed in")
    if entry.via == Entry.Via.COMMAND:
        who = _("The command %(name)s") % {"name": entry.who}
    return VERBS[entry.action] % {"who": who, "what": what}


def details(entry: Entry) -> list[str]:
    """A line for each field of a single record, or else for each of the first records."""
    fields = {each.name: each for each in model._meta.fields} if (model := _models().get(entry.kind)) else {}
    shown = entry.records[:MOST_LISTED]
    told = [[_change(entry, name, fields.get(name), *pair) for name, pair in each["changes"].items()] for each in shown]
    if len(entry.records) == 1:
        return [str(capfirst(line)) for line in told[0]]
    lines = ["; ".join([each["name"], *changes]) for each, changes in zip(shown, told, strict=True)]
    more = len(entry.records) - len(shown)
    return lines + [_("And %(more)d more.") % {"more": more}] * (more > 0)


def _models() -> dict[str, type[Model]]:
    return {model._meta.model_name or "": model for model in apps.get_models()}


def _nouns(kind: str) -> tuple[Any, Any]:
    model = _models().get(kind)
    return NOUNS.get(kind) or ((model._meta.verbose_name, model._meta.verbose_name_plural) if model else (kind, kind))


def _change(entry: Entry, name: str, field: Any, old: Any, new: Any) -> str:
    suffix = name.rpartition("_")[2]
    label = str(LABELS.get(name) or (field.verbose_name if field else name))
    label = label.removesuffix(f" {suffix}") if suffix in UNITS else label
    words = {"label": label, "old": _value(field, old, suffix), "new": _value(field, new, suffix)}
    if entry.action != Entry.Action.CHANGED:
        return f"{label}: {words['new' if entry.action == Entry.Action.ADDED else 'old']}"
    if watched.is_secret(name) or words["old"] == words["new"]:
        return _("%(label)s changed") % words
    return _("%(label)s from %(old)s to %(new)s") % words


def _value(field: Any, value: Any, suffix: str) -> str:
    if field and field.choices and (label := dict(field.flatchoices).get(value)):
        return str(label)
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int | float):
        return f"{value:.10g}{UNITS.get(suffix, '')}"
    if not value:
        return _("none")
    if isinstance(value, dict) and "coordinates" in value:
        return _place(value["coordinates"])
    if field and field.is_relation:
        return f"“{value['name']}”"
    return f"“{Truncator(value).chars(200)}”" if isinstance(value, str) else Truncator(_plain(value)).chars(120)


def _plain(value: Any) -> str:
    """Lists and mappings without a program's punctuation, and without what is empty."""
    if isinstance(value, dict):
        given = {name: each for name, each in value.items() if each not in (None, "", [], {})}
        return "; ".join(f"{name.replace('_', ' ')} {_plain(each)}" for name, each in given.items()) or _("none")
    if isinstance(value, list):
        return ", ".join(f"({_plain(each)})" if isinstance(each, list | dict) else _plain(each) for each in value)
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _place(coordinates: list[Any]) -> str:
    """A point, or a line's two ends, latitude first as the asset's form has them."""
    ends = (coordinates[0], coordinates[-1]) if isinstance(coordinates[0], list) else (coordinates,)
    return " – ".join(f"({end[1]:.6f}, {end[0]:.6f})" for end in ends)
