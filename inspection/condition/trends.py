"""How fast an index is falling."""

import statistics
from collections.abc import Sequence
from datetime import date

SURVEYS_USED = 4
SHORTEST_SPAN_YEARS = 0.5
NOISE_POINTS = 3  # two surveys of an unchanged surface can differ by this much
REPAIR_POINTS = 10


def loss_per_year(history: Sequence[tuple[date, float]]) -> float | None:
    """The least-squares fall over the last surveys since a repair, oldest first. None if they show no clear fall."""
    recent = list(history[-SURVEYS_USED:])
    repairs = [i for i in range(1, len(recent)) if recent[i][1] - recent[i - 1][1] > REPAIR_POINTS]
    recent = recent[max(repairs, default=0) :]
    if len(recent) < 2:
        return None
    years = [(day - recent[0][0]).days / 365.25 for day, _ in recent]
    if years[-1] < SHORTEST_SPAN_YEARS:
        return None
    loss = -statistics.linear_regression(years, [index for _, index in recent]).slope
    return loss if loss * years[-1] > NOISE_POINTS else None
