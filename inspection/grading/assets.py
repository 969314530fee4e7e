"""An asset's standing and its sections' priorities, from its conditions."""

from collections import defaultdict
from datetime import timedelta

from inspection.condition import priorities, trends
from inspection.models import Asset, Band, Condition, Gap, Network
from inspection.models.outcomes import most_pressing

WORST_FIRST = [Band.POOR, Band.FAIR, Band.UNKNOWN, Band.GOOD]
DAYS_PER_MONTH = 365.25 / 12


def summarise_asset(asset: Asset) -> None:
    """A section stands at its latest graded survey: later photos that cannot be graded do not hide a known defect."""
    conditions = Condition.objects.filter(survey__asset=asset)
    history = list(conditions.select_related("survey").order_by("survey__date", "survey"))
    by_section: defaultdict[int | None, list[Condition]] = defaultdict(list)
    for condition in history:
        condition.survey.asset = asset
        by_section[condition.section_id].append(condition)
    sections = set(asset.sections.values_list("pk", flat=True))
    if None in by_section and _superseded(by_section, sections):
        del by_section[None]

    current = [rows[-1] for all_rows in by_section.values() if (rows := [row for row in all_rows if row.is_graded])]
    conditions.filter(is_current=True).update(is_current=False, loss_per_year=None, tier=None, score=None)
    for condition in current:
        _rank(condition, by_section[condition.section_id])

    latest = [rows[-1] for rows in by_section.values()]
    gaps = {condition.gap for condition in latest}
    if sections - by_section.keys():
        gaps.add(Gap.UNSEEN)
    asset.gap = most_pressing(gaps) if history else Gap.UNSURVEYED
    worst = min(current, key=badness, default=None)
    asset.band, asset.grade, asset.index = (worst.band, worst.grade, worst.index) if worst else (Band.UNKNOWN, "", None)
    if asset.band == Band.GOOD and (Gap.UNSEEN in gaps or any(row.band == Band.UNKNOWN for row in latest)):
        asset.band = Band.UNKNOWN
    asset.surveyed_on = history[-1].survey.date if history else None
    asset.due_on = asset.surveyed_on and asset.surveyed_on + timedelta(round(asset.interval_months * DAYS_PER_MONTH))
    asset.save(update_fields=["gap", "band", "grade", "index", "surveyed_on", "due_on"])
    Network.changed(asset.network_id)


def _superseded(by_section: dict[int | None, list[Condition]], sections: set[int]) -> bool:
    """Photos of no known section stop counting once every section has been graded on a later day."""
    day = by_section[None][-1].survey.date
    return bool(sections) and all(
        any(row.is_graded and row.survey.date > day for row in by_section.get(section, [])) for section in sections
    )


def _rank(condition: Condition, history: list[Condition]) -> None:
    comparable = [
        (row.survey.date, row.index)
        for row in history
        if row.index is not None and row.model_versions == condition.model_versions
    ]
    condition.is_current = True
    condition.loss_per_year = trends.loss_per_year(comparable)
    priority = priorities.assess(condition.facts)
    condition.tier, condition.score = (priority.tier, priority.score) if priority else (None, None)
    condition.save(update_fields=["is_current", "loss_per_year", "tier", "score"])


def badness(condition: Condition) -> tuple[float, ...]:
    """Sorts the worst first."""
    index = 100 if condition.index is None else condition.index
    return WORST_FIRST.index(Band(condition.band)), index, -condition.worst_rank, -condition.widest_mm
