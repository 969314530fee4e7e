"""From a skeleton's branches to smooth centre lines, each as long as its crack runs."""

from dataclasses import dataclass

import cv2
import numpy as np

from detection.measure import linking
from detection.measure.lines import Flags, Indices, Lines, Values, runs, unit
from detection.measure.regions import Regions
from detection.measure.skeleton import Skeleton
from detection.results import Pixels, Points

SPUR_PX = 8.0
SPUR_RADII = 1.5  # a side branch must stand clear of the crack that it leaves
CROSSING_RADII = 1.7  # how long two cracks that cross at 45 degrees run as one
STEP_PX = 2.0
STEP_RADII = 0.2  # a wide crack's centre line is not defined more finely than this


@dataclass(frozen=True)
class Tracing:
    lines: Lines  # evenly spaced points
    radius_px: Values  # per point: roughly half the width of the mask
    clear: Flags  # per point: neither at a junction nor in a gap, so a width can be read there
    is_free: Flags  # per end: a tip, and not a junction
    group: Indices  # per line: shared by the lines that touch or are bridged
    regions: Regions
    region_group: Indices  # the same, per region
    bridges: Values  # (n, 2, 2): the two tips of each bridged gap
    bridge_group: Indices

    def only(self, groups: Flags) -> "Tracing":
        kept, bridged = groups[self.group][self.lines.owner], groups[self.bridge_group]
        return Tracing(
            self.lines.only(kept),
            self.radius_px[kept],
            self.clear[kept],
            self.is_free[groups[self.group].repeat(2)],
            self.group[groups[self.group]],
            self.regions,
            self.region_group,
            self.bridges[bridged],
            self.bridge_group[bridged],
        )

    def mask(self) -> Pixels:
        """The regions that have a line, and the bridges between them, as 0 or 255."""
        framed = np.zeros_like(self.regions.framed)
        framed.ravel()[self.regions.pixels[np.isin(self.region_group, self.group)[self.regions.labels]]] = 255
        mask = np.ascontiguousarray(framed[1:-1, 1:-1])
        cv2.polylines(mask, list(self.bridges.astype(np.int32)), False, 255, thickness=2)
        return mask


def trace(skeleton: Skeleton) -> Tracing | None:
    """The centre lines, or None if the skeleton is only specks."""
    regions = skeleton.regions
    if not len(skeleton.branches):
        return None
    branches, node = _with_junctions_merged(_pruned(_pruned(skeleton.branches, skeleton), skeleton), skeleton)
    if not len(branches):
        return None
    tips, degree = branches.points[branches.ends], np.bincount(node)[node]
    radius_px = np.where(degree == 1, _typical_radius_px(branches, skeleton).repeat(2), skeleton.radius_px(tips))
    heading = linking.headings(branches, radius_px)
    across = linking.mates_across_gaps(branches, degree == 1, heading, radius_px)
    lines = branches.joined(np.maximum(across, linking.mates_at_nodes(node, heading)))

    bridged = np.flatnonzero(across > np.arange(len(across)))
    bridges = tips[np.column_stack([bridged, across[bridged]])]
    bridged_regions = regions.labels_at(bridges.reshape(-1, 2)).reshape(-1, 2)
    region_group = linking.connected(regions.count, bridged_regions)
    group = region_group[regions.labels_at(lines.points[lines.first])]

    pixels = regions.pixels_at(lines.points)
    at_junction = np.isin(pixels, regions.pixels_at(tips[degree > 2]), kind="sort")
    is_free = np.isin(pixels[lines.ends], regions.pixels_at(tips[degree == 1]), kind="sort")
    centre_lines, radius_px, clear = _centre_lines(lines, skeleton, at_junction, is_free)
    return Tracing(
        centre_lines,
        radius_px,
        clear,
        is_free,
        group,
        regions,
        region_group,
        bridges,
        region_group[bridged_regions[:, 0]],
    )


def _nodes(lines: Lines, skeleton: Skeleton) -> Indices:
    """A number for each end, shared by the ends on one pixel."""
    return np.unique(skeleton.regions.pixels_at(lines.points[lines.ends]), return_inverse=True)[1]


def _typical_radius_px(lines: Lines, skeleton: Skeleton) -> Values:
    return lines.mean(skeleton.radius_px(lines.points))


