"""What a treatment would cost on a section, and what it would be worth.

Every figure is rounded as it is shown before the next step uses it, so that a page's arithmetic can be redone exactly.
"""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from inspection.condition.decay import Decay, years_between


class Treatment(Struct, frozen=True):
    """A row of a network's table."""

    id: int
    name: str
    kind: str
    material: str  # empty for any
    is_for_safety: bool
    lowest_index: int
    highest_index: int
    basis: str  # a key of a Subject's quantities
    unit_cost: float
    fixed_cost: float
    gain: int
    life_years: int
    seals: bool

    def cost_of(self, quantity: float) -> int:
        return max(1, round(self.fixed_cost + quantity * self.unit_cost))

    def is_for(self, kind: str, material: str) -> bool:
        return self.kind == kind and self.material in ("", material)


class Subject(Struct, frozen=True):
    """A section, as far as planning needs to know it."""

    kind: str
    material: str
    index: float
    known_on: date  # of the survey, or of a repair since
    decay: Decay
    quantities: dict[str, float]  # cracks in metres; cracked and section in square metres; each
    importance_weight: float
    traffic_weight: float

    @property
    def weight(self) -> float:
        """What a point of its index is worth, against other sections'."""
        return self.quantities["section"] * self.importance_weight * self.traffic_weight

    def index_on(self, day: date) -> float:
        return self.decay.after(self.index, max(0, years_between(self.known_on, day)))

    def repaired(self, day: date, gain: int, decay: Decay) -> "Subject":
        return replace(self, index=min(100, round(self.index_on(day)) + gain), known_on=day, decay=decay)


class Work(Struct, frozen=True):
    """One treatment of one whole section."""

    treatment: Treatment
    quantity: float
    cost: int
    gain: int  # the index cannot pass 100
    score: float


def priced(treatment: Treatment, subject: Subject, index: float) -> Work:
    """With the section at `index`. The score is the benefit for each unit of money."""
    quantity = subject.quantities[treatment.basis]
    cost, gain = treatment.cost_of(quantity), min(treatment.gain, 100 - round(index))
    return Work(treatment, quantity, cost, gain, gain * treatment.life_years * subject.weight / cost)


def suitable(
    table: Iterable[Treatment], subject: Subject, index: float, *, for_safety: bool = False, may_seal: bool = True
) -> list[Work]:
    """The works whose triggers hold with the section at `index`, the best for its cost first."""
    works = [
        priced(each, subject, index)
        for each in table
        if each.is_for(subject.kind, subject.material)
        and each.is_for_safety == for_safety
        and (may_seal or for_safety or not each.seals)
        and each.lowest_index <= round(index) <= each.highest_index
        and subject.quantities[each.basis]
    ]
    return sorted(works, key=lambda work: (-work.score, work.cost))
