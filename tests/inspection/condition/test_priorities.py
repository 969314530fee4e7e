from dataclasses import replace
from datetime import date

import pytest

from inspection.condition.priorities import Facts, Tier, assess
from inspection.condition.trends import loss_per_year

ROAD = Facts("road", "asphalt", "fair", 2, 68, 55, None, False, 2, None)
BRIDGE = replace(ROAD, kind="bridge", material="concrete", band="poor", worst_rank=3, index=None, critical_index=None)


@pytest.mark.parametrize(
    ("facts", "tier"),
    [
        (replace(BRIDGE, material="prestressed"), Tier.SAFETY),
        (replace(ROAD, kind="runway", may_spall=True), Tier.SAFETY),
        (replace(ROAD, index=58), Tier.PRESERVE),
        (replace(ROAD, loss_per_year=8), Tier.PRESERVE),
        (ROAD, Tier.REPAIR),
        (replace(ROAD, index=20, band="poor", may_spall=True), Tier.REPAIR),
        (BRIDGE, Tier.REPAIR),
        (replace(ROAD, index=90, band="good"), Tier.ROUTINE),
    ],
)
def test_safety_then_nearly_critical_then_the_rest(facts, tier):
    assert assess(facts).tier == tier


def test_the_score_is_need_times_importance_times_traffic():
    assert assess(replace(ROAD, importance=3, traffic=10_000)).score == 32 * 1.5 * 1.25
    assert assess(replace(ROAD, worst_rank=0)) is None


@pytest.mark.parametrize(
    ("indices", "loss"),
    [([90, 85, 80], 5), ([90], None), ([90, 88], None), ([80, 85], None), ([60, 50, 95, 89], 6)],
    ids=["falling", "one survey", "within the error", "rising", "since a repair"],
)
def test_only_a_clear_fall_is_a_trend(indices, loss):
    history = [(date(2020 + year, 6, 1), index) for year, index in enumerate(indices)]
    assert loss_per_year(history) == (loss and pytest.approx(loss, abs=0.02))