def _pruned(branches: Lines, skeleton: Skeleton) -> Lines:
    """Without the short dead ends that a rough edge leaves. Two branches stay at each junction: a tip is no spur."""
    node = _nodes(branches, skeleton)
    degree = np.bincount(node)[node]
    lengths_px = branches.lengths_px.repeat(2)
    is_short = lengths_px < SPUR_PX + SPUR_RADII * skeleton.radius_px(branches.points[branches.ends])
    is_spur = is_short & (degree > 2) & (degree[np.arange(len(node)) ^ 1] == 1)
    order = np.lexsort((-lengths_px, is_spur, node))
    is_spur[order[runs(np.bincount(node))[1] < 2]] = False
    if not is_spur.any():
        return branches
    kept = branches.only(~is_spur.reshape(-1, 2).any(axis=1)[branches.owner])
    return kept.joined(linking.mates_at_nodes(_nodes(kept, skeleton)))


def _with_junctions_merged(branches: Lines, skeleton: Skeleton) -> tuple[Lines, Indices]:
    """Thinning splits a crossing into two junctions a short way apart. Drop the link, and give both one number."""
    node = _nodes(branches, skeleton)
    radii_px = skeleton.radius_px(branches.points[branches.ends]).reshape(-1, 2).sum(axis=1)
    is_short = branches.lengths_px <= CROSSING_RADII * radii_px + 1
    is_link = (np.bincount(node)[node] > 2).reshape(-1, 2).all(axis=1) & is_short
    merged = linking.connected(node.max() + 1, node.reshape(-1, 2)[is_link])[node]
    return branches.only(~is_link[branches.owner]), merged[~is_link.repeat(2)]


def _centre_lines(lines: Lines, skeleton: Skeleton, at_junction: Flags, is_free: Flags) -> tuple[Lines, Values, Flags]:
    radius_px = skeleton.radius_px(lines.points)
    step_px = np.maximum(STEP_PX, STEP_RADII * lines.mean(radius_px))
    whole, kept = _run_out_to_tips(lines.smoothed(2), skeleton, radius_px[lines.ends], is_free)
    even, taken_at = whole.resampled(step_px)
    clear = skeleton.regions.contain(even.points)
    places = whole.distance_px
    # Carry each junction's reach both ways along its line; `clear` is what no reach covers.
    reach_px = np.where(at_junction[kept], 1.5 * radius_px[kept] + 2, -np.inf)
    until = np.maximum.accumulate(np.minimum(places + reach_px, places[whole.last][whole.owner] + 0.1))
    since = np.minimum.accumulate(np.maximum(places - reach_px, places[whole.first][whole.owner] - 0.1)[::-1])[::-1]
    before = np.searchsorted(places, taken_at + 1e-6) - 1
    after = np.minimum(before + 1, len(places) - 1)
    clear &= (taken_at > until[before]) & (taken_at < since[after])
    even = even.smoothed(1)
    return Lines(skeleton.regions.within_photo(even.points), even.counts), radius_px[kept][before], clear


def _run_out_to_tips(lines: Lines, skeleton: Skeleton, radius_px: Values, is_free: Flags) -> tuple[Lines, Flags]:
    """Thinning stops short of the photo's edge, or veers into a corner of a blunt tip. Redraw each free end straight.

    A line ends at the photo's edge, or half a width short of its tip, at the centre of the tip's curve. Returns the
    new lines, and which of the old points they still have.
    """
    regions = skeleton.regions
    radius_px = np.maximum(radius_px, _typical_radius_px(lines, skeleton).repeat(2))
    cut_px = np.where(is_free, np.minimum(1.5 * (radius_px - 1), lines.lengths_px.repeat(2) / 3), 0)
    cut_at = lines.inward(cut_px)
    start = lines.at(cut_at)
    heading = unit(start - lines.at(lines.inward(cut_px + 2 * radius_px + 3)))
    sideways = heading[:, ::-1] * (-1, 1)
    limit_px = np.where(is_free, 4 * radius_px + 3, 0).astype(np.intp)
    ahead_px, left_px, right_px = (_run_px(regions, start, way, limit_px) for way in (heading, sideways, -sideways))

    beyond = start + heading * (ahead_px[:, None] + 2)
    leaves_photo = (beyond != regions.within_photo(beyond)).any(axis=1)
    ahead_px = np.where(leaves_photo, ahead_px, np.maximum(ahead_px - (left_px + right_px) / 2, 0))
    points = lines.points.copy()
    points[lines.ends] = start + heading * ahead_px[:, None]
    kept = (lines.distance_px >= cut_at[0::2][lines.owner]) & (lines.distance_px <= cut_at[1::2][lines.owner])
    kept[lines.ends] = True
    return Lines(points, lines.counts).only(kept), kept


def _run_px(regions: Regions, start: Points, heading: Points, limit_px: Indices) -> Values:
    """How far one can go from each start without leaving the regions."""
    ray, taken_px = runs(limit_px)
    outside = ~regions.contain(start[ray] + heading[ray] * (taken_px[:, None] + 1))
    run_px = limit_px.copy()
    np.minimum.at(run_px, ray[outside], taken_px[outside])
    return run_px.astype(float)
