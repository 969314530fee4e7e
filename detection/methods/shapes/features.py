"""What a line looks like: the paper's six measures of shape, and then how it lies in the surface.

A line is measured in stretches of up to 128 px, the paper's sample, and the stretches are averaged. The paper cites
its measures without defining them. Our readings: the pixel ratio is the object's share of its bounding box; that box
and the aspect ratio follow the object's own axis; the edges are alike if they swing together; the curve is a parabola.
"""

import cv2
import numpy as np

from detection.measure.lines import Lines, Values, norm, runs
from detection.methods.valleys import LOG_GREY
from detection.results import Pixels

PAPER_FEATURES = 6
FEATURES = 36
STEP_PX = 2.0
STRETCH_POINTS = 64
REACH = 20  # samples to each side of the line, a pixel apart unless it is wide
NOISE = 0.004  # in log grey

_CELL_PX = 4096  # OpenCV cannot sample from, or into, more than 32,767 rows
_BATCH = 128


def line_features(image: Pixels, lines: Lines, widths_px: Values) -> Values:
    """(lines, FEATURES), for lines in an RGB photo."""
    even = lines.resampled(np.full(len(lines), STEP_PX))[0]
    parts = -(-even.counts // STRETCH_POINTS)
    line, part = runs(parts)
    counts = (part + 1) * even.counts[line] // parts[line] - part * even.counts[line] // parts[line]
    stretches = Lines(even.points, counts)
    cells = stretches.points[stretches.first].astype(np.intp) // _CELL_PX @ (1, 1 << 20)
    rows = np.empty((len(stretches), FEATURES - 1))
    for cell in np.unique(cells):
        members = np.flatnonzero(cells == cell)
        for batch in np.array_split(members, len(members) // _BATCH + 1):
            stretch, place = runs(counts[batch])
            chosen = Lines(stretches.points[stretches.first[batch][stretch] + place], counts[batch])
            rows[batch] = _stretch_features(image, chosen, widths_px[line[batch]])
    means = np.add.reduceat(rows, np.cumsum(parts) - parts) / parts[:, None]
    return np.column_stack([means, np.log(lines.lengths_px.clip(8, 400))])


def _stretch_features(image: Pixels, lines: Lines, widths_px: Values) -> Values:
    normals = lines.normals(2)
    spacing_px = np.clip(widths_px / 6, 1, 12)
    steps = normals * spacing_px[lines.owner, None]
    colours = _profiles(image, lines.points, steps)
    grey = np.asarray(cv2.LUT(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), LOG_GREY), np.float32)
    valley, left_edge, right_edge = _valley_features(lines, grey)
    swing, swell = _spread(lines, left_edge + right_edge), _spread(lines, right_edge - left_edge)
    shape = _shape_features(lines, widths_px, edge_similarity=(swing - swell) / (swing + swell + 0.1))
    width_px = (lines.mean(right_edge - left_edge) + 1) * spacing_px
    edges = [_wander(Lines(lines.points + steps * edge[:, None], lines.counts)) for edge in (left_edge, right_edge)]
    heading = (normals @ (1, 1j)) ** 4  # a quarter turn leaves it unchanged, as at a slab's corner
    squareness = np.log(1.02 - np.hypot(lines.mean(heading.real), lines.mean(heading.imag)))
    course = [_wander(lines), np.minimum(*edges), np.maximum(*edges), squareness]
    return np.column_stack([*shape, *valley, *course, np.log(width_px), swell, *_colour_features(lines, colours)])


def _profiles(image: Pixels, points: Values, steps: Values) -> Pixels:
    """(points, 2 REACH + 1, 3): the colours across the line."""
    margin = REACH * np.abs(steps).max() + 2
    corner = np.clip(points.min(axis=0) - margin, 0, np.subtract(image.shape[1::-1], 1)).astype(int)
    (left, top), (right, bottom) = corner, np.maximum(points.max(axis=0) + margin, corner + 1).astype(int)
    offsets = np.arange(-REACH, REACH + 1, dtype=np.float32)
    points, steps = (points - corner).astype(np.float32), steps.astype(np.float32)
    x, y = (points[:, axis, None] + steps[:, axis, None] * offsets for axis in (0, 1))
    window = image[top:bottom, left:right]
    return np.asarray(cv2.remap(window, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT_101), np.uint8)


def _spread(lines: Lines, values: Values) -> Values:
    return np.sqrt(lines.mean((values - lines.mean(values)[lines.owner]) ** 2))


def _own_axes(lines: Lines) -> tuple[Values, Values]:
    """Each point's place along its line's principal axis, and across it."""
    x, y = (column - lines.mean(column)[lines.owner] for column in lines.points.T)
    angle = np.arctan2(2 * lines.mean(x * y), lines.mean(x * x - y * y))[lines.owner] / 2
    return x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)


def _wander(lines: Lines) -> Values:
    """How far most of a line's steps stray from its axis. A chip in a joint, or a hook at its end, counts little."""
    before, after = lines.neighbours(4)
    along, across = (place[after] - place[before] for place in _own_axes(lines))
    return lines.mean(np.log(np.abs(across) / (np.hypot(along, across) + 1e-6) + 0.02))


