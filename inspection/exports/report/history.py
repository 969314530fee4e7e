"""The asset's surveys and repairs up to this survey, and what became of its cracks."""

from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection.exports.report import charts, summary
from inspection.exports.report.blocks import (
    Block,
    Callout,
    Cell,
    Heading,
    Paragraph,
    Table,
    joined,
    own,
    small,
    strong,
    tagged,
)
from inspection.exports.report.facts import Facts, surveys_until, works_of
from inspection.growth import listing
from inspection.lists import history
from inspection.models import Condition, WorkOrder
from inspection.models.growth import Change
from inspection.wording.conditions import status
from inspection.wording.figures import NONE, area, distance, percent


def blocks(facts: Facts) -> list[Block]:
    surveys = list(surveys_until(facts.survey))
    conditions = Condition.objects.filter(survey__in=surveys).select_related("section", "survey__asset")
    visits = history.visits(surveys, list(conditions))
    repairs = history.repairs(works_of(facts.survey).filter(done_on__lte=facts.survey.date))
    heading = Heading(_("History"))
    if len(visits) == 1 and not repairs:
        return [heading, Paragraph(_("This is the asset's first survey, so there is nothing to compare it with."))]
    data = history.charts(visits, repairs)
    differ = _("Different models analysed these surveys. A step from one model to another is no change in the surface.")
    columns = [(_("Date"), 3), (_("Worst section"), 6), (_("Crack length by severity"), 5), (_("Seen"), -4)]
    rows = [
        _visit(each) if isinstance(each, history.Visit) else _repair(each) for each in history.events(visits, repairs)
    ]
    return [
        heading,
        Paragraph(_("Surveys and finished works up to this survey, by the day that the photos were taken.")),
        Table(columns, rows),
        *_nets(facts),
        *([Callout(differ)] if data.get("models_differ") else []),
        *(charts.drawings(data) if data and len(data["cracking"]["labels"]) > 1 else []),
        *_growth(facts),
    ]


def _nets(facts: Facts) -> list[Block]:
    lines = [line for each in facts.conditions if (rating := each.rating) for line in rating.lines]
    said = _("These lengths include the cracks that the quantities book by area.")
    return [Paragraph(said, is_small=True)] if any(line.rule.quantity == "area" for line in lines) else []


def _visit(visit: history.Visit) -> list[Cell]:
    worst = visit.worst
    details = [own(worst), summary.banded_index(worst)] if worst else []
    seen = f"{area(visit.seen_m2)} ({percent(visit.share_seen)})" if visit.seen_m2 else NONE
    return [
        [strong(formats.date_format(visit.survey.date)), small(status(visit.survey))],
        [summary.grade(worst) if worst else _("No grade"), small(joined([*details, visit.gap]))],
        [tagged(f"{name}: {distance(metres)}", rank) for (rank, name), metres in visit.lengths_m] or NONE,
        [seen, small(summary.photo_count(visit.photo_count))],
    ]


def _repair(work: WorkOrder) -> list[Cell]:
    day = formats.date_format(work.done_on) if work.done_on else ""
    return [[strong(day), small(_("Work finished"))], [own(work.treatment), small(own(work.section))], NONE, NONE]


def _growth(facts: Facts) -> list[Block]:
    if not facts.photo_count or (growth := listing.summary(facts.survey)) is None:
        return []
    compared = ngettext("%(done)d of %(all)d photo compared.", "%(done)d of %(all)d photos compared.", growth.photos)
    said = [compared % {"done": growth.compared, "all": growth.photos}]
    said += [f"{why}: {count}." for why, count in growth.apart]
    said += [_("Nothing is known of change in those.")] * bool(growth.apart)
    said += [_("Comparing has failed, so these counts may be out of date.")] * growth.has_failed
    found: list[Block] = [Heading(_("Changes since earlier surveys"), 2), Paragraph(" ".join(said))]
    if not any(condition.changes for condition in facts.conditions):
        return found
    rows = [
        [own(each), *(str(each.changes.get(change, 0)) if each.changes else NONE for change in Change.values)]
        for each in facts.conditions
    ]
    meaning = _("Numbers of cracks, at spots that both visits show. A change within the error is not growth.")
    table = Table([(_("Section"), 2.5), *((str(change.label), -1) for change in Change)], rows)
    return [*found, table, Paragraph(meaning, is_small=True)]
