"""An asset's standing and its sections' priorities, from its conditions."""

from collections import defaultdict
from datetime import MAXYEAR, date
from operator import attrgetter

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from inspection.grading import comparisons, past, ranking
from inspection.grading.assumptions import tables_of
from inspection.models import Asset, Band, Condition, Gap, Network, WorkOrder
from inspection.models.outcomes import most_pressing
from inspection.models.surveys import SAME_VISIT

SHARE_TO_CLEAR = 0.5  # of the area in which damage was seen


def summarise_asset(asset: Asset) -> None:
    """After a change to the asset, its surveys or its repairs."""
    rank_asset(asset)
    comparisons.keep_current(asset)


def rank_asset(asset: Asset) -> None:
    """Enough by itself where only the month or the network's tables have changed."""
    conditions = Condition.objects.filter(survey__asset=asset)
    history = list(conditions.select_related("survey", "section").order_by("survey__date", "survey_id"))
    by_section: defaultdict[int | None, list[Condition]] = defaultdict(list)
    for condition in history:
        condition.survey.asset = asset
        by_section[condition.section_id].append(condition)
    sections = set(asset.sections.values_list("pk", flat=True))
    _store_years(by_section, history)
    past.store_days(history, sections)
    if None in by_section and _superseded(by_section, sections):
        del by_section[None]

    conditions.filter(is_current=True).update(**ranking.RANKED)
    conditions.filter(is_latest=True).update(is_latest=False)
    conditions.filter(pk__in=[rows[-1].pk for rows in by_section.values()]).update(is_latest=True)
    repairs: defaultdict[int | None, list[WorkOrder]] = defaultdict(list)
    for repair in WorkOrder.objects.filter(section__asset=asset).exclude(done_on=None).order_by("done_on", "pk"):
        repairs[repair.section_id].append(repair)
        ranking.check(repair, by_section.get(repair.section_id, []))
    current, gaps, today = [], set(), timezone.localdate()
    tables = tables_of(asset.network_id) if history else None
    for section, rows in by_section.items():
        last_visit = [row for row in rows if rows[-1].survey.date - row.survey.date <= SAME_VISIT]
        gaps |= {row.gap for row in last_visit}
        if tables and (standings := _standings(rows)):
            ranking.rank(standings[-1], _measured(standings), rows, repairs[section], tables, today)
            current.append(standings[-1])
            if standings[-1] not in last_visit:
                gaps.add(Gap.THIN)
    if sections - by_section.keys():
        gaps.add(Gap.UNSEEN)
    if sections and None in by_section:
        gaps.add(Gap.LOOSE)

    asset.gap = most_pressing(gaps) if history else Gap.UNSURVEYED
    worst = min(current, key=attrgetter("badness"), default=None)
    asset.band, asset.grade, asset.index = (worst.band, worst.grade, worst.index) if worst else (Band.UNKNOWN, "", None)
    if asset.band == Band.GOOD and asset.gap:
        asset.band = Band.UNKNOWN
    asset.surveyed_on = history[-1].survey.date if history else None
    inspected_on = _inspected_on(by_section)
    asset.due_on = inspected_on and inspected_on + relativedelta(months=asset.interval_months)
    asset.ranked_on = today
    asset.save(update_fields=["gap", "band", "grade", "index", "surveyed_on", "due_on", "ranked_on"])
    Network.changed(asset.network_id)


def _standings(history: list[Condition]) -> list[Condition]:
    """Each graded row in turn, except that known damage is only cleared by a later visit that could have seen it."""
    standings: list[Condition] = []
    for row in history:
        if row.is_graded and (not standings or _replaces(row, standings[-1])):
            standings.append(row)
    return standings


def _measured(standings: list[Condition]) -> Condition:
    """A visit that logs an urgent defect and sees little else does not wipe out the cracks that were known."""
    measured = standings[0]
    for row in standings[1:]:
        is_glimpse = row.seen_m2 < SHARE_TO_CLEAR * measured.seen_m2 and row.worst_rank <= measured.worst_rank
        if not (row.urgent and is_glimpse):
            measured = row
    return measured


def _store_years(by_section: dict[int | None, list[Condition]], history: list[Condition]) -> None:
    """Photos of no known section stand for their asset only until a section has a grade of its own."""
    years: dict[int, tuple[int, int]] = {}
    sectioned = min((row.survey.date.year for row in history if row.section_id and row.is_graded), default=MAXYEAR)
    for section, rows in by_section.items():
        until = MAXYEAR if section else sectioned
        for row in reversed(_standings(rows)):
            if row.survey.date.year < until:
                years[row.pk] = row.survey.date.year, until
                until = row.survey.date.year
    for row in history:
        if (found := years.get(row.pk, (None, None))) != (row.first_year, row.until_year):
            Condition.objects.filter(pk=row.pk).update(first_year=found[0], until_year=found[1])


def _replaces(row: Condition, earlier: Condition) -> bool:
    if row.survey.date - earlier.survey.date <= SAME_VISIT:
        return (not row.hazard, row.badness) < (not earlier.hazard, earlier.badness)
    looks_better = earlier.band in (Band.POOR, Band.FAIR) and row.badness[0] > earlier.badness[0]
    if looks_better or (earlier.hazard and not row.hazard):
        return not row.gap and row.seen_m2 >= SHARE_TO_CLEAR * earlier.seen_m2
    return True


def _inspected_on(by_section: dict[int | None, list[Condition]]) -> date | None:
    """Of the section that has waited longest. Photos that show nothing are no inspection."""
    days = {
        section: row.survey.date
        for section, rows in by_section.items()
        for row in rows
        if row.is_graded or row.gap == Gap.BY_EYE
    }
    whole = days.pop(None, None)
    return max(filter(None, [whole, min(days.values(), default=None)]), default=None)


def _superseded(by_section: dict[int | None, list[Condition]], sections: set[int]) -> bool:
    """Photos of no known section stop counting once every section has been fully graded at a later visit."""
    after = by_section[None][-1].survey.date + SAME_VISIT
    return bool(sections) and all(
        any(row.is_graded and not row.gap and row.survey.date > after for row in by_section.get(section, []))
        for section in sections
    )
