"""Recommended works, for the sections that stand at this survey."""

from django.utils import formats
from django.utils.translation import gettext as _

from inspection.exports.report.blocks import Block, Bullets, Cell, Heading, Paragraph, Table, joined, own, small, strong
from inspection.exports.report.facts import Facts
from inspection.models import Condition
from inspection.wording import conditions, priorities
from inspection.wording.figures import NONE
from inspection.wording.money import money


def blocks(facts: Facts) -> list[Block]:
    ranked = sorted((each for each in facts.conditions if each.tier), key=lambda each: (each.tier, -(each.score or 0)))
    others: dict[str, list[str]] = {}
    for condition in facts.conditions:
        if not condition.tier:
            others.setdefault(_why_not(condition), []).append(own(condition))
    if facts.unseen:
        others[_("Not seen, so nothing can be recommended.")] = [own(section) for section in facts.unseen]
    return [
        Heading(_("Recommended works")),
        *(_ranking(facts, ranked) if ranked else [Paragraph(_("No works are listed from this survey."))]),
        Bullets([f"{', '.join(names)}: {why}" for why, names in others.items()]),
    ]


def _ranking(facts: Facts, ranked: list[Condition]) -> list[Block]:
    currency = own(facts.survey.asset.network.currency)
    said = _(
        "These are estimates from assumptions, not quotations or a design: the network's unit costs, treatments and "
        "curves of decay, as of %(day)s. The need is judged from the area seen, but a cost may be for the whole "
        "section: see its sum. They are no part of what is signed off."
    )
    day = max(each.priority.day for each in ranked if each.priority)
    columns = [(_("Section"), 4), (_("Work, and why"), 9), (_("Estimate"), -5.5)]
    return [
        Paragraph(said % {"day": formats.date_format(day)}),
        Table(columns, [_row(condition, currency) for condition in ranked]),
    ]


def _row(condition: Condition, currency: str) -> list[Cell]:
    cost: Cell = NONE
    if condition.section_id and condition.priority and (work := condition.priority.work):
        workings = [priorities.cost_sum(work, currency), priorities.quantity_basis(work, condition)]
        cost = [strong(money(work.cost, currency)), *map(small, workings)]
    return [
        [strong(own(condition)), small(priorities.urgency(condition.tier or 0))],
        [strong(own(priorities.action(condition))), small(priorities.reason(condition))],
        cost,
    ]


def _why_not(condition: Condition) -> str:
    if not condition.is_graded:
        return _("%(cause)s, so nothing can be recommended.") % {"cause": conditions.label_of(condition)}
    if not condition.is_current:
        return _("Its present grade comes from another survey, and so do its works.")
    if condition.priority and condition.priority.is_repaired:
        return _("It has been repaired since its survey, so no work is listed.")
    gap = _("That rests only on what could be graded.") if condition.gap else ""
    return joined([_("No treatment is due yet."), gap], " ")
