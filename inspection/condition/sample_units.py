"""A pavement section's sample units, which are stretches of its full width, and its PCI from theirs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from inspection.condition.indices import Rating, rate
from inspection.condition.quantities import Booking
from inspection.condition.standards import Scheme

SLABS_PER_UNIT = 20


class Unit(TypedDict):
    number: int  # from 1; 0 holds the photos that are not placed
    start_m: float | None
    end_m: float | None
    seen_m2: float  # or, by slab, the area of the slabs inspected
    slabs: int
    bookings: list[Booking]
    additional: bool  # hand-picked, so it stands only for itself


@dataclass(frozen=True)
class Layout:
    start_m: float
    length_m: float
    unit_length_m: float

    @property
    def count(self) -> int:
        """A remainder of under half a unit joins the last one."""
        return max(1, round(self.length_m / self.unit_length_m))

    def number_at(self, station_m: float) -> int:
        return min(max(math.floor((station_m - self.start_m) / self.unit_length_m), 0), self.count - 1) + 1

    def ends_m(self, number: int) -> tuple[float, float]:
        start_m = self.start_m + (number - 1) * self.unit_length_m
        return start_m, self.start_m + self.length_m if number == self.count else start_m + self.unit_length_m


@dataclass(frozen=True)
class Average:
    ratings: list[tuple[Unit, Rating]]
    random: float | None
    additional: float | None
    additional_m2: float
    pci: float | None


def average(units: Sequence[Unit], scheme: Scheme, *, section_m2: float) -> Average:
    """Weighted by the area seen. Random units stand for the unsurveyed area too, additional ones do not."""
    ratings = [(unit, rate(unit["bookings"], unit["seen_m2"], scheme, slabs=unit["slabs"])) for unit in units]

    def mean(*, additional: bool) -> tuple[float | None, float]:
        rows = [(unit["seen_m2"], rating.index or 0) for unit, rating in ratings if unit["additional"] == additional]
        area_m2 = sum(area for area, _ in rows)
        return (sum(area * index for area, index in rows) / area_m2 if area_m2 else None), area_m2

    (random, random_m2), (additional, additional_m2) = mean(additional=False), mean(additional=True)
    if random is None or additional is None:
        return Average(ratings, random, additional, additional_m2, additional if random is None else random)
    share = additional_m2 / max(section_m2, random_m2 + additional_m2)
    return Average(ratings, random, additional, additional_m2, random * (1 - share) + additional * share)
