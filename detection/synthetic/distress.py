"""Where the cracks of each kind of distress lie in a photo, and in what order they open."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from detection.results import Points
from detection.synthetic.growth import Fracture, Growing
from detection.synthetic.lines import distances_along, straight
from detection.synthetic.nets import alligator_net, block_net, join_through
from detection.synthetic.noise import heading, wave

Distress = Literal["none", "longitudinal", "transverse", "diagonal", "mixed", "block", "alligator"]
ALLIGATOR_PIECE_MM = 215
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
        return self.fracture.way(self.rng, start, end, sway=0.028)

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
        inwards = 1 if self.track < 0.5 else -1
        low, middle, high = np.array([0.3, 0.5, 0.72]) + self.rng.uniform(-0.07, 0.07, 3)
        arms = ((low, 90, 0.05), (middle, -90, 0.3), (high, 55, 0.5))
        upside_down = self.rng.random() < 0.5
        for place, angle_deg, opens in arms:
            start = spine[int(len(spine) * (1 - place if upside_down else place))]
            direction = heading(self.rng.normal(angle_deg, 5)) * (inwards, -1 if upside_down else 1)
            end = start + direction * self.size[0] * self.rng.uniform(0.3, 0.6)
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
        x, y = self.size * (self.track, 0.5) + (0, self.rng.uniform(-0.3, 0.3) * piece_px)
        left, right = (
            x + side * np.ceil(room / piece_px + 0.3) * piece_px for side, room in ((-1, x), (1, self.size[0] - x))
        )
        box = (left, y - self.size[1] / 2 - piece_px, right, y + self.size[1] / 2 + piece_px)
        ways = block_net(self.rng, box, piece_px, leg_px=self.fracture.leg_px, roughness=self.fracture.roughness)
        ways = self._bent(ways, 1.3 * piece_px, 0.075 * piece_px)
        cracks = self._branched(ways.pop(round((x - left) / piece_px)), 1, (-0.6, 0.3), 4)
        for way in ways:
            edge = self._edge(way, self.rng.uniform(0.45, 0.9), self.rng.uniform(-0.1, 0.35), 0.3)
            cracks += [edge, *self.fracture.branches(self.rng, edge, int(self.rng.integers(3)), 0.35 * piece_px)]
        return cracks

    def _alligator(self) -> list[Growing]:
        """Cracks along the wheel path come first, then the links between them, from its middle outwards."""
        piece_px = max(20, min(ALLIGATOR_PIECE_MM / self.mm_per_px, self.size.min() / 8))
        x, height = self.size[0] * (self.track + 0.25 * (0.5 - self.track)), self.size[1]
        box = (x - 5 * piece_px, -2 * piece_px, x + 5 * piece_px, height + 2 * piece_px)
        leg_px, roughness = self.fracture.leg_px, 0.85 * self.fracture.roughness
        ways = alligator_net(self.rng, box, piece_px, stretch=1.35, leg_px=leg_px, roughness=roughness)
        spine, *ways = self._bent(join_through(ways, (x, 0), (x, height)), 3.5 * piece_px, 0.24 * piece_px)
        cracks = [self.fracture.crack(self.rng, spine, self.width_px, opens=(-0.6, 0.35), origin=0.5)]
        middles = np.array([way.mean(axis=0) for way in ways])
        reaches = 2.9 * piece_px * (1 + 0.2 * wave(self.rng, np.abs(middles[:, 1]), 4 * piece_px).clip(-2, 2))
        aside = (middles[:, 0] - np.interp(middles[:, 1], *spine[spine[:, 1].argsort()].T[::-1])) / reaches
        outwards = aside**2 + ((middles[:, 1] / height - self.rng.uniform(0.4, 0.6)) / 0.5) ** 2
        for way, out in zip(ways, outwards, strict=True):
            crosswise = abs(way[-1, 0] - way[0, 0]) / distances_along(way)[-1]
            opens = float(0.5 * out + 0.22 * crosswise + self.rng.normal(0, 0.09))
            if opens < 0.88:
                cracks.append(self._edge(way, self.rng.uniform(0.45, 1) * (1 - 0.7 * max(0, opens)), opens, 0.12))
        return cracks

    def _bent(self, ways: list[Points], period_px: float, shift_px: float) -> list[Points]:
        """Distort a net smoothly, so that its pieces differ in size and still meet."""
        directions = np.array([heading(angle) for angle in self.rng.uniform(0, 360, 6)]).T / period_px
        phases, shifts = self.rng.uniform(0, 2 * np.pi, 6), self.rng.uniform(-1, 1, (6, 2)) * shift_px
        return [way + np.sin(3 * way @ directions + phases) @ shifts for way in ways]
