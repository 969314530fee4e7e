"""The crack map: a plan of the asset, then each section with its placed photos and their cracks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from shapely.geometry import shape

from detection.surface import plane
from inspection import units
from inspection.exports.report import summary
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
from inspection.exports.report.canvas import HATCHED, WIDTH_MM, Canvas, ticks
from inspection.exports.report.facts import WORST_FIRST, Facts
from inspection.grading import regions
from inspection.models import Band, Photo, Section
from inspection.models.photos import SKETCH_SIZE
from inspection.templatetags.figures import distance
from inspection.wording.conditions import label_of

MARGIN_MM, AXIS_MM = 8, 7
LEAST_ACROSS_MM, MOST_ACROSS_MM = 22, 70
ROW_MM, MOST_ROWS = 9, 20
CHARACTER_MM = 2.4  # of a label, in the widest script
DOT_BELOW_MM = 3  # a footprint that is smaller on the page gets a dot, to be found by
PLACING = ("survey", "section", "station_m", "offset_m", "footprint", "urgent", "worst_rank", "gap", "counted_share")


@dataclass(frozen=True)
class Strip:
    """From a section's stations and offsets to the page."""

    section: Section

    @cached_property
    def zoom(self) -> np.ndarray:
        """Millimetres a metre, along and across."""
        along = min((WIDTH_MM - 2 * MARGIN_MM) / self.section.length_m, MOST_ACROSS_MM / self.section.width_m)
        return np.array([along, max(along, LEAST_ACROSS_MM / self.section.width_m)])

    def on_page(self, points_m: object) -> np.ndarray:
        corner_m = self.section.start_m, -self.section.width_m / 2
        return (np.asarray(points_m, float) - corner_m) * self.zoom + (MARGIN_MM, 3)


def blocks(facts: Facts) -> list[Block]:
    placed: defaultdict[int | None, list[Photo]] = defaultdict(list)
    for photo in facts.survey.photos.exclude(station_m=None).only(*PLACING).order_by(*WORST_FIRST):
        placed[photo.section_id].append(photo)
    strips = [_section(facts, section, placed[section.pk]) for section in facts.sections if section.pk in placed]
    said = [_("Stations run to the right from the asset's start.")] if facts.sections else []
    if strips:
        said += [_("Hatched surface was not measured; white was. Numbers are those of the photos in this report.")]
        said += [_("Cracks are drawn for the photos that are pictured, and a dot marks a photo by its worst crack.")]
    if unplaced := facts.photo_count - sum(map(len, placed.values())):
        said.append(
            _("Not on the map, for lack of a place: %(photos)s. Their cracks count all the same.")
            % {"photos": summary.photo_count(unplaced)}
        )
    if not facts.sections:
        said.append(_("The asset has no sections to draw."))
    return [Heading(_("Crack map")), Paragraph(" ".join(said)), *_plan(facts), *strips]


def _plan(facts: Facts) -> list[Block]:
    """Sections that share stations, such as a span's deck and its girders, go in rows one below the other."""
    rows: list[list[Section]] = []
    for section in facts.sections:
        if not (row := next((each for each in rows if each[-1].end_m <= section.start_m + 0.05), [])):
            rows.append(row)
        row.append(section)
    return [_plan_rows(facts, rows[first : first + MOST_ROWS]) for first in range(0, len(rows), MOST_ROWS)]


def _plan_rows(facts: Facts, rows: list[list[Section]]) -> Drawing:
    length_m = facts.survey.asset.length_m
    canvas, zoom, key = Canvas(len(rows) * ROW_MM + AXIS_MM), (WIDTH_MM - 2 * MARGIN_MM) / length_m, {}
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
    _stations(canvas, 0, length_m, zoom)
    return canvas.drawing(strong(_("Sections by grade")), list(key.values()), _("Widths are not to scale."))


def _section(facts: Facts, section: Section, photos: Sequence[Photo]) -> Drawing:
    strip, half_m = Strip(section), section.width_m / 2
    corners = strip.on_page([(section.start_m, -half_m), (section.end_m, half_m)]).tolist()
    canvas = Canvas(corners[1][1] + AXIS_MM + 1)
    canvas.box(corners[0], corners[1], HATCHED, edge=INK)
    dotted = [photo for photo in photos if _footprint(canvas, strip, photo) < DOT_BELOW_MM or not photo.worst_rank]
    _divisions(canvas, strip)
    for photo in reversed(dotted):
        canvas.dot(_middle(strip, photo), colour(photo.tone), 0.9 if len(dotted) < 200 else 0.45)
    pictured = [photo for photo in facts.photos if photo.section_id == section.pk and photo.station_m is not None]
    for photo in reversed(pictured):
        _cracks(canvas, strip, photo)
    _numbers(canvas, [(_middle(strip, photo), facts.numbers[photo.pk]) for photo in pictured])
    _stations(canvas, section.start_m, section.end_m, strip.zoom[0])

    stretch = strip.zoom[1] / strip.zoom[0]
    caption = [
        _("%(width)s wide") % {"width": distance(section.width_m)},
        _("widths are drawn %(times).1f times too large") % {"times": stretch} if stretch > 1.05 else _("to scale"),
        _("dashes part the sample units") if section.layout and section.layout.count > 1 else "",
    ]
    found = facts.by_section.get(section.pk)
    title = [strong(own(section)), *([summary.grade(found)] if found else [])]
    return canvas.drawing(title, _key(facts, section, photos), joined(caption, "; ") + ".")


