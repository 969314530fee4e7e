"""Turns lines into the pixels that they cover, with each pixel's exact share of area."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detection.results import Pixels
from detection.synthetic.lines import Line
from detection.synthetic.noise import Field, Shape, heading

STRIP_PIXELS = 4_000_000
BATCH_PIXELS = 100_000
PIXEL_REACH = 0.71  # from a pixel's centre to its corner


@dataclass(frozen=True)
class Stroke:
    """The pixels on and beside some lines. Every array has one value for each pixel."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    offset_x: Field  # from the nearest point of the centre line
    offset_y: Field
    half_width: Field
    along: Field  # distance along the lines, laid end to end
    slope: Field  # the smaller of the sine and cosine of the line's direction

    @property
    def distance(self) -> Field:
        return np.sqrt(self.offset_x**2 + self.offset_y**2)

    def coverage(self, grow_px: Field | float = 0) -> Field:
        """The share of each pixel that is covered when both edges are moved out by `grow_px`."""
        half_width, distance = np.maximum(self.half_width + grow_px, 0), self.distance
        return self._share_below(half_width - distance) - self._share_below(-half_width - distance)

    def side(self, angle_deg: float) -> Field:
        """-1 at the edge that lies away from an angle, 1 at the edge that lies towards it."""
        x, y = heading(angle_deg).tolist()
        return ((self.offset_x * x + self.offset_y * y) / np.maximum(self.half_width, 0.7)).clip(-1, 1)

    def read(self, image: Pixels) -> Field:
        return image[self.rows, self.columns].astype(np.float32)

    def write(self, image: Pixels, colours: Field) -> None:
        image[self.rows, self.columns] = (colours + 0.5).clip(0, 255).astype(np.uint8)

    def _share_below(self, edge: Field) -> Field:
        """A square pixel, seen across a slanted edge, is a trapezoid; this is its integral."""
        short = np.maximum(self.slope, 1e-3)
        long = np.sqrt(1 - short**2)
        rest = np.maximum((long + short) / 2 - np.abs(edge), 0)
        corner = np.minimum(rest, short)
        beyond = (corner**2 / (2 * short) + rest - corner) / long
        return np.where(edge > 0, 1 - beyond, beyond)


def mix(under: Field, over: ArrayLike, alpha: Field) -> Field:
    """Blend a stroke's (n, 3) colours."""
    return under + (np.asarray(over, dtype=np.float32) - under) * alpha[:, None]


def strokes(shape: Shape, lines: Sequence[Line], *, margin_px: float = 0) -> Iterator[Stroke]:
    """The pixels within `margin_px` of the lines' edges, a strip of the image at a time."""
    if not lines:
        return
    margin_px += PIXEL_REACH
    legs = _short_legs(lines)
    x, y, dx, dy, half_width, swell, _ = legs
    reach = np.maximum(np.abs(dx), np.abs(dy)) / 2 + half_width + np.maximum(swell, 0) + margin_px
    radius = np.ceil(reach - 0.5).astype(int)
    in_view = (x + dx / 2 + reach > 0) & (x + dx / 2 - reach < shape[1])
    strip_rows = max(1, STRIP_PIXELS // shape[1])
    for top in range(0, shape[0], strip_rows):
        bottom = min(shape[0], top + strip_rows)
        near = in_view & (y + dy / 2 + reach > top) & (y + dy / 2 - reach < bottom)
        if near.any():
            stroke = _strip(legs[:, near], radius[near], top, bottom, shape[1], margin_px)
            if len(stroke.rows):
                yield stroke


def _short_legs(lines: Sequence[Line]) -> Field:
    """Rows of x, y, dx, dy, half width, its change and distance along, for legs about as long as they are wide."""
    knots = np.column_stack(
        [np.concatenate([line.points for line in lines]), np.concatenate([line.widths_px for line in lines]) / 2]
    )
    joined = np.ones(len(knots) - 1, dtype=bool)
    joined[np.cumsum([len(line.points) for line in lines[:-1]], dtype=int) - 1] = False
    starts, steps = knots[:-1][joined], np.diff(knots, axis=0)[joined]
    counts = (np.hypot(steps[:, 0], steps[:, 1]) / (5 + 2 * starts[:, 2])).astype(int) + 1
    index = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    steps = (steps / counts[:, None]).repeat(counts, axis=0)
    starts = starts.repeat(counts, axis=0) + steps * index[:, None]
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    return np.array([*starts.T[:2], *steps.T[:2], starts[:, 2], steps[:, 2], lengths.cumsum() - lengths])


def _strip(legs: Field, radius: NDArray[np.intp], top: int, bottom: int, width: int, margin_px: float) -> Stroke:
    """Each pixel goes to the leg that it lies deepest in."""
    batches = []
    for size in np.unique(radius).tolist():
        chosen = np.flatnonzero(radius == size)
        step = max(1, BATCH_PIXELS // (2 * size + 1) ** 2)
        for first in range(0, len(chosen), step):
            batch = chosen[first : first + step]
            leg, *rest = _pixels_near(legs[:, batch], size, (top, bottom, width), margin_px)
            batches.append((batch[leg], *rest))
    leg, flat, depth = (np.concatenate(values) for values in zip(*batches, strict=True))
    deepest = np.zeros((bottom - top) * width, dtype=np.float32)
    np.maximum.at(deepest, flat, depth)
    wins = np.flatnonzero(depth == deepest[flat])
    rows, columns = np.divmod(flat[wins], width)
    rows += top
    x, y, dx, dy, half_width, swell, along = legs.take(leg[wins], axis=1)
    share, offset_x, offset_y = _project(columns - x, rows - y, dx, dy)
    length = np.sqrt(dx**2 + dy**2) + 1e-9
    slope = np.minimum(np.abs(dx), np.abs(dy)) / length
    values = (offset_x, offset_y, half_width + share * swell, along + share * length, slope)
    return Stroke(rows, columns, *(value.astype(np.float32) for value in values))


def _pixels_near(
    legs: Field, radius: int, bounds: tuple[int, int, int], margin_px: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leg, the flat index in the strip and the depth, for pixels near enough in a square round each leg."""
    top, bottom, width = bounds
    window = np.arange(-radius, radius + 1)[:, None]
    columns = np.rint(legs[0] + legs[2] / 2).astype(int) + window
    rows = np.rint(legs[1] + legs[3] / 2).astype(int) + window
    dx, dy, half_width, swell = legs[2:6].astype(np.float32)
    from_x, from_y = (columns - legs[0]).astype(np.float32), (rows - legs[1]).astype(np.float32)
    from_x[(columns < 0) | (columns >= width)] = 1e6
    from_y[(rows < top) | (rows >= bottom)] = 1e6
    share, offset_x, offset_y = _project(from_x[None], from_y[:, None], dx, dy)
    depth = half_width + float(margin_px) + share * swell - np.sqrt(offset_x**2 + offset_y**2)
    near = np.flatnonzero(depth > 0)
    flat = ((rows - top) * width)[:, None] + columns[None]
    return near % len(dx), flat.ravel()[near], depth.ravel()[near]


def _project(x: Field, y: Field, dx: Field, dy: Field) -> tuple[Field, Field, Field]:
    """How far along a leg from the origin its nearest point to (x, y) is, and the offset from that point."""
    inverse = 1 / (dx**2 + dy**2 + 1e-9)
    share = (x * (dx * inverse) + y * (dy * inverse)).clip(0, 1)
    return share, x - share * dx, y - share * dy
