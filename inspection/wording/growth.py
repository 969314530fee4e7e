"""What became of a crack, in the reader's units."""

from typing import Any

from django.utils.translation import gettext as _

from inspection import units
from inspection.models.growth import Change, CrackChange


def growth_of(change: CrackChange) -> str:
    """The added length is only what the earlier photo shows to have been sound, so it is a lower limit."""
    if change.overruled_by:
        return _("Not growth, says %(name)s.") % {"name": change.overruled_by}
    if change.change == Change.REPAIRED:
        return _("Sealed since.") if change.numbers else _("It no longer shows.")
    if change.change == Change.NOT_SEEN:
        return _("The earlier photo cannot tell.") if change.numbers else _("The later photo cannot tell.")
    if change.change == Change.UNCHANGED:
        return _("No change beyond the error.") if change.numbers else _("It still shows, but was not traced.")
    said = []
    if change.added_px:
        length = _length(change.added_mm, change.added_px)
        if change.added_mm and change.added_error_mm:
            error = f"{100 * change.added_error_mm / change.added_mm:.2g}%"
            length = _("%(length)s (scale ± %(error)s)") % {"length": length, "error": error}
        longer = _("At least %(length)s long.") if change.change == Change.NEW else _("At least %(length)s longer.")
        said.append(longer % {"length": length})
    if change.widened_px:
        wider = _width(change.widened_mm, change.widened_error_mm, change.widened_px, change.widened_error_px)
        said.append(_("%(width)s wider.") % {"width": wider})
    if change.was_rejected:
        said.append(_("It was rejected at the earlier date."))
    return " ".join(said)


def length_in(reading: dict[str, Any]) -> str:
    length = _length(reading["length_mm"], reading["length_px"])
    return _("%(length)s (part)") % {"length": length} if reading["is_part"] else length


def width_in(reading: dict[str, Any]) -> str:
    return _width(reading["width_mm"], reading["error_mm"], reading["width_px"], reading["error_px"])


def _length(mm: float | None, px: float) -> str:
    return units.span(mm) if mm else units.PIXELS.show(px)


def _width(mm: float | None, error_mm: float | None, px: float, error_px: float) -> str:
    unit, value, error = (units.width(), mm, error_mm or 0) if mm else (units.PIXELS, px, error_px)
    return f"{unit.number(value, digits=2)}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{unit.show(error, digits=2)}"