def _key(facts: Facts, section: Section, photos: Sequence[Photo]) -> list[Line]:
    found = facts.by_section.get(section.pk)
    levels = found.scheme.level_names if found and found.scheme else {}
    others = {Band.POOR: _("Urgent defect"), Band.GOOD: _("No cracks found"), Band.UNKNOWN: _("Could not tell")}
    tones = {photo.tone for photo in photos}
    return [tagged(_(name), rank) for rank, name in levels.items()] + [
        tagged(name, band) for band, name in others.items() if band in tones
    ]


def _middle(strip: Strip, photo: Photo) -> list[float]:
    seen = shape(photo.footprint) if photo.footprint else None
    return list(strip.on_page(seen.centroid.coords[0] if seen else (photo.station_m, photo.offset_m)))


def _footprint(canvas: Canvas, strip: Strip, photo: Photo) -> float:
    """Returns its length on the page."""
    parts = shapely.get_parts(shape(photo.footprint)) if photo.footprint else []
    rings = [strip.on_page(ring.coords) for ring in shapely.get_rings(parts)] if len(parts) else []
    canvas.area(rings, "white", edge="#98a2b1")
    return float(np.ptp(np.vstack(rings)[:, 0])) if rings else 0


def _cracks(canvas: Canvas, strip: Strip, photo: Photo) -> None:
    if not (photo.footprint and (calibration := photo.calibration)):
        return
    matrix, to_px = regions.to_section(photo, calibration), max(photo.size_px) / SKETCH_SIZE
    for rank, path in photo.sketch:
        lines = (np.array([pair.split(",") for pair in line.split()], float) for line in path.split("M")[1:])
        canvas.lines((strip.on_page(plane.apply(matrix, to_px * line)) for line in lines), colour(rank), width_mm=0.25)


def _divisions(canvas: Canvas, strip: Strip) -> None:
    section, half_m = strip.section, strip.section.width_m / 2

    def across(step_m: float, count: int) -> list[np.ndarray]:
        stations = (section.start_m + n * step_m for n in range(1, count if step_m * strip.zoom[0] > 2 else 0))
        return [strip.on_page([(station, -half_m), (station, half_m)]) for station in stations]

    if (grid := section.grid) and (joints := across(grid.slab_length_m, grid.rows)):
        offsets = (n * grid.slab_width_m - half_m for n in range(1, grid.columns))
        joints += [strip.on_page([(section.start_m, offset), (section.end_m, offset)]) for offset in offsets]
        canvas.lines(joints, width_mm=0.08)
    if layout := section.layout:
        canvas.lines(across(layout.unit_length_m, layout.count), width_mm=0.2, dashed=True)


def _numbers(canvas: Canvas, marks: list[tuple[list[float], int]]) -> None:
    """Where two would collide, the worse photo keeps its number."""
    for (x, y), number in marks:
        is_clear = all(abs(x - each.x_mm) > 4.5 or abs(y - 2.4 - each.y_mm) > 2.6 for each in canvas.labels)
        if is_clear and 0 < x < WIDTH_MM and 0 < y < canvas.height_mm:
            canvas.labels.append(Label(float(x), float(y) - 2.4, str(number)))


def _stations(canvas: Canvas, start_m: float, end_m: float, zoom: float) -> None:
    unit, y = units.length(), canvas.height_mm - AXIS_MM + 1
    length_mm = (end_m - start_m) * zoom
    canvas.lines([[(MARGIN_MM, y), (MARGIN_MM + length_mm, y)]])
    for shown in ticks(start_m / unit.size, end_m / unit.size, least=max(1, int(length_mm / 36))):
        x = MARGIN_MM + (shown * unit.size - start_m) * zoom
        canvas.lines([[(x, y), (x, y + 1.2)]])
        canvas.labels.append(Label(x, y + 3.2, unit.show(shown * unit.size, digits=6)))
