"""Where the cracks of each kind of distress lie in a photo, and in what order they open."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from detection.results import Points
from detection.synthetic.growth import Fracture, Growing
from detection.synthetic.lines import distances_along, straight
from detection.synthetic.nets import alligator_net, block_net
from detection.synthetic.noise import heading

Distress = Literal["none", "longitudinal", "transverse", "diagonal", "mixed", "block", "alligator"]
ALLIGATOR_PIECE_MM = 190
BLOCK_PIECE_MM = 1050


@dataclass(frozen=True)
class Layout:
    rng: Generator
    size: Points  # the photo's width and height
    mm_per_px: float
    width_px: float  # the main crack's final mean width
    fracture: Fracture
    track: float  # where the wheels run, as a share of the photo's width

    def cracks(self, distress: Distress) -> list[Growing]:
        """The main crack comes first."""
        match distress:
            case "none":
                return []
            case "longitudinal":
                return self._family(self.rng.normal(0, 2), (self.track, 0.5))
            case "transverse":
                return self._family(self.rng.normal(90, 3), (0.5, self.rng.uniform(0.35, 0.65)))
            case "diagonal":
                return self._family(self.rng.choice([-1, 1]) * self.rng.uniform(40, 50), (0.5, 0.5))
            case "mixed":
                return self._mixed()
            case "block":
                return self._block()
            case "alligator":
                return self._alligator()
        raise ValueError(f"There is no distress called {distress!r}")

    def _span(self, angle_deg: float) -> float:
        return float(1 / (np.abs(heading(angle_deg)) / self.size).max())

    def _branched(self, way: Points, share: float, opens: tuple[float, float], branches: int) -> list[Growing]:
        crack = self.fracture.crack(
            self.rng, way, self.width_px * share, opens=opens, origin=self.rng.uniform(0.3, 0.7)
        )
        return [crack, *self.fracture.branches(self.rng, crack, branches, 0.13 * self.size.min())]

    def _way(self, centre: Points, angle_deg: float, share: float) -> Points:
        start, end = straight(centre, angle_deg, share * self._span(angle_deg))
        return self.fracture.way(self.rng, start, end, sway=0.035)

    def _family(self, angle_deg: float, place: tuple[float, float]) -> list[Growing]:
        """One crack right across the photo, and later ones beside it."""
        centre = self.size * place
        cracks = self._branched(self._way(centre, angle_deg, 1.12), 1, (-0.5, 0.7), 5)
        for side, opens in zip(self.rng.permutation([-1, 1]), ((0.3, 0.9), (0.6, 0.95)), strict=True):
            beside = heading(angle_deg + 90) * side * self.rng.uniform(0.1, 0.26) * self._span(angle_deg + 90)
            ahead = heading(angle_deg) * self.rng.uniform(-0.25, 0.25) * self._span(angle_deg)
            way = self._way(centre + beside + ahead, angle_deg + self.rng.normal(0, 4), self.rng.uniform(0.25, 0.55))
            cracks += self._branched(way, self.rng.uniform(0.45, 0.65), opens, 1)
        return cracks

    def _mixed(self) -> list[Growing]:
        cracks = self._branched(
            self._way(self.size * (self.track, 0.5), self.rng.normal(0, 3), 1.12), 1, (-0.5, 0.7), 4
        )
        spine = cracks[0].final.points
        for place, angle_deg, opens in ((0.35, 90, 0.05), (0.6, -90, 0.3), (0.72, 130, 0.5)):
            start = spine[int(len(spine) * (place + self.rng.uniform(-0.05, 0.05)))]
            end = start + heading(self.rng.normal(angle_deg, 5)) * self.size[0] * self.rng.uniform(0.35, 0.65)
            way, width_px = self.fracture.way(self.rng, start, end), self.width_px * self.rng.uniform(0.55, 0.8)
            crack = self.fracture.crack(self.rng, way, width_px, opens=(opens, opens + 0.4), tips=(False, True))
            cracks += [crack, *self.fracture.branches(self.rng, crack, 2, 0.1 * self.size.min())]
        return cracks

    def _edge(self, way: Points, share: float, opens: float, takes: float) -> Growing:
        """One side of a piece, which opens from either end."""
        ages = (opens, min(0.97, opens + takes))
        origin = float(self.rng.integers(2))
        return self.fracture.crack(self.rng, way, self.width_px * share, opens=ages, origin=origin, tips=(False, False))

    def _block(self) -> list[Growing]:
        piece_px = min(BLOCK_PIECE_MM / self.mm_per_px, self.size.min() / 3.3) * self.rng.uniform(0.92, 1.05)
        box = (0.1 * self.size[0], 0.04 * self.size[1], 0.9 * self.size[0], 0.96 * self.size[1])
        ways = block_net(self.rng, box, piece_px, leg_px=self.fracture.leg_px, roughness=self.fracture.roughness)
        cracks = self._branched(ways.pop(1), 1, (-0.6, 0.3), 4)
        for way in ways:
            edge = self._edge(way, self.rng.uniform(0.55, 0.9), self.rng.uniform(-0.1, 0.35), 0.3)
            cracks += [edge, *self.fracture.branches(self.rng, edge, int(self.rng.integers(2)), 0.3 * piece_px)]
        return cracks

    def _alligator(self) -> list[Growing]:
        """Cracks along the wheel path come first, then the links between them, from its middle outwards."""
        piece_px = max(20, min(ALLIGATOR_PIECE_MM / self.mm_per_px, self.size.min() / 8))
        centre, reach = self.size * (self.track, 0.5), np.array([3.4 * piece_px, 0.52 * self.size[1]])
        cracks = self._branched(self._way(centre, 0, 1.1), 1, (-0.6, 0.35), 2)
        spine = cracks[0].final.points
        spine = spine[spine[:, 1].argsort()]
        (left, top), (right, bottom) = centre - 1.2 * reach, centre + 1.2 * reach
        ways = alligator_net(
            self.rng,
            (left, top, right, bottom),
            piece_px,
            stretch=1.6,
            leg_px=self.fracture.leg_px,
            roughness=self.fracture.roughness,
        )
        for way in ways:
            outwards = np.linalg.norm((way.mean(axis=0) - centre) / reach, ord=3)
            crosswise = abs(way[-1, 0] - way[0, 0]) / distances_along(way)[-1]
            opens = 0.72 * outwards**2 + 0.2 * crosswise + self.rng.normal(0, 0.07)
            way[:, 0] += np.interp(way[:, 1], spine[:, 1], spine[:, 0]) - centre[0]
            if opens < 0.88:
                cracks.append(self._edge(way, self.rng.uniform(0.5, 0.95) * (1 - 0.45 * opens), float(opens), 0.1))
        return cracks
