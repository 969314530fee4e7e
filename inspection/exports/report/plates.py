"""The photos, the worst first."""

from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection.exports.report import pictures
from inspection.exports.report.blocks import (
    Block,
    Heading,
    Line,
    Paragraph,
    Plate,
    Plates,
    Table,
    joined,
    own,
    small,
    strong,
    tagged,
)
from inspection.exports.report.facts import WORST_FIRST, Facts
from inspection.grading.cracks import graded_cracks
from inspection.grading.photos import SKETCH_CRACKS
from inspection.models import Photo
from inspection.wording.conditions import is_by_mean_width, photo_label
from inspection.wording.figures import distance, percent, scale, width
from inspection.wording.severity import rule_fired

IN_PAIRS = 3
LABELLING = ("survey", "urgent", "worst_rank", "worst_level", "gap", "counted_share")


def blocks(facts: Facts) -> list[Block]:
    if not facts.photos:
        return [Heading(_("Photos")), Paragraph(_("This survey has no photos."))]
    plates = [_plate(photo, number) for number, photo in enumerate(facts.photos, 1)]
    paired = sum(bool(photo.crack_count) for photo in facts.photos[:IN_PAIRS])
    for plate, photo in zip(plates[:paired], facts.photos, strict=False):
        plate.caption.append(_worst_crack(photo))
    no_picture = _("No picture yet")
    return [
        Heading(_("Photos")),
        Paragraph(_introduction(facts)),
        _tally(facts),
        Plates(plates[:paired], True, no_picture),
        Plates(plates[paired:], False, no_picture),
    ]


def _introduction(facts: Facts) -> str:
    said = [_("The worst come first.")]
    if rest := facts.photo_count - len(facts.photos):
        counts = {"shown": len(facts.photos), "all": f"{facts.photo_count:,}", "rest": f"{rest:,}"}
        said = [_("The worst %(shown)d of %(all)s are pictured. The other %(rest)s count just as these do.") % counts]
    said.append(
        _("Lines mark the cracks that count in a photo, in the colour of their severity; violet ones have no severity.")
    )
    said.append(_("A photo has a scale bar only if it has a scale and was taken square-on."))
    return " ".join(said)


def _tally(facts: Facts) -> Table:
    every = facts.survey.photos.only(*LABELLING).order_by(*WORST_FIRST)
    counts, shown = (Counter((photo_label(each), each.tone) for each in photos) for photos in (every, facts.photos))
    rows = [(tagged(*finding), f"{count:,}", f"{shown[finding]:,}") for finding, count in counts.items()]
    return Table([(_("Worst finding"), 6), (_("Photos"), -1), (_("Pictured"), -1)], rows)


def _plate(photo: Photo, number: int) -> Plate:
    station = _("station %(at)s") % {"at": distance(photo.station_m)} if photo.station_m is not None else _("no place")
    caption: list[str | Line] = [
        strong(joined([_("Photo %(number)d") % {"number": number}, own(photo.section or ""), station])),
        tagged(joined([photo_label(photo), *_cracking(photo)]), photo.tone),
        small(joined([own(photo.name), _scale(photo), photo.get_reviewed_display()])),
    ]
    aspect = photo.width_px / photo.height_px
    return Plate(pictures.file_name(photo), aspect, pictures.cracks_svg(photo), pictures.scale_bar(photo), caption)


def _cracking(photo: Photo) -> list[str]:
    count = photo.crack_count
    return [
        _(photo.worst_level) if photo.urgent and photo.worst_rank else "",
        ngettext("%d crack", "%d cracks", count) % count if count else "",
        _("%(drawn)d drawn") % {"drawn": SKETCH_CRACKS} if count > SKETCH_CRACKS else "",
        _widest(photo) % {"width": width(photo.widest_mm)} if photo.widest_mm else "",
        _("length %(length)s") % {"length": distance(photo.booked_length_m)} if photo.booked_length_m else "",
        photo.get_gap_display() if photo.worst_rank or photo.urgent else "",
    ]


def _widest(photo: Photo) -> str:
    return _("mean width up to %(width)s") if is_by_mean_width(photo) else _("widest %(width)s")


def _scale(photo: Photo) -> str:
    if not photo.mm_per_px:
        return _("No scale")
    source = f"± {percent(photo.scale_uncertainty)}, {photo.get_scale_source_display()}"
    return (
        _("Tilted, so no scale bar (%(source)s)") % {"source": source}
        if photo.is_tilted
        else (f"{scale(photo.mm_per_px)} {source}")
    )


def _worst_crack(photo: Photo) -> str:
    graded = [
        each.severity for each in graded_cracks(photo, with_lines=False) if each.measured.counts and each.severity
    ]
    return rule_fired(max(graded, key=lambda each: (each.level.rank, each.value))) if graded else ""
