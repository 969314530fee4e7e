"""What a plan is made from, and what it keeps. Years are calendar years."""

import math
from enum import StrEnum

from msgspec import Struct

from inspection.condition.decay import Curve
from inspection.condition.priorities import Priority

YEARS = 5
STAND_IN = "stand_in"


class Place(Struct, frozen=True, array_like=True, gc=False):
    """By name as well as by key, so that a saved plan outlives the records."""

    kind: str
    asset: int
    asset_name: str
    section: int | None = None
    section_name: str = ""


class Site(Struct, frozen=True):
    """A section as it stands."""

    place: Place
    priority: Priority
    scale: str  # the kind of index, or empty where the photos could not tell
    curve: Curve  # what it follows after a work


class Action(StrEnum):
    FORCE = "force"
    DEFER = "defer"
    EXCLUDE = "exclude"


class Decision(Struct, frozen=True):
    """A manager's word on a section's ordinary work."""

    section: int
    action: Action
    year: int = 0  # that it is forced into, or may not come before
    treatment: int | None = None  # kept by a forced work, if it suits in that year


class Status(StrEnum):
    """In the order in which they take money, and are listed."""

    UNSAFE = "unsafe"  # a safety work that could not be planned
    FINISHED = "finished"
    ORDERED = "ordered"
    SAFETY = "safety"
    FORCED = "forced"
    CHOSEN = "chosen"
    UNMET = "unmet"  # a forced work that could not be planned
    UNFUNDED = "unfunded"
    EXCLUDED = "excluded"
    LEFT_OUT = "left_out"


FUNDED = frozenset({Status.FINISHED, Status.ORDERED, Status.SAFETY, Status.FORCED, Status.CHOSEN})
SAFETY_FIRST = frozenset({Status.UNSAFE, Status.SAFETY})
WANTING = frozenset({Status.UNSAFE, Status.UNMET, Status.UNFUNDED})


class Line(Struct, frozen=True, array_like=True, gc=False):
    """A work, funded or not, or an asset that was left out."""

    place: Place
    status: Status
    year: int = 0  # in which it is done, or else first could be
    treatment: str = ""  # empty where none suits
    treatment_id: int | None = None
    basis: str = ""
    quantity: float = 0
    cost: int = 0
    is_for_safety: bool = False
    gain: int = 0
    life_years: int = 0
    index: int | None = None  # forecast for that year
    scale: str = ""
    points: int = 0  # gain times life, or less where that would reward waiting
    weight: float = 0
    benefit: int = 0
    cause: str = ""  # a safety work's hazard, or the gap of an asset that was left out
    order: int | None = None
    seals: bool = False  # of an order


class Course(Struct, frozen=True):
    """Today, and at the end of each year. Both are by area."""

    mean_index: list[float]
    share_critical: list[float] | None  # None where the index has no critical level


class Outlook(Struct, frozen=True):
    """Of the sections of one kind of asset that have one kind of index."""

    kind: str
    scale: str
    sections: int
    planned: Course
    worst_first: Course
    nothing: Course


class Spending(Struct, frozen=True):
    kind: str
    year: int
    money: int
    committed: int  # to work orders
    planned: int

    @property
    def total(self) -> int:
        return self.committed + self.planned

    @property
    def excess(self) -> int:
        """Only work orders can cause one."""
        return max(0, self.total - self.money)


class Summary(Struct, frozen=True):
    spending: list[Spending]
    outlooks: list[Outlook]
    works: int
    unfunded: int
    unfunded_cost: int
    unsafe: int  # safety works that are not planned
    late: int  # safety works that wait beyond the first year
    benefit: int  # of the chosen works
    bound: int  # that no choice could beat

    @property
    def money(self) -> int:
        return sum(each.money for each in self.spending)

    @property
    def spent(self) -> int:
        return sum(each.total for each in self.spending)

    @property
    def gap(self) -> float:
        return 1 - self.benefit / self.bound if self.bound else 0

    @property
    def gap_rounded_up(self) -> float:
        return math.ceil(1000 * self.gap) / 1000