def _shape_features(lines: Lines, widths_px: Values, *, edge_similarity: Values) -> list[Values]:
    along, across = _own_axes(lines)
    long_px, short_px = (lines.max(side) + lines.max(-side) + widths_px for side in (along, across))
    bow = along**2 - lines.mean(along**2)[lines.owner]
    off_curve = across - bow * (lines.mean(bow * across) / (lines.mean(bow * bow) + 1e-6))[lines.owner]

    def difference(order: int, reach: int = 1) -> Values:
        """The mean size of this difference between points `reach` apart."""
        values, index = lines.points, np.arange(len(lines.points))
        for _ in range(order):
            values = values[np.minimum(index + reach, index[-1])] - values
        fits = index + order * reach <= lines.last[lines.owner]
        return np.log(lines.mean(norm(values) * fits) / (lines.mean(fits) + 1e-6) + 0.02 * reach)

    return [
        (lines.lengths_px + widths_px) * widths_px / (long_px * short_px),
        np.log(long_px / short_px),
        edge_similarity,
        difference(2),
        difference(3),
        np.log(lines.mean(np.abs(off_curve)) + 0.1),
        difference(2, reach=3),
        np.log(lines.mean(np.abs(across)) / long_px + 0.002),
    ]


def _valley_features(lines: Lines, grey: Values) -> tuple[list[Values], Values, Values]:
    """From the log grey across the line: the features, and at each point the offsets of the valley's two edges."""

    def band(start: int, stop: int) -> Values:
        return grey[:, REACH + start : REACH + stop + 1]

    floor, bottom = band(-2, 2).min(axis=1), band(-2, 2).argmin(axis=1)
    left, right = band(-7, -4).mean(axis=1), band(4, 7).mean(axis=1)
    far_left, far_right = band(-REACH, -9).mean(axis=1), band(9, REACH).mean(axis=1)
    depth, sides = np.minimum(left, right) - floor, (left + right) / 2
    contrast = np.abs(lines.mean(sides - floor)) + NOISE
    darkness = (2 * (sides[:, None] - band(-5, 5)) / (np.abs(sides - floor) + NOISE)[:, None] - 0.5).clip(0, 1)

    level = grey - grey.mean(axis=1, keepdims=True)
    usual = np.add.reduceat(level, lines.first) / lines.counts[:, None]
    unusual = level - usual[lines.owner]
    flanks = np.abs(np.arange(-REACH, REACH + 1)) > 5
    grain = lines.mean(np.abs(unusual[:, flanks]).mean(axis=1)) + NOISE
    curvature = grey[:, :-4] + grey[:, 4:] - 2 * grey[:, 2:-2]
    rivals = curvature[:, flanks[2:-2]]
    fine_grain = lines.mean(np.abs(rivals).mean(axis=1)) + NOISE
    sharpness = curvature[:, REACH - 4 : REACH + 1].max(axis=1)
    features = [
        np.log(contrast),
        np.log(contrast / grain),
        np.log(fine_grain),
        np.arcsinh(lines.mean(sharpness) / fine_grain),
        np.arcsinh(lines.mean(sharpness) / contrast),
        np.tanh(lines.mean(depth) / contrast),
        np.log(_spread(lines, depth) / contrast + 0.05),
        lines.mean(depth > 2 * grain[lines.owner]),
        lines.mean(sharpness > rivals.max(axis=1)),
        lines.mean(floor < grey[:, flanks].min(axis=1)),
        np.log(np.abs(lines.mean(left - right)) / contrast + 0.05),
        np.log(np.abs(lines.mean(far_left - far_right)) / contrast + 0.05),
        np.arcsinh(2 * lines.mean(sides - (far_left + far_right) / 2) / contrast),
        np.log(np.abs(np.diff(usual, axis=1))[:, flanks[1:]].mean(axis=1) * np.sqrt(lines.counts) / fine_grain + 0.1),
        np.log(_spread(lines, sides) / contrast + 0.02),
        np.log(lines.mean(np.abs(unusual[:, REACH - 3 : REACH + 4]).mean(axis=1)) / grain + 0.1),
        _spread(lines, bottom),
        lines.mean(sides),
    ]
    return features, -darkness[:, :5].sum(axis=1), darkness[:, 6:].sum(axis=1)


def _colour_features(lines: Lines, colours: Pixels) -> list[Values]:
    """A crack has one material on both sides, and is only a darker shade of it. Paint, stains and kerbs are not."""
    mean = np.log(
        np.add.reduceat(colours[:, REACH - 8 : REACH + 9], lines.first, dtype=np.float32) / lines.counts[:, None, None]
        + 20
    )
    tint = mean - mean.mean(axis=2, keepdims=True)
    left, middle, right = tint[:, :4].mean(axis=1), tint[:, 7:10].mean(axis=1), tint[:, -4:].mean(axis=1)
    return [
        np.log(np.linalg.norm(change, axis=1) + 0.01)
        for change in (left - right, middle - (left + right) / 2, (left + right) / 2)
    ]
