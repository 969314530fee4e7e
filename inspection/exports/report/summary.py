"""What was found, and what could not be told."""

from django.db.models import Count
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection.condition.priorities import Hazard
from inspection.editing import placing
from inspection.exports.report.blocks import (
    Block,
    Bullets,
    Callout,
    Cell,
    Heading,
    Line,
    Paragraph,
    Table,
    joined,
    own,
    small,
    strong,
    tagged,
)
from inspection.exports.report.facts import Facts, defects_of
from inspection.models import Band, Condition, Gap
from inspection.wording import conditions, priorities, ratings
from inspection.wording.figures import NONE, area, distance, percent, rough_width

MOST_DEFECTS = 100
MOST_EARLIER_RATINGS = 5


def blocks(facts: Facts) -> list[Block]:
    notes = facts.survey.notes.splitlines()
    return [
        Heading(_("Summary")),
        Paragraph(_findings(facts)),
        *(_hazard(condition, hazard) for condition in facts.conditions if (hazard := condition.hazard)),
        *([_sections(facts)] if facts.conditions or facts.sections else []),
        *([Paragraph(terms, is_small=True)] if (terms := conditions.terms(facts.conditions)) else []),
        *_gaps(facts),
        *_defects(facts),
        *_ratings(facts),
        *([Heading(_("Notes on the survey"), 2), *(Paragraph(own(line)) for line in notes if line)] if notes else []),
    ]


def grade(condition: Condition) -> Line:
    return tagged(conditions.label_of(condition), condition.band)


def banded_index(condition: Condition) -> str:
    return "" if condition.index is None else _banded(condition.index_range)


def _banded(index_range: tuple[float, ...]) -> str:
    low, index, high = (floatformat(each, 0) for each in index_range)
    return f"{index} ({low}–{high})"


def photo_count(count: int) -> str:
    return ngettext("%s photo", "%s photos", count) % f"{count:,}"


def _findings(facts: Facts) -> str:
    visit = facts.visit
    if not facts.photo_count:
        return _("This survey has no photos. Nothing was inspected, so it says nothing of the asset's condition.")
    said = [_("The survey has %(photos)s.") % {"photos": photo_count(facts.photo_count)}]
    if visit.seen_m2:
        seen = _("The area measured is %(area)s, which is %(share)s of the sections photographed.")
        said.append(seen % {"area": area(visit.seen_m2), "share": percent(visit.share_seen)})
    if worst := visit.worst:
        names = {"section": own(worst), "grade": conditions.label_of(worst), "name": conditions.index_name(worst)}
        said.append(_("The worst grade is “%(grade)s”, in %(section)s.") % names)
        if worst.index is not None:
            said.append(_("Its %(name)s is %(index)s.") % {**names, "index": banded_index(worst)})
        if mean := visit.mean_index:
            weighted = _("Over %(count)d sections, weighted by area, the mean index is %(index)s.")
            said.append(weighted % {"count": mean.count, "index": _banded(mean.range)})
        if count := len(facts.unseen) + sum(bool(each.section_id and not each.is_graded) for each in facts.conditions):
            ungraded = ngettext(
                "%d section has no grade, and may be worse.", "%d sections have no grade, and may be worse.", count
            )
            said.append(ungraded % count)
    else:
        said.append(_("No section could be graded. That does not mean that the surface is sound."))
    if count := visit.growing:
        said.append(ngettext("%d crack is new or has grown.", "%d cracks are new or have grown.", count) % count)
    if count := sum(bool(condition.tier) for condition in facts.conditions):
        said.append(
            ngettext("Work is recommended in %d section.", "Work is recommended in %d sections.", count) % count
        )
    return " ".join(said)


def _hazard(condition: Condition, hazard: Hazard) -> Block:
    said = [_("A matter of safety in %(section)s.") % {"section": own(condition)}]
    if hazard != Hazard.URGENT and condition.scheme and condition.worst_rank:
        said.append(
            _("Its worst crack is %(level)s.") % {"level": _(condition.scheme.level_names[condition.worst_rank])}
        )
    if hazard != Hazard.URGENT and condition.widest_mm:
        said.append(_("The widest is %(width)s.") % {"width": conditions.widest(condition)})
    return Callout(" ".join([*said, str(priorities.HAZARDS[hazard])]))


