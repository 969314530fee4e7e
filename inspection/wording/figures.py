"""Figures in the reader's units. Every figure carries its unit, and every colour its label."""

from django.utils.html import format_html
from django.utils.translation import gettext as _

from inspection import units
from inspection.models import Asset, Condition, Gap, Photo
from inspection.wording import conditions

NONE = "–"


def distance(metres: float | None) -> str:
    return NONE if metres is None else units.length().show(metres)


def area(square_metres: float) -> str:
    return units.area().show(square_metres) if square_metres else NONE


def width(millimetres: float | None) -> str:
    return NONE if millimetres is None else units.width().show(millimetres)


def rough_width(millimetres: float) -> str:
    return units.width().show(millimetres, digits=2)


def scale(mm_per_px: float) -> str:
    return units.Unit("mm/px", 1).show(mm_per_px)


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def amount(value: float, by_length: bool) -> str:
    return (units.length() if by_length else units.area()).show(value)


def tag(label: str, tone: object) -> str:
    return format_html('<span class="tone tone-{}">{}</span>', tone, label)


def standing(record: Asset | Condition | Photo) -> str:
    """The record's grade, or why it has none."""
    if not isinstance(record, Photo):
        return tag(conditions.label_of(record), record.band)
    if record.stale or record.gap == Gap.WAITING:
        return tag(_("Regrading") if record.analysis_id else record.get_gap_display(), "busy")
    return tag(conditions.photo_label(record), record.tone)
