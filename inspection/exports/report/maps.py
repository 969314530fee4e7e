"""The crack map: a plan of the asset, then each section with its placed photos and their cracks."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from inspection.exports import lanes
from inspection.exports.report import strips, summary
from inspection.exports.report.blocks import (
    INK,
    Block,
    Drawing,
    Heading,
    Label,
    Line,
    Paragraph,
    colour,
    joined,
    own,
    strong,
    tagged,
)
from inspection.exports.report.canvas import HATCHED, Canvas
from inspection.exports.report.facts import WORST_FIRST, Facts
from inspection.exports.report.strips import ALONG_MM, AXIS_MM, MARGIN_MM, Strip
from inspection.models import Band, Photo, Section
from inspection.wording.conditions import label_of
from inspection.wording.figures import distance

ROW_MM, MOST_ROWS = 9, 20
CHARACTER_MM = 2.7  # of a label, in the widest script
PLACING = ("survey", "section", "station_m", "offset_m", "footprint", "urgent", "worst_rank", "gap", "counted_share")


def blocks(facts: Facts) -> list[Block]:
    placed: defaultdict[int | None, list[Photo]] = defaultdict(list)
    for photo in facts.survey.photos.exclude(station_m=None).only(*PLACING).order_by(*WORST_FIRST):
        placed[photo.section_id].append(photo)
    drawn = [each for section in facts.sections for each in _section(facts, section, placed[section.pk])]
    said = [_("Stations run to the right from the asset's start.")] if facts.sections else []
    if drawn:
        said += [_("Hatched surface was not measured; white was. The worst photos bear their numbers in this report.")]
        said += [_("Cracks are drawn for the photos that are pictured, and a dot marks a photo by its worst crack.")]
    if unplaced := facts.photo_count - sum(map(len, placed.values())):
        said.append(
            _("Not on the map, for lack of a place: %(photos)s. Their cracks count all the same.")
            % {"photos": summary.photo_count(unplaced)}
        )
    if not facts.sections:
        said.append(_("The asset has no sections to draw."))
    return [Heading(_("Crack map")), Paragraph(" ".join(said)), *_plan(facts), *drawn]


def _plan(facts: Facts) -> list[Block]:
    rows = lanes.in_rows(facts.sections)
    return [_plan_rows(facts, rows[first : first + MOST_ROWS]) for first in range(0, len(rows), MOST_ROWS)]


def _plan_rows(facts: Facts, rows: list[list[Section]]) -> Drawing:
    length_m = facts.survey.asset.length_m
    canvas, zoom, key = Canvas(len(rows) * ROW_MM + AXIS_MM), ALONG_MM / length_m, {}
    for number, row in enumerate(rows):
        for section in row:
            found = facts.by_section.get(section.pk)
            band, label = (found.band, label_of(found)) if found else (Band.UNKNOWN, _("Not seen"))
            key[label, band] = tagged(label, band)
            left, right, top = MARGIN_MM + section.start_m * zoom, MARGIN_MM + section.end_m * zoom, number * ROW_MM
            corners = (left, top + 0.5), (right, top + ROW_MM - 0.5)
            canvas.box(*corners, colour(band) if found else HATCHED, opacity=0.4 if found else 1, edge=INK)
            room = int((right - left) / CHARACTER_MM * (1.7 if section.name.isascii() else 1))
            if room > 3:
                canvas.labels.append(Label((left + right) / 2, top + ROW_MM / 2, own(Truncator(section).chars(room))))
    strips.stations(canvas, 0, length_m, zoom)
    return canvas.drawing(strong(_("Sections by grade")), list(key.values()), _("Only their lengths are to scale."))


def _section(facts: Facts, section: Section, photos: Sequence[Photo]) -> list[Drawing]:
    if not photos:
        return []
    whole, found, key = Strip.whole(section), facts.by_section.get(section.pk), _key(facts, section, photos)
    stretch = _("drawn %(times).1f times too wide for its length") % {"times": whole.stretch}
    caption = [
        _("%(width)s wide") % {"width": distance(section.width_m)},
        stretch if whole.stretch > 1.05 else _("to scale"),
        _("dashes part the sample units") if whole.unit_ends else "",
    ]
    title = [strong(own(section)), *([summary.grade(found)] if found else [])]
    drawings = [strips.draw(whole, facts, photos).drawing(title, key, joined(caption, "; ") + ".")]
    if detail := Strip.around_worst(whole, photos):
        title = [strong(_("%(section)s, around its worst photo") % {"section": own(section)})]
        across = _("To scale, and %(width)s across.") % {"width": distance(detail.right_m - detail.left_m)}
        drawings.append(strips.draw(detail, facts, detail.holding(photos)).drawing(title, key, across))
    return drawings


def _key(facts: Facts, section: Section, photos: Sequence[Photo]) -> list[Line]:
    found = facts.by_section.get(section.pk)
    levels = found.scheme.level_names if found and found.scheme else {}
    others = {Band.POOR: _("Urgent defect"), Band.GOOD: _("No cracks found"), Band.UNKNOWN: _("Could not tell")}
    tones = {photo.tone for photo in photos}
    return [tagged(_(name), rank) for rank, name in levels.items()] + [
        Line(name, dot=colour(band), is_ring=band == Band.GOOD) for band, name in others.items() if band in tones
    ]
