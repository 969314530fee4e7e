"""What goes into a comparison of two visits, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from numpy.typing import NDArray

from detection.results import Pixels, Points
from detection.surface.plane import Region


class Change(StrEnum):
    NEW = "new"
    GROWN = "grown"
    UNCHANGED = "unchanged"
    REPAIRED = "repaired"
    NOT_SEEN = "not_seen"


@dataclass(frozen=True)
class Trace:
    """One unbranched centre line, in its own photo's pixels."""

    points: Points  # (n, 2)
    widths_px: NDArray  # (n,)
    width_uncertainty_px: float
    is_drawn: bool = False  # by an engineer


@dataclass(frozen=True)
class Visit:
    image: Pixels  # RGB, upright, full size
    traces: Sequence[Trace]
    region: Region  # the part that can be judged


@dataclass(frozen=True)
class Finding:
    """One crack, as indices into each visit's traces. Lengths and points are in the later photo's pixels.

    A crack may show in both photos and be traced in only one. So UNCHANGED may lack either side, and GROWN `before`.
    """

    change: Change
    before: tuple[int, ...]
    after: tuple[int, ...]
    added_px: float = 0  # length that the earlier photo shows to be sound
    added: list[Points] = field(default_factory=list)
    widened_px: float = 0  # of the mean width, if beyond the error
