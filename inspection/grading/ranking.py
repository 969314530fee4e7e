"""A section's outlook and priority, from the condition that it stands at, its history and its repairs."""

import hashlib
import math
from collections.abc import Sequence
from datetime import date

import msgspec
from msgspec.structs import replace

from inspection.condition import decay, estimates, priorities
from inspection.condition.treatments import Subject
from inspection.grading.assumptions import Tables
from inspection.models import Band, Condition, Kind, WorkOrder
from inspection.models.sections import grading_basis
from inspection.models.surveys import SAME_VISIT

RANKED = {"is_current": False} | dict.fromkeys(("fall", "outlook", "tier", "score", "cost", "plan_key"))


def rank(
    condition: Condition,
    measured: Condition,
    history: Sequence[Condition],
    repairs: Sequence[WorkOrder],
    tables: Tables,
    day: date,
) -> None:
    """The hazard is `condition`'s and the cracks are `measured`'s. Conditions and finished works come oldest first."""
    answers = _since(condition, repairs)
    hazard = _remaining(condition.hazard, answers)
    since = _since(measured, repairs)
    alike = comparable(measured, history, [each for each in repairs if each not in since])
    ordinary = [each for each in since if not each.is_for_safety and not (hazard and each.seals)]
    priority = priorities.assess(
        _subject(measured, alike, ordinary, tables),
        tables.treatments,
        day=day,
        critical_index=measured.critical_index,
        hazard=hazard,
        is_reviewed=any(each.is_for_safety for each in answers),
        is_repaired=bool(ordinary),
    )
    if measured is not condition:
        priority = replace(priority, measured_by=measured.pk)
    if not (measured.could_tell and condition.section_id):
        priority = replace(priority, next_work=None)
    work = priority.work
    is_ranked = priority.tier and (hazard or measured.could_tell)
    condition.is_current, condition.fall = True, _fall(alike)
    condition.outlook, condition.tier = msgspec.to_builtins(priority), priority.tier if is_ranked else None
    condition.score, condition.cost = (work.score, work.cost if condition.section_id else None) if work else (0, None)
    condition.plan_key = _plan_key(condition.section_id, priority)
    condition.save(update_fields=list(RANKED))


def _plan_key(section: int | None, priority: priorities.Priority) -> int:
    """It does not move with the day of ranking. At 40 bits, millions of them can be added up."""
    said = (priority.hazard, priority.critical_index, priority.is_repaired, priority.is_reviewed)
    return int.from_bytes(hashlib.sha256(msgspec.json.encode((section, priority.subject, said))).digest()[:5])


def _since(condition: Condition, repairs: Sequence[WorkOrder]) -> list[WorkOrder]:
    return [each for each in repairs if each.done_on and each.done_on >= condition.survey.date]


def _remaining(hazard: priorities.Hazard | None, repairs: Sequence[WorkOrder]) -> priorities.Hazard | None:
    """Neither sealing nor a review ends one. An urgent defect is more than its cracks, so a review must come first."""
    is_reviewed = False
    for repair in repairs:
        if repair.is_for_safety and not repair.gain:
            is_reviewed = True
        elif repair.is_for_safety or (not repair.seals and (is_reviewed or hazard != priorities.Hazard.URGENT)):
            return None
    return hazard


def check(repair: WorkOrder, history: Sequence[Condition]) -> None:
    """By the section's last conclusive survey before it was finished, and the first after."""
    graded = [row for row in history if row.is_graded and row.band != Band.UNKNOWN]
    earlier = [row for row in graded if repair.done_on and row.survey.date <= repair.done_on]
    found = earlier[-1].pk if earlier else None, next((row.pk for row in graded[len(earlier) :]), None)
    if found != (repair.before_id, repair.after_id):
        WorkOrder.objects.filter(pk=repair.pk).update(before=found[0], after=found[1])


def comparable(condition: Condition, history: Sequence[Condition], repairs: Sequence[WorkOrder]) -> list[Condition]:
    """One a visit up to this one, by its model and standard, since the last repair."""
    repaired_on = max((each.done_on for each in repairs if each.done_on and not each.is_for_safety), default=date.min)
    alike = [condition] if condition.index is not None and condition.band != Band.UNKNOWN else []
    for row in reversed(history) if alike else ():
        if (
            row.index is not None
            and row.band != Band.UNKNOWN
            and repaired_on < row.survey.date < alike[0].survey.date - SAME_VISIT
            and row.is_like(condition)
        ):
            alike.insert(0, row)
    return alike


def _fall(alike: Sequence[Condition]) -> float | None:
    if len(alike) < 2:
        return None
    (low, earlier, _), (_, later, high) = (each.index_range for each in alike[-2:])
    error = max(math.hypot(earlier - low, high - later), decay.NOISE_POINTS)
    return earlier - later if earlier - later > error else None


def _subject(condition: Condition, alike: Sequence[Condition], since: Sequence[WorkOrder], tables: Tables) -> Subject:
    """With the size and material that the section has now: a signed survey keeps those that it had."""
    asset = condition.survey.asset
    extent = condition.section or asset
    assumed = tables.by_kind[asset.kind]
    trend = decay.own_trend([(each.survey.date, each.index or 0) for each in alike])
    subject = Subject(
        kind=asset.kind,
        material=grading_basis(asset, condition.section)[1],
        index=assumed.stand_ins[condition.worst_rank] if condition.index is None else round(condition.index),
        known_on=condition.survey.date,
        decay=trend or assumed.curve,
        quantities=estimates.whole_quantities(
            condition.bookings,
            condition.units,
            seen_m2=condition.seen_m2,
            section_m2=extent.length_m * extent.width_m,
            is_sample=asset.kind != Kind.BRIDGE,
        ),
        importance_weight=assumed.importance_weight(asset.importance),
        traffic_weight=priorities.traffic_weight(asset.traffic, per_tenfold=assumed.traffic),
    )
    for repair in since:
        if repair.done_on:
            subject = subject.repaired(repair.done_on, repair.gain, assumed.curve)
    return subject
