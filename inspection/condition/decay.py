"""How an index falls with time: along a section's own surveys, or else along an assumed curve."""

import math
import statistics
from collections.abc import Sequence
from datetime import date

from msgspec import Struct

LEAST_SURVEYS, MOST_SURVEYS = 3, 6
SHORTEST_SPAN_YEARS = 1
NOISE_POINTS = 3  # two surveys of an unchanged surface can differ by this much
REPAIR_POINTS = 10  # a greater rise is a repair that nobody recorded
ASSUMED_PACE_ERROR = 0.5  # of the fall along an assumed curve


class Curve(Struct, frozen=True, tag=True):
    """index = 100 - 50 * (age / years_to_50) ** shape, entered at the age that gives the present index."""

    years_to_50: float
    shape: float

    def after(self, index: float, years: float) -> float:
        age = ((100 - index) / 50) ** (1 / self.shape) + years / self.years_to_50
        return max(0.0, 100 - 50 * math.pow(age, self.shape))

    def error_after(self, index: float, years: float) -> float:
        return ASSUMED_PACE_ERROR * (index - self.after(index, years))


class Trend(Struct, frozen=True, tag=True):
    """A straight line with the slope of a section's own surveys."""

    loss_per_year: float
    loss_error: float
    surveys: int

    def after(self, index: float, years: float) -> float:
        return max(0.0, index - self.loss_per_year * years)

    def error_after(self, index: float, years: float) -> float:
        return self.loss_error * years


Decay = Curve | Trend


def years_between(first: date, second: date) -> float:
    return (second - first).days / 365.25


def own_trend(history: Sequence[tuple[date, float]]) -> Trend | None:
    """The least-squares fall over the last surveys, oldest first. None with too few, or with no clear fall."""
    recent = list(history[-MOST_SURVEYS:])
    repairs = [i for i in range(1, len(recent)) if recent[i][1] - recent[i - 1][1] > REPAIR_POINTS]
    recent = recent[max(repairs, default=0) :]
    years, indices = [years_between(recent[0][0], day) for day, _ in recent], [index for _, index in recent]
    if len(recent) < LEAST_SURVEYS or years[-1] < SHORTEST_SPAN_YEARS:
        return None
    slope, start = statistics.linear_regression(years, indices)
    squares = sum((index - start - slope * year) ** 2 for year, index in zip(years, indices, strict=True))
    scatter = max(math.sqrt(squares / (len(recent) - 2)), NOISE_POINTS / 2)
    error = 2 * scatter / (statistics.pstdev(years) * math.sqrt(len(recent)))
    return Trend(round(-slope, 1), round(error, 1), len(recent)) if -slope > error else None
