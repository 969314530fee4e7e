"""Many polylines in one array, so that each operation runs once for all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from detection.results import Points

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Values = NDArray[np.floating]


def runs(counts: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths laid end to end: each element's run, and its place in that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - np.repeat(np.cumsum(counts) - counts, counts)


def norm(vectors: Points) -> Values:
    return np.sqrt(vectors[:, 0] ** 2 + vectors[:, 1] ** 2)


def unit(vectors: Points) -> Points:
    return vectors / np.maximum(norm(vectors), 1e-9)[:, None]


@dataclass(frozen=True)
class Lines:
    """Polylines of two or more points each, laid end to end. Line i has the ends 2i (first point) and 2i + 1."""

    points: Points  # (n, 2)
    counts: Indices  # (lines,), points in each

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def last(self) -> Indices:
        return np.cumsum(self.counts) - 1

    @cached_property
    def first(self) -> Indices:
        return self.last - self.counts + 1

    @cached_property
    def ends(self) -> Indices:
        return np.column_stack([self.first, self.last]).ravel()

    @cached_property
    def owner(self) -> Indices:
        """The line that each point belongs to."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def distance_px(self) -> Values:
        """Distance travelled to each point. It keeps rising from one line to the next, so it can be searched."""
        steps = np.concatenate([[0.0], norm(np.diff(self.points, axis=0))])[: len(self.points)]
        steps[self.first] = 1
        return np.cumsum(steps)

    @cached_property
    def lengths_px(self) -> Values:
        return self.distance_px[self.last] - self.distance_px[self.first]

    def mean(self, values: NDArray) -> Values:
        """Each line's mean of one value per point."""
        return np.bincount(self.owner, values, len(self)) / self.counts

    def max(self, values: NDArray) -> NDArray:
        return np.maximum.reduceat(values, self.first)

    def split(self, values: NDArray) -> list[NDArray]:
        return [values[first : last + 1] for first, last in zip(self.first.tolist(), self.last.tolist(), strict=True)]

    def read(self, picture: NDArray) -> NDArray:
        """The pixel under each point."""
        columns, rows = np.rint(self.points).astype(np.intp).T
        return picture[rows, columns]

    def at(self, distance_px: Values) -> Points:
        return np.column_stack([np.interp(distance_px, self.distance_px, column) for column in self.points.T])

    def inward(self, distance_px: Values) -> Values:
        """The place, as in `distance_px`, this far in from each end, or else the other end."""
        reach = np.minimum(distance_px, np.repeat(self.lengths_px, 2))
        return self.distance_px[self.ends] + reach * np.tile([1, -1], len(self))

    def neighbours(self, reach: int) -> tuple[Indices, Indices]:
        """The points this many places before and after each one, stopping at its line's ends."""
        index = np.arange(len(self.points))
        return np.maximum(index - reach, self.first[self.owner]), np.minimum(index + reach, self.last[self.owner])

    def normals(self, reach: int) -> Points:
        """At each point, square to the chord between those neighbours."""
        before, after = self.neighbours(reach)
        return unit(self.points[after] - self.points[before])[:, ::-1] * (-1, 1)

    def smoothed(self, passes: int) -> "Lines":
        """Rid of jitter, with their ends held. A plain blur would cut the bends short, so what it took is blurred
        too and given back (Tukey's twicing)."""

        def blurred(start: Points) -> Points:
            points = start.copy()
            for _ in range(passes):
                points[1:-1] = (points[:-2] + points[2:]) * 0.25 + points[1:-1] * 0.5
                points[self.ends] = start[self.ends]
            return points

        once = blurred(self.points)
        return Lines(once + blurred(self.points - once), self.counts)

    def resampled(self, step_px: Values) -> tuple["Lines", Values]:
        """Evenly spaced points, about each line's step apart, and the place that each was taken from."""
        counts = np.maximum(np.rint(self.lengths_px / step_px).astype(np.intp), 1) + 1
        line, place = runs(counts)
        taken_at = self.distance_px[self.first][line] + place * (self.lengths_px / (counts - 1))[line]
        return Lines(self.at(taken_at), counts), taken_at

    def corners(self, tolerance_px: float) -> Flags:
        """The points needed to keep every line within the tolerance (Douglas and Peucker), ends included."""
        numbered = np.column_stack([self.points, np.arange(len(self.points))])
        shapes = shapely.linestrings(numbered, indices=self.owner)
        kept = shapely.get_coordinates(shapely.simplify(shapes, tolerance_px, preserve_topology=False), include_z=True)
        needed = np.zeros(len(self.points), bool)
        needed[kept[:, 2].astype(np.intp)] = needed[self.ends] = True
        return needed

    def only(self, kept: Flags) -> "Lines":
        """With only the flagged points. A line that keeps none is dropped."""
        counts = np.bincount(self.owner[kept], minlength=len(self))
        return Lines(self.points.compress(kept, axis=0), counts[counts > 0])

    def joined(self, mate: Indices) -> "Lines":
        """Lines joined end to end. `mate` gives each end the end that it continues into, or -1."""
        mates, used = mate.tolist(), [False] * len(self)
        entered: list[int] = []
        heads = []
        for end in [*np.flatnonzero(mate < 0).tolist(), *range(0, len(mates), 2)]:  # open chains, then rings
            if not used[end >> 1]:
                heads.append(len(entered))
            while end >= 0 and not used[end >> 1]:
                used[end >> 1] = True
                entered.append(end)
                end = mates[end ^ 1]
        entries = np.array(entered, np.intp)
        counts = self.counts[entries >> 1]
        piece, place = runs(counts)
        order = self.ends[entries][piece] + place * (1 - 2 * (entries & 1))[piece]
        return Lines(self.points.take(order, axis=0), np.add.reduceat(counts, np.array(heads, np.intp)))
