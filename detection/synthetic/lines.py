"""Centre lines with widths: the truth that cracks, joints and cables are drawn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from detection.results import Points
from detection.synthetic.noise import Field, Shape, heading, wave


@dataclass(frozen=True)
class Line:
    """An unbranched centre line. Its ends are drawn round, half a width beyond the end points."""

    points: Points  # (n, 2), x and y
    widths_px: Field  # (n,)

    @classmethod
    def of(cls, points: ArrayLike, width_px: ArrayLike) -> Self:
        """A line with one width, or with a width for each point."""
        points = np.asarray(points, dtype=np.float64)
        if points.ndim != 2 or points.shape[1] != 2 or len(points) < 2:
            raise ValueError(f"A line needs two or more (x, y) points, not an array of shape {points.shape}")
        return cls(points, np.full(len(points), width_px, dtype=np.float64))

    @property
    def length_px(self) -> float:
        return float(distances_along(self.points)[-1])

    @property
    def mean_width_px(self) -> float:
        along = distances_along(self.points)
        return float(np.trapezoid(self.widths_px, along) / along[-1])

    @property
    def max_width_px(self) -> float:
        return float(self.widths_px.max())

    def moved(self, offset: ArrayLike) -> "Line":
        return Line(self.points + np.asarray(offset), self.widths_px)

    def parts(self, keep: np.ndarray) -> list["Line"]:
        """The runs of two or more points for which `keep` is true."""
        runs = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
        return [Line(self.points[a:b], self.widths_px[a:b]) for a, b in runs if b - a > 1]

    def inside(self, shape: Shape) -> list["Line"]:
        """The parts that lie in an image, longest first."""
        x, y = self.points.T
        parts = self.parts((x >= 0) & (y >= 0) & (x <= shape[1] - 1) & (y <= shape[0] - 1))
        return sorted(parts, key=lambda part: -len(part.points))


def distances_along(points: Points) -> Field:
    steps = points[1:] - points[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def straight(centre: ArrayLike, angle_deg: float, length_px: float) -> Points:
    """The two ends of a line, at an angle clockwise from the vertical."""
    return np.asarray(centre) + np.outer([-0.5, 0.5], heading(angle_deg) * length_px)


def meander(
    rng: Generator,
    start: ArrayLike,
    end: ArrayLike,
    *,
    leg_px: float = 12,
    roughness: float = 0.12,
    sway: float = 0.05,
) -> Points:
    """A crack's way from `start` to `end`, in straight legs of about `leg_px`.

    Each stretch is bent aside at its middle by a share of its length: `sway` for the whole, `roughness` for legs.
    """
    ends = np.array([start, end], dtype=np.float64)
    path = ends[:, 0] + 1j * ends[:, 1]
    levels = round(np.log2(max(1, abs(path[1] - path[0]) / leg_px)))
    for level in range(levels):
        bend = sway + (roughness - sway) * min(1, 0.62 ** (levels - level - 2))
        steps = path[1:] - path[:-1]
        shares = rng.uniform(0.36, 0.64, len(steps)) + 1j * bend * rng.uniform(-1.73, 1.73, len(steps))
        shares.imag *= rng.exponential(1, len(steps)).clip(0.3, 1.8) ** 0.6
        path = path.repeat(2)[:-1]
        path[1::2] += steps * shares
    return np.column_stack([path.real, path.imag])


def rounded(points: Points, passes: int = 3) -> Points:
    """The same way with its corners cut (Chaikin), and the same ends."""
    for _ in range(passes):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    return points


def uneven(rng: Generator, points: Points, mean_width_px: float, *, variation: float = 0.3) -> Line:
    """A line that pinches and swells as a real crack does, about the given mean width."""
    period = 2 + 1.5 * mean_width_px
    swell = wave(rng, distances_along(points), period, 3.3 * period, 14 * period)
    widths = np.exp(variation * swell.clip(-2.5, 2.2))
    return Line(points, widths * (mean_width_px / widths.mean()))
