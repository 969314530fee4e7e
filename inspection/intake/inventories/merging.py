"""Sets entries against a network: as a preview, or for good, in steps that each hold the database briefly."""

import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from inspection import grading
from inspection.editing.assets import SHAPE, add_assets, load_sections, section_count, update_assets
from inspection.intake.inventories import changes, ratings
from inspection.intake.inventories.changes import Change
from inspection.intake.inventories.reading import identity
from inspection.intake.inventories.records import Entry, Line, Options, Outcome, Rated, Summary
from inspection.models import Asset, Network

STEP = 600
STEP_OF_SECTIONS = 3000  # a road may have 40, and a bridge 500
STEP_OF_SURVEYED = 10  # these are graded again, which takes far longer


@dataclass
class Plan:
    lines: list[Line] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    ratings: list[tuple[Asset, Rated]] = field(default_factory=list)


def merge(
    network: Network, entries: list[Entry], options: Options, summary: Summary, *, save: bool, seconds: float = math.inf
) -> list[Line]:
    """Fills in the summary's counts. It stops with the step in which `seconds` run out, and can be run again."""
    lines: list[Line] = []
    claimed: dict[int, int] = {}
    deadline, size = time.monotonic() + seconds, STEP
    while step := entries[len(lines) : len(lines) + size]:
        revision = _revision(network)
        plan = _plan(network, step, options, claimed)
        if save and (plan.changes or plan.ratings):
            with transaction.atomic():
                if _revision(network, lock=True) != revision:
                    plan = _plan(network, step, options, claimed)
                _store(plan)
                Network.changed(network.pk)
        lines += plan.lines
        size = min(STEP, 2 * len(plan.lines))  # what is looked up for rows beyond a step's end is wasted
        summary.ratings += len(plan.ratings)
        if time.monotonic() >= deadline:
            break
    if save:
        grading.catch_up(network.pk)
    count(summary, lines)
    return lines


def _revision(network: Network, *, lock: bool = False) -> int | None:
    rows = Network.objects.select_for_update() if lock else Network.objects.all()
    revision: int | None = rows.filter(pk=network.pk).values_list("revision", flat=True).first()
    return revision


def _plan(network: Network, entries: list[Entry], options: Options, claimed: dict[int, int]) -> Plan:
    """It covers fewer entries where they are slow to store. `claimed` holds the line that spoke of each asset."""
    known, plan, slow, sections = _known(network, entries), Plan(), 0, 0
    existing = [asset for found in known.values() for asset in found]
    held = ratings.held_by(existing)
    surveyed = {asset.pk for asset in existing if asset.surveyed_on}
    load_sections(_resized(entries, known))
    for entry in entries:
        if slow == STEP_OF_SURVEYED or sections >= STEP_OF_SECTIONS:
            break
        try:
            if entry.rejected:
                raise ValidationError(entry.rejected)
            if entry.skipped:
                plan.lines.append(_left_out(entry, Outcome.SKIPPED, entry.skipped))
                continue
            before = _claim(entry, known.get(identity(entry), []), claimed)
            change = changes.update(entry, before) if before else changes.create(entry, network.pk, options.width_m)
            changes.check_sections(change)
        except ValidationError as error:
            plan.lines.append(_left_out(entry, Outcome.REJECTED, " ".join(error.messages)))
            continue
        fresh = ratings.fresh(entry.ratings, held.get(change.asset.pk, {}))
        plan.ratings += [(change.asset, rated) for rated in fresh]
        plan.lines.append(_line(entry, change, len(fresh)))
        if change.fields or not before:
            plan.changes.append(change)
            slow += change.asset.pk in surveyed
            sections += section_count(change.asset)
    return plan


def _known(network: Network, entries: list[Entry]) -> dict[tuple[str, str, float], list[Asset]]:
    keys = {identity(entry) for entry in entries}
    assets = network.assets.order_by()
    known = defaultdict(list)
    # Excluding the empty code lets the database use its index of codes.
    for asset in assets.exclude(code="").filter(code__in=[code for code, _name, _start in keys if code]):
        known[asset.code, "", 0.0].append(asset)
    for asset in assets.filter(name__in=[name for _code, name, _start in keys if name]):
        known["", asset.name, asset.start_m].append(asset)
    return known


def _resized(entries: list[Entry], known: dict[tuple[str, str, float], list[Asset]]) -> list[Asset]:
    """Those whose sections will be looked at."""
    return [
        asset
        for entry in entries
        for asset in known.get(identity(entry), [])
        if any(entry.values.get(name, getattr(asset, name)) != getattr(asset, name) for name in SHAPE)
    ]


def _claim(entry: Entry, found: list[Asset], claimed: dict[int, int]) -> Asset | None:
    if len(found) > 1:
        raise ValidationError(_("Several assets have this name. Give the row its code."))
    if found and (line := claimed.setdefault(found[0].pk, entry.line)) != entry.line:
        raise ValidationError(_("Line %(line)d is about the same asset.") % {"line": line})
    return found[0] if found else None


def _store(plan: Plan) -> None:
    add_assets([change.asset for change in plan.changes if not change.before])
    if updates := [(change.asset, change.before) for change in plan.changes if change.before]:
        update_assets(updates, {"remarks", *(name for change in plan.changes for name in change.fields)})
    ratings.store(plan.ratings)


def _left_out(entry: Entry, outcome: Outcome, cause: str) -> Line:
    return Line(
        entry.line, outcome.value, entry.values.get("code", "")[:60], entry.values.get("name", "")[:150], [cause]
    )


def _line(entry: Entry, change: Change, new_ratings: int) -> Line:
    asset = change.asset
    if not change.before:
        outcome, notes = Outcome.CREATED, list((asset.remarks or {}).values())
    else:
        outcome = Outcome.UPDATED if change.fields or new_ratings else Outcome.UNCHANGED
        rated = new_ratings and _("New or changed ratings: %(count)d.") % {"count": new_ratings}
        notes = [note for note in (changes.described(change), rated, entry.doubt) if note]
    figures = asset.kind, asset.length_m, asset.width_m, bool(asset.geometry), bool(entry.doubt)
    return Line(entry.line, outcome.value, asset.code, asset.name, notes, *figures)


def count(summary: Summary, lines: list[Line]) -> None:
    summary.rows = len(lines)
    outcomes = Counter(line.outcome for line in lines)
    for outcome in Outcome.values:
        setattr(summary, outcome, outcomes[outcome])
    summary.without_position = sum(line.has_position is False for line in lines)
    summary.doubtful_position = sum(line.is_doubtful for line in lines)
    summary.skipped_for = dict(Counter(line.notes[0] for line in lines if line.outcome == Outcome.SKIPPED))
