"""Cracks that lengthen, widen and branch as their age goes from 0 to 1."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from detection.results import Points
from detection.synthetic.lines import Line, distances_along, meander, uneven
from detection.synthetic.noise import Field, heading, log_uniform


@dataclass(frozen=True)
class Growing:
    final: Line  # at age 1
    opens: Field  # the age at which each point opens; below 0 if it is open from the start

    def at(self, age: float) -> list[Line]:
        grown = np.maximum(age - self.opens, 0) / (1 - self.opens)
        widths = self.final.widths_px * grown**0.4 * (0.42 + 0.58 * age)
        return Line(self.final.points, widths).parts(self.opens < age)

    def widened(self, factor: float) -> "Growing":
        return Growing(Line(self.final.points, self.final.widths_px * factor), self.opens)


@dataclass(frozen=True)
class Fracture:
    """How a material breaks."""

    leg_px: float = 3.0  # the shortest straight stretch: about the size of the stones that a crack goes round
    roughness: float = 0.16
    variation: float = 0.3  # of the width

    def way(self, rng: Generator, start: Points, end: Points, sway: float = 0.05) -> Points:
        return meander(rng, start, end, leg_px=self.leg_px, roughness=self.roughness, sway=sway)

    def crack(
        self,
        rng: Generator,
        points: Points,
        width_px: float,
        *,
        opens: tuple[float, float],
        origin: float = 0,
        tips: tuple[bool, bool] = (True, True),
    ) -> Growing:
        """A crack of a final mean width, which spreads between two ages from `origin`, a share of its length.

        Ends that are `tips` run out to a hairline.
        """
        along = distances_along(points)
        share = along / along[-1]
        widths = uneven(rng, points, width_px, variation=self.variation).widths_px
        for is_tip, to_end in zip(tips, (share, 1 - share), strict=True):
            if is_tip:
                widths = widths * np.minimum(1, 0.18 + 3.5 * to_end)
        widths = widths * (width_px / Line(points, widths).mean_width_px)
        spread = np.abs(share - origin) / max(origin, 1 - origin)
        return Growing(Line(points, widths), opens[0] + spread * (opens[1] - opens[0]))

    def branches(self, rng: Generator, parent: Growing, count: int, length_px: float) -> list[Growing]:
        """Thinner cracks that leave the parent after it has opened; some run beside it and join it again."""
        points, found = parent.final.points, []
        for _ in range(count if len(points) > 12 else 0):
            index = int(rng.integers(4, len(points) - 4))
            length = max(3 * self.leg_px, length_px * log_uniform(rng, 0.3, 1.5))
            rejoin = index + max(3, int(0.45 * length / self.leg_px))
            loops = rng.random() < 0.35 and rejoin < len(points)
            if loops:
                way = self.way(rng, points[index], points[rejoin], sway=0.16)
            else:
                dx, dy = points[index + 4] - points[index - 4]
                turn = rng.choice([-1, 1]) * rng.uniform(25, 75) + rng.choice([0, 180])
                direction = heading(math.degrees(math.atan2(dx, -dy)) + turn)
                way = self.way(rng, points[index], points[index] + direction * length, sway=0.09)
            start = min(0.9, max(float(parent.opens[index]) + 0.05, rng.uniform(0.15, 0.8)))
            width = float(parent.final.widths_px.mean()) * rng.uniform(0.28, 0.55)
            found.append(self.crack(rng, way, width, opens=(start, min(0.97, start + 0.35)), tips=(False, not loops)))
        return found


def grown(cracks: list[Growing], age: float) -> list[Line]:
    return [line for crack in cracks for line in crack.at(age)]
