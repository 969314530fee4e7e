"""The crack map for CAD, at real size. X is the station; the right of the centre line is down, as seen from above."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import shapely
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from shapely.geometry import shape

from inspection import units
from inspection.exports import lanes, traces
from inspection.exports.formats.dxf import Sheet
from inspection.exports.lists import assets, common
from inspection.exports.scope import Scope
from inspection.grading.cracks import GradedCrack
from inspection.models import Photo, Section
from inspection.wording import conditions as wording

# By rank, the pages' palette and the nearest AutoCAD colour.
TONES = ((201, 0xD466FF), (151, 0x3AA6FF), (40, 0xF5B201), (1, 0xEE2B42), (244, 0x7A0C2E))
INK, GREY, PALE = 7, 8, 9
LEADING, LETTER = 1.7, 0.8  # in text heights: between lines, and along one character
ROW_GAP = 11
LABELS = "CRACK-LABELS"


@dataclass
class Tally:
    """For the legend."""

    layers: dict[str, tuple[str, int, str]] = field(default_factory=dict)  # standard, rank and level
    lengths_m: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    scale_sources: set[str] = field(default_factory=set)
    left_out: int = 0


def write(scope: Scope, file: IO[bytes]) -> None:
    rows = list(assets.sections(scope))
    start_m = min((row.section.start_m for row in rows), default=0)
    end_m = max((row.section.end_m for row in rows), default=10)
    text_m = min(max((row.section.width_m for row in rows), default=10) / 5, (end_m - start_m) / 90)
    centres_m, bottom_m = _stacked((row.section for row in rows), ROW_GAP * text_m)
    with TemporaryFile("w+", encoding="utf-8", dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        sheet, tally = Sheet(scratch), Tally()
        for row in rows:
            _section(sheet, row, centres_m[row.section.pk], text_m)
        for traced in traces.traced(scope):
            if traced.on_section is None or traced.photo.section_id not in centres_m:
                tally.left_out += len(traced.cracks)
            else:
                _photo(sheet, traced, centres_m[traced.photo.section_id], tally)
        _stations(sheet, start_m, end_m, bottom_m - 2 * text_m, text_m)
        foot_m = _legend(sheet, scope, tally, (start_m, bottom_m - 9 * text_m), text_m)
        sheet.save(file, [(start_m - 5 * text_m, foot_m), (end_m + 5 * text_m, ROW_GAP * text_m)])


def _stacked(sections: Iterable[Section], gap_m: float) -> tuple[dict[int | None, float], float]:
    """The y of each section's centre line, and of the lowest edge."""
    centres_m: dict[int | None, float] = {}
    bottom_m = 0.0
    for number, lane in enumerate(lanes.in_rows(sections)):
        half_m = max(section.width_m for section in lane) / 2
        centre_m = bottom_m - gap_m - half_m if number else 0
        centres_m |= {section.pk: centre_m for section in lane}
        bottom_m = centre_m - half_m
    return centres_m, bottom_m


def _section(sheet: Sheet, row: assets.SectionRow, centre_m: float, text_m: float) -> None:
    section, layer = row.section, sheet.layer("sections", INK, weight=35)
    start_m, end_m, top_m = section.start_m, section.end_m, centre_m + section.width_m / 2
    outline = shapely.box(start_m, top_m - section.width_m, end_m, top_m)
    sheet.line(layer, outline.exterior.coords[:-1], closed=True)
    sheet.line(sheet.layer("centre-lines", PALE, weight=9), [(start_m, centre_m), (end_m, centre_m)])
    lines = [section.name, row.grade]
    if condition := row.finding and row.finding.condition:
        if condition.index is not None:
            lines[1] += f", {wording.index_name(condition)} {round(condition.index)}"
        lines += [
            common.standard_name(condition.standard),
            f"{condition.survey.date}, {wording.status(condition.survey)}",
        ]
    height_m = min(text_m, section.length_m / (LETTER * max(map(len, lines)) + 2))
    for number, words in enumerate(reversed(lines)):
        at = start_m + height_m / 2, top_m + (0.8 + number * LEADING) * height_m
        sheet.text(sheet.layer("section-names", INK), words, at, height_m)


