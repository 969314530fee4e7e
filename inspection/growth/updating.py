"""Brings one survey's comparisons up to date, doing again only what an edit has touched."""

import json
import logging
from collections.abc import Callable, Sequence
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, transaction
from django.db.models import F

from inspection import grading
from inspection.grading.regions import key_of
from inspection.growth import comparing, pairing
from inspection.growth.visits import Facts, Surveyed
from inspection.models import Job, Photo, Review, WorkOrder
from inspection.models.growth import Comparison, CrackChange, Overruling, Pairing

STEP = 200
logger = logging.getLogger(__name__)


def drop_obsolete(later: Surveyed, *, has_earlier: bool) -> None:
    """The comparisons of photos that have left the survey, and all of them once no survey comes before it."""
    rows = later.survey.comparisons.order_by()
    gone = [pk for pk, photo in rows.values_list("pk", "photo") if not (has_earlier and photo in later.photos)]
    for start in range(0, len(gone), STEP):
        rows.filter(pk__in=gone[start : start + STEP]).delete()
    for photo in () if has_earlier else later.photos.values():
        _offer(later, photo, {})


def update(later: Surveyed, earlier: Sequence[Surveyed], *, check_time: Callable[[], None]) -> None:
    """`earlier` has the latest survey first. `check_time` is called after each piece of work, and may raise."""
    rows = _rows(later)
    matches = pairing.find(later, earlier, rows, check_time=check_time)
    home = {pk: each for each in earlier for pk in each.photos}
    done = WorkOrder.objects.filter(section__asset=later.survey.asset_id, done_on__lt=later.survey.date)
    orders = list(done.filter(is_for_safety=False).order_by("-done_on", "pk"))
    overrulings = Overruling.objects.filter(photo__survey=later.survey).values_list("photo", "pk")
    overruled: dict[int, list[int]] = {}
    for photo_id, overruling in overrulings.order_by("pk"):
        overruled.setdefault(photo_id, []).append(overruling)

    for pk, photo in later.photos.items():
        row, pairings = rows[pk], matches.get(pk, [])
        sources = [home[each.before_id].photos[each.before_id] for each in pairings]
        if any(each["stale"] for each in (photo, *sources)):  # regrading them asks for this job again
            continue
        since = (home[pairings[0].before_id] if pairings else earlier[0]).survey
        repairs = [
            each
            for each in orders
            if each.section_id == photo["section"] and since.date <= (each.done_on or since.date)
        ]
        key = key_of(
            [(each["pk"], each["trace_key"]) for each in (photo, *sources)],
            (since.pk, since.date),
            [(each.pk, each.seals) for each in repairs],
            overruled.get(pk),
        )
        is_due = row.outcome == Comparison.Outcome.WAITING and row.run_state not in Job.UNFINISHED
        is_out_of_date = key != row.key or is_due
        has_broken = row.outcome == Comparison.Outcome.FAILED  # perhaps only for lack of memory or of the store
        proposed = _compare(row, key, pairings, repairs) if is_out_of_date or has_broken else row.proposals
        _offer(later, photo, proposed)
        if is_out_of_date:  # one that always breaks must not use up every job's time
            check_time()


def _rows(later: Surveyed) -> dict[int, Any]:
    """A photo that has come from another survey starts afresh."""
    rows = later.survey.comparisons.order_by()
    missing = sorted(later.photos.keys() - set(rows.values_list("photo", flat=True)))
    for start in range(0, len(missing), STEP):
        with transaction.atomic():
            Comparison.objects.filter(photo__in=(step := missing[start : start + STEP])).delete()
            where = {"network_id": later.survey.asset.network_id, "survey": later.survey}
            Comparison.objects.bulk_create(Comparison(photo_id=pk, **where) for pk in step)
    return {row.photo_id: row for row in rows.defer("sketch").annotate(run_state=F("extra_run__state"))}


def _compare(row: Comparison, key: str, pairings: Sequence[Pairing], repairs: Sequence[WorkOrder]) -> dict[str, Any]:
    """Returns the proposals. One photo that breaks does not hold up the others."""
    try:
        result = comparing.compare(row.photo, pairings, repairs)
    except (DatabaseError, ObjectDoesNotExist):
        raise
    except Exception:
        logger.exception("Could not make the %s", row)
        result = comparing.without_changes(Comparison.Outcome.FAILED)
    for change in result.changes:
        change.comparison = row
    with transaction.atomic():
        if Comparison.objects.filter(pk=row.pk).update(key=key, tallied_among="", **result.fields):
            _keep_ids(row, result.changes)
            row.changes.all().delete()
            CrackChange.objects.bulk_create(result.changes)
    return dict(result.fields["proposals"])


def _keep_ids(row: Comparison, changes: Sequence[CrackChange]) -> None:
    """Each overruling compares the photo again, and the engineer's next click must still find its crack."""

    def finding(change: CrackChange) -> str:
        return json.dumps([change.numbers, change.sources, float(change.added_px), float(change.widened_px)])

    ids = {
        finding(each): each.pk
        for each in row.changes.only("comparison", "numbers", "sources", "added_px", "widened_px")
    }
    for change in changes:
        change.pk = ids.pop(finding(change), None)


def _offer(later: Surveyed, photo: Facts, proposed: dict[str, Any]) -> None:
    """The step rises, so that nobody confirms a proposal that came after they had looked."""
    if proposed == photo["carried"] or photo["reviewed"] or not photo["takes_proposals"] or later.survey.is_signed:
        return
    decided = set(Review.objects.filter(photo=photo["pk"], ended=None).values_list("number", flat=True))
    is_news = _in_effect(proposed, decided) != _in_effect(photo["carried"], decided)
    with transaction.atomic():
        this = Photo.objects.filter(pk=photo["pk"], survey=later.survey, survey__is_signed=False, reviewed="")
        if this.filter(takes_proposals=True).update(carried=proposed, step=F("step") + int(is_news)):
            grading.mark_stale(this)
    photo["stale"] = True


def _in_effect(proposed: dict[str, Any], decided: set[int]) -> list[Any]:
    return [proposed.get("areas", []), *(set(proposed.get(what, ())) - decided for what in ("rejected", "sealed"))]