def _sections(facts: Facts) -> Table:
    rows: list[list[Cell]] = []
    for section in facts.sections:
        name = [strong(own(section)), small(f"{distance(section.start_m)} – {distance(section.end_m)}")]
        found = facts.by_section.get(section.pk)
        rows.append([name, *(_cells(found) if found else [tagged(_("Not seen"), Band.UNKNOWN), NONE, NONE, NONE])])
    if loose := facts.by_section.get(None):
        rows.append([strong(str(loose)), *_cells(loose)])
    return Table(
        [(_("Section"), 5), (_("Grade"), 6), (_("Index or width"), 4.5), (_("Seen"), -3), (_("Photos"), -2)], rows
    )


def _cells(condition: Condition) -> list[Cell]:
    figure: Cell = NONE
    if condition.index is not None:
        figure = [strong(banded_index(condition)), small(conditions.index_name(condition))]
    elif condition.widest_mm:
        figure = [strong(rough_width(condition.widest_mm)), small(conditions.width_name(condition))]
    share = _("%(share)s of it") % {"share": percent(condition.share_seen)} if condition.seen_m2 else ""
    standard = own(condition.scheme.standard.name) if condition.scheme else ""
    gap = condition.get_gap_display() if condition.is_graded else ""
    return [
        [grade(condition), small(joined([standard, gap]))],
        figure,
        [area(condition.seen_m2), small(share)],
        f"{condition.photo_count:,}",
    ]


def _gaps(facts: Facts) -> list[Block]:
    counts = dict(facts.survey.photos.order_by().values_list("gap").annotate(Count("pk")))
    said = [f"{gap.label}: {photo_count(counts[gap])}." for gap in Gap if gap in counts]
    if count := len(facts.unseen):
        said.append(ngettext("%d section has no photo.", "%d sections have no photos.", count) % count)
    if facts.sections and (loose := facts.by_section.get(None)):
        said.append(f"{Gap.LOOSE.label}: {photo_count(loose.photo_count)}.")
    if count := placing.strays(facts.survey).count():
        said.append(_("Taken far from the asset, by the camera's position, but counted: %s.") % photo_count(count))
    if names := [own(each) for each in facts.conditions if conditions.is_glimpse(each)]:
        said.append(_("The index is a rough guide where less than a sample unit was seen: %s.") % joined(names, ", "))
    if facts.visit.seen_m2 and facts.visit.share_seen < 0.99:
        said.append(_("The surface between the photos was not seen. The figures hold for the area seen alone."))
    if count := sum(condition.to_check for condition in facts.conditions):
        said.append(conditions.to_check(count))
    if not said:
        return []
    meaning = _("None of these means “no cracks”. A photo without a scale adds to no quantity.")
    return [Heading(_("What this survey could not tell"), 2), Bullets(said), Paragraph(meaning, is_small=True)]


def _defects(facts: Facts) -> list[Block]:
    defects = defects_of(facts.survey).select_related("photo__section")
    rows: list[list[Cell]] = [
        [
            [strong(str(each)), *([tagged(_("Urgent"), Band.POOR)] if each.urgent else [])],
            own(each.quantity),
            own(each.note),
            [own(each.photo.section or ""), small(_reference(facts, each.photo_id, each.photo.name))],
        ]
        for each in defects[:MOST_DEFECTS]
    ]
    if not rows:
        return []
    said = _("These were logged by an engineer, and enter no index.")
    if (count := defects.count()) > len(rows):
        said += " " + _("%(listed)d of %(all)d are listed, the urgent first.") % {"listed": len(rows), "all": count}
    return [
        Heading(_("Other defects"), 2),
        Table([(_("Defect"), 4), (_("Quantity"), 2.5), (_("Note"), 7), (_("Where"), 5)], rows),
        Paragraph(said, is_small=True),
    ]


def _ratings(facts: Facts) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            strong(latest.get_series_display()),
            [ratings.rating(latest), *([tagged(_("Safety: 4 or less"), Band.POOR)] if latest.is_unsafe else [])],
            joined([ratings.rating(each) for each in earlier[:MOST_EARLIER_RATINGS]]) or NONE,
        ]
        for latest, earlier in ratings.by_series(facts.survey.asset)
    ]
    if not rows:
        return []
    said = _("These are other people's ratings. They enter no grade, and are no part of what is signed off.")
    return [
        Heading(_("From the inventory"), 2),
        Table([(_("Rating"), 4), (_("Latest"), 6), (_("Earlier"), 6)], rows),
        Paragraph(said, is_small=True),
    ]


def _reference(facts: Facts, photo_id: int, name: str) -> str:
    number = facts.numbers.get(photo_id)
    return joined([_("Photo %(number)d") % {"number": number} if number else "", own(name)])