def _photo(sheet: Sheet, traced: traces.Traced, centre_m: float, tally: Tally) -> None:
    def on_sheet(line: shapely.Geometry) -> np.ndarray:
        return np.asarray(shapely.get_coordinates(line) * (1, -1) + (0, centre_m))

    photo = traced.photo
    for ring in shapely.get_rings(shapely.get_parts(shape(photo.footprint))) if photo.footprint else []:
        sheet.line(sheet.layer("area-seen", GREY), on_sheet(ring)[:-1], closed=True)
    tally.scale_sources.add(photo.get_scale_source_display())
    assert traced.on_section is not None
    labels, height_m = sheet.layer(LABELS, INK, is_on=False), (photo.mm_per_px or 0) * max(photo.size_px) / 1e5
    sheet.text(labels, photo.name, (photo.station_m or 0, centre_m - photo.offset_m), 2 * height_m, centred=True)
    for crack, lines, (station_m, offset_m) in zip(traced.cracks, traced.on_section, traced.middles or [], strict=True):
        layer = _crack_layer(sheet, photo, crack, tally)
        tally.lengths_m[layer] += (crack.measured.length_mm or 0) / 1000
        for line in lines.geoms:
            sheet.line(layer, on_sheet(line))
        sheet.text(labels, _label(crack), (station_m, centre_m - offset_m), height_m)


def _crack_layer(sheet: Sheet, photo: Photo, crack: GradedCrack, tally: Tally) -> str:
    standard, level = photo.basis[0], crack.severity.level.name if crack.severity else "Not graded"
    colour, rgb = TONES[crack.rank]
    layer = sheet.layer(f"cracks-{standard}-{level}", colour, rgb=rgb, weight=35)
    tally.layers[layer] = standard, crack.rank, level
    return layer


def _label(crack: GradedCrack) -> str:
    gauged_mm = crack.measured.gauge_width_mm
    words = _("#%(number)d: gauged %(width)s") if gauged_mm else _("#%(number)d: mean %(width)s")
    width = units.width().show(gauged_mm or crack.mean_width_mm or 0, digits=2)
    return words % {"number": crack.crack.number, "width": width}


def _stations(sheet: Sheet, start_m: float, end_m: float, y_m: float, text_m: float) -> None:
    layer, unit = sheet.layer("stations", INK), sheet.unit
    least = 10 * text_m / unit.size
    step = next(s for s in (n * 10 ** math.floor(math.log10(least)) for n in (1, 2, 5, 10)) if s >= least)
    step_m = step * unit.size
    sheet.line(layer, [(start_m, y_m), (end_m, y_m)])
    for number in range(math.ceil(start_m / step_m - 1e-9), math.floor(end_m / step_m + 1e-9) + 1):
        station_m = number * step_m
        sheet.line(layer, [(station_m, y_m), (station_m, y_m - text_m)])
        sheet.text(layer, unit.show(station_m, digits=8), (station_m, y_m - 2.5 * text_m), text_m, centred=True)


def _legend(sheet: Sheet, scope: Scope, tally: Tally, at_m: tuple[float, float], text_m: float) -> float:
    """Returns the y of its foot."""
    layer, (x_m, y_m) = sheet.layer("legend", INK), at_m
    sheet.text(layer, _("Crack map: %(name)s") % {"name": scope.title}, at_m, 1.5 * text_m)
    keys = []
    for name, (standard, _rank, level) in sorted(tally.layers.items(), key=lambda item: item[1]):
        words = {"level": _(level), "standard": common.standard_name(standard)}
        length = units.length().show(tally.lengths_m[name])
        keys.append((name, _("%(level)s, %(standard)s: %(length)s drawn") % {**words, "length": length}))
    keys.append((sheet.layer("area-seen", GREY), _("Area seen. Nothing is known of the rest.")))
    y_m -= text_m
    for name, words_of_key in keys:
        y_m -= LEADING * text_m
        sheet.sample(name, layer, [(x_m, y_m + text_m / 2), (x_m + 4 * text_m, y_m + text_m / 2)])
        sheet.text(layer, words_of_key, (x_m + 5 * text_m, y_m), text_m)
    y_m -= text_m
    for note in _notes(sheet, tally):
        y_m -= LEADING * text_m
        sheet.text(layer, note, (x_m, y_m), text_m)
    return y_m - 2 * text_m


def _notes(sheet: Sheet, tally: Tally) -> list[str]:
    notes = []
    if count := tally.left_out:
        left_out = ngettext(
            "%d more crack is not drawn, as its photo has no place or no scale.",
            "%d more cracks are not drawn, as their photos have no place or no scale.",
            count,
        )
        notes.append(left_out % count)
    if tally.scale_sources:
        notes.append(_("Scale from: %(sources)s.") % {"sources": "; ".join(sorted(tally.scale_sources))})
    return [
        *notes,
        _("Real size: one drawing unit is 1 %(unit)s. Bends are drawn straight.") % {"unit": sheet.unit.symbol},
        _("Stations count from the asset's start. Its right side is at the bottom."),
        _("Turn on the layer %(layer)s for photos' names, and cracks' numbers and widths.") % {"layer": LABELS},
        _("Made by Crackline on %(day)s.") % {"day": timezone.localdate().isoformat()},
    ]
