"""The whole of measuring: which lines are reported, with what figures, and the mask that holds them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from detection.measure import confidence
from detection.measure.lines import Lines, Values
from detection.measure.nets import find_nets
from detection.measure.profiles import measure_widths
from detection.measure.selection import reported_lines
from detection.measure.tracing import Tracing
from detection.patterns import linear_pattern
from detection.results import Crack, CrackedArea, Pixels, Points

TOLERANCE_PX = 0.5  # between a reported line and the traced one
WIDTH_EVERY = 12  # traced points: a straight crack still reports how its width changes


def measure_cracks(
    grey: Pixels, probability: Pixels, *, low: int, high: int, threads: int = 1
) -> tuple[list[Crack], list[CrackedArea], Pixels]:
    """The cracks in a photo, their nets and their mask, given a method's map and its two thresholds."""
    tracing = reported_lines(probability, low=low, high=high)
    if tracing is None:
        return [], [], np.zeros_like(grey)
    confidences = confidence.confidences(confidence.describe(tracing, probability))
    with ThreadPoolExecutor(threads) as pool:
        nets = pool.submit(find_nets, tracing.lines, ~tracing.is_free, grey.shape)
        mask = pool.submit(tracing.mask)
        widths = measure_widths(grey, tracing.lines, tracing.clear, tracing.radius_px, pool)
    centred = _centred(tracing, widths.off_centre)
    shown = centred.corners(TOLERANCE_PX)
    shown[::WIDTH_EVERY] = True
    lines = centred.only(shown)
    areas, area_of_line = nets.result()
    points, widths_px = lines.split(lines.points), lines.split(widths.along_px[shown])
    directions = directions_deg(tracing.lines)
    cracks = []
    for line in np.argsort(-lines.lengths_px, kind="stable").tolist():
        area, direction_deg = int(area_of_line[line]), float(directions[line])
        cracks.append(
            Crack(
                points=points[line],
                widths_px=widths_px[line],
                length_px=float(lines.lengths_px[line]),
                mean_width_px=float(widths.mean_px[line]),
                max_width_px=float(widths.max_px[line]),
                width_uncertainty_px=float(widths.uncertainty_px[line]),
                direction_deg=direction_deg,
                pattern=linear_pattern(direction_deg) if area < 0 else areas[area].pattern,
                confidence=float(confidences[line]),
                area=None if area < 0 else area,
            )
        )
    return cracks, areas, mask.result()


def _centred(tracing: Tracing, off_centre: Points) -> Lines:
    """A mask rounds off a crack's bends, which would lose 1 to 2% of its length. The photo itself does not."""
    moved = Lines(tracing.lines.points + off_centre * tracing.clear[:, None], tracing.lines.counts).smoothed(2)
    return Lines(tracing.regions.within_photo(moved.points), moved.counts)


def directions_deg(lines: Lines) -> Values:
    """Each line's principal axis, clockwise from the vertical."""
    x, y = (column - lines.mean(column)[lines.owner] for column in lines.points.T)
    return np.degrees(np.arctan2(-2 * lines.mean(x * y), lines.mean(y * y - x * x)) / 2) % 180
