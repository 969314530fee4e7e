"""The columns that say where, when and by which standard, which most lists share."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspection import units
from inspection.condition import standards
from inspection.exports.columns import (
    AMOUNT,
    DAY,
    LENGTH,
    PERCENT,
    WHOLE,
    Column,
    Group,
    Source,
    figure,
    getter,
    labelled,
)
from inspection.models import Photo
from inspection.wording import conditions, money

PROVISIONAL = _("Figures are provisional until an engineer has signed their survey off: see Status.")
EMPTY = _("An empty cell means that nothing is known, not zero.")
STATIONS = _("Stations count from the asset's start, and offsets to the right of the section's centre line.")

ASSET = [Column(_("Asset"), "name"), Column(_("Asset code"), "code"), Column(_("Asset id"), "pk", WHOLE)]
SECTION = [Column(_("Section"), "name"), Column(_("Section id"), "pk", WHOLE)]
SURVEY = [
    Column(_("Survey date"), "date", DAY),
    Column(_("Survey id"), "pk", WHOLE),
    Column(_("Status"), conditions.status),
]
PHOTO = [Column(_("Photo"), "name"), Column(_("Photo id"), "pk", WHOLE)]
_scale_source = labelled("scale_source")
SCALE = [
    Column(_("Scale"), "mm_per_px", figure(5, "mm/px")),
    Column(_("Scale source"), lambda photo: _scale_source(photo) if photo.mm_per_px else _("no scale")),
    Column(_("Scale uncertainty"), lambda photo: photo.scale_uncertainty if photo.mm_per_px else None, PERCENT),
]


def standard_name(key: str) -> str:
    return standards.standard(key).name if key else ""


def model_of(photo: Photo) -> str:
    return f"{photo.analysis.method} {photo.analysis.model_version}" if photo.analysis else ""


def translated(source: Source) -> Callable[[Any], str]:
    """For the words of a standard's table."""
    get = getter(source)
    return lambda record: gettext(name) if (name := get(record)) else ""


def whereabouts(through: str = "") -> list[Group]:
    """Of a record that has a survey and a section."""
    return [
        Group(f"{through}survey.asset", ASSET),
        Group(f"{through}section", SECTION),
        Group(f"{through}survey", SURVEY),
    ]


def lengths_by_level(lengths_m: Callable[[Any], Sequence[float] | None]) -> list[Column]:
    def of_rank(rank: int) -> Callable[[Any], float | None]:
        return lambda record: found[rank - 1] if (found := lengths_m(record)) else None

    labels = _("Level 1 cracks"), _("Level 2 cracks"), _("Level 3 cracks"), _("Level 4 cracks")
    total = Column(_("Crack length"), lambda record: sum(found) if (found := lengths_m(record)) else None, LENGTH)
    return [total, *(Column(label, of_rank(rank), LENGTH) for rank, label in enumerate(labels, 1))]


def level_key(names: dict[int, str]) -> str:
    return ", ".join(f"{rank} = {gettext(name)}" for rank, name in names.items())


def priced_unit(basis: str) -> units.Unit:
    return money.unit_of(basis) or units.Unit(gettext("lump sum"), 1)


def priced_quantity(basis: Source) -> list[Column]:
    get = getter(basis)
    return [
        Column(_("Quantity"), lambda work: work.quantity / priced_unit(get(work)).size, AMOUNT),
        Column(_("Unit"), lambda work: priced_unit(get(work)).symbol),
    ]
