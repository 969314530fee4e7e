"""A stretch of one section, drawn with the surface seen and its cracks in place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from shapely.geometry import shape

from detection.surface import plane
from inspection import units
from inspection.exports.report.blocks import INK, Label, colour
from inspection.exports.report.canvas import HATCHED, WIDTH_MM, Canvas, ticks
from inspection.exports.report.facts import Facts
from inspection.grading import regions
from inspection.models import Band, Photo, Section
from inspection.models.photos import SKETCH_SIZE

MARGIN_MM, TOP_MM, AXIS_MM = 8, 2, 7
ALONG_MM = WIDTH_MM - 2 * MARGIN_MM
LEAST_ACROSS_MM, DETAIL_ACROSS_MM, MOST_ACROSS_MM = 22, 45, 70
LEAST_GAP_MM = 4  # between joints, or the ends of sample units
LEGIBLE_MM = 8  # a photo's length on the page, from which its cracks can be made out
MANY_DOTS, MOST_NUMBERS = 200, 12


@dataclass(frozen=True)
class Strip:
    section: Section
    start_m: float
    end_m: float
    left_m: float
    right_m: float

    @classmethod
    def whole(cls, section: Section) -> Self:
        return cls(section, section.start_m, section.end_m, -section.width_m / 2, section.width_m / 2)

    @classmethod
    def around_worst(cls, whole: Self, photos: Sequence[Photo]) -> Self | None:
        """None where it would show no more than the whole, or than the photo itself."""
        if not (photos[0].worst_rank and photos[0].footprint):
            return None
        start_m, left_m, end_m, right_m = shape(photos[0].footprint).bounds
        across_m = min(whole.section.width_m, 2 * max(end_m - start_m, right_m - left_m))
        along_m = across_m * ALONG_MM / DETAIL_ACROSS_MM
        if (end_m - start_m) * whole.zoom[0] >= LEGIBLE_MM or along_m > whole.section.length_m / 2:
            return None
        start_m = min(max((start_m + end_m - along_m) / 2, whole.start_m), whole.end_m - along_m)
        left_m = min(max((left_m + right_m - across_m) / 2, whole.left_m), whole.right_m - across_m)
        detail = cls(whole.section, start_m, start_m + along_m, left_m, left_m + across_m)
        return detail if len(detail.holding(photos)) > 1 else None

    @cached_property
    def zoom(self) -> np.ndarray:
        """Millimetres a metre, along and across."""
        across_m = self.right_m - self.left_m
        along = min(ALONG_MM / (self.end_m - self.start_m), MOST_ACROSS_MM / across_m)
        return np.array([along, max(along, LEAST_ACROSS_MM / across_m)])

    @property
    def stretch(self) -> float:
        return float(self.zoom[1] / self.zoom[0])

    @property
    def unit_ends(self) -> list[np.ndarray]:
        layout = self.section.layout
        return self.across(layout.unit_length_m, layout.count) if layout else []

    def on_page(self, points_m: object) -> np.ndarray:
        return (np.asarray(points_m, float) - (self.start_m, self.left_m)) * self.zoom + (MARGIN_MM, TOP_MM)

    def holding(self, photos: Sequence[Photo]) -> list[Photo]:
        window = shapely.box(self.start_m, self.left_m, self.end_m, self.right_m)
        return [photo for photo in photos if window.intersects(_place(photo))]

    def across(self, step_m: float, count: int) -> list[np.ndarray]:
        """The lines that cut the section into `count` steps, if they are far enough apart to see."""
        cuts = (
            self.section.start_m + n * step_m for n in range(1, count if step_m * self.zoom[0] > LEAST_GAP_MM else 0)
        )
        return [self.on_page([(at, self.left_m), (at, self.right_m)]) for at in cuts if self.start_m < at < self.end_m]


def draw(strip: Strip, facts: Facts, photos: Sequence[Photo]) -> Canvas:
    """`photos` come the worst first, and the worst are drawn on top."""
    first, second = strip.on_page([(strip.start_m, strip.left_m), (strip.end_m, strip.right_m)]).tolist()
    canvas, shown = Canvas(second[1] + AXIS_MM + 1), {photo.pk for photo in photos}
    pictured = [photo for photo in facts.photos if photo.pk in shown]
    canvas.box(first, second, HATCHED)
    is_legible = {photo.pk: _footprint(canvas, strip, photo) >= LEGIBLE_MM for photo in photos}
    _divisions(canvas, strip)
    for photo in reversed(pictured):
        _cracks(canvas, strip, photo)
    canvas.clip(first, second)
    canvas.box(first, second, "none", edge=INK)

    dotted = [photo for photo in photos if not is_legible[photo.pk] or _looks_sound(facts, photo)]
    for photo in reversed(dotted):
        at = np.clip(_middle(strip, photo), first, second)
        canvas.dot(at, colour(photo.tone), 0.9 if len(dotted) < MANY_DOTS else 0.45, is_ring=photo.tone == Band.GOOD)
    for photo in pictured[:MOST_NUMBERS]:
        _number(canvas, np.clip(_middle(strip, photo), first, second), facts.numbers[photo.pk], photo.tone)
    stations(canvas, strip.start_m, strip.end_m, strip.zoom[0])
    return canvas


def _place(photo: Photo) -> shapely.Geometry:
    return shape(photo.footprint) if photo.footprint else shapely.Point(photo.station_m or 0, photo.offset_m)


def _middle(strip: Strip, photo: Photo) -> np.ndarray:
    return strip.on_page(_place(photo).centroid.coords[0])


def _looks_sound(facts: Facts, photo: Photo) -> bool:
    """Though it is not known to be: no crack of it is drawn."""
    return photo.tone != Band.GOOD and not (photo.tone == photo.worst_rank and photo.pk in facts.numbers)


def _footprint(canvas: Canvas, strip: Strip, photo: Photo) -> float:
    """Returns its length on the page."""
    rings = [strip.on_page(ring.coords) for ring in shapely.get_rings(shapely.get_parts(_place(photo)))]
    canvas.area(rings, "white", edge="#c2c9d3")
    return float(np.ptp(np.vstack(rings)[:, 0])) if rings else 0


def _cracks(canvas: Canvas, strip: Strip, photo: Photo) -> None:
    if not (photo.footprint and (calibration := photo.calibration)):
        return
    matrix, to_px = regions.to_section(photo, calibration), max(photo.size_px) / SKETCH_SIZE
    for rank, path in photo.sketch:
        lines = (np.array([pair.split(",") for pair in line.split()], float) for line in path.split("M")[1:])
        canvas.lines((strip.on_page(plane.apply(matrix, to_px * line)) for line in lines), colour(rank), width_mm=0.25)


def _divisions(canvas: Canvas, strip: Strip) -> None:
    if (grid := strip.section.grid) and (joints := strip.across(grid.slab_length_m, grid.rows)):
        offsets = (n * grid.slab_width_m - strip.section.width_m / 2 for n in range(1, grid.columns))
        joints += [strip.on_page([(strip.start_m, offset), (strip.end_m, offset)]) for offset in offsets]
        canvas.lines(joints, "#98a2b1", width_mm=0.1)
    canvas.lines(strip.unit_ends, "#98a2b1", dashed=True)


def _number(canvas: Canvas, at: np.ndarray, number: int, tone: object) -> None:
    """On the photo's own spot. Where two would collide, the worse keeps its number."""
    x, y = at.tolist()
    if all(abs(x - each.x_mm) > 5.5 or abs(y - each.y_mm) > 3.6 for each in canvas.labels):
        canvas.labels.append(Label(x, y, str(number), dot=colour(tone), is_ring=tone == Band.GOOD))


def stations(canvas: Canvas, start_m: float, end_m: float, zoom: float) -> None:
    unit, y = units.length(), canvas.height_mm - AXIS_MM + 1
    length_mm = (end_m - start_m) * zoom
    canvas.lines([[(MARGIN_MM, y), (MARGIN_MM + length_mm, y)]])
    for shown in ticks(start_m / unit.size, end_m / unit.size, least=max(1, int(length_mm / 36))):
        x = MARGIN_MM + (shown * unit.size - start_m) * zoom
        canvas.lines([[(x, y), (x, y + 1.2)]])
        canvas.labels.append(Label(x, y + 3.2, unit.show(shown * unit.size, digits=6)))
