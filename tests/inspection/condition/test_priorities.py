from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from inspection.condition.decay import Curve, Trend, own_trend
from inspection.condition.priorities import Hazard, Tier, assess, hazard_of, traffic_weight
from inspection.condition.treatments import Subject, Treatment, suitable

DAY = date(2024, 6, 1)
SEAL = Treatment(1, "Seal", "road", "asphalt", False, 56, 90, "cracks", 3, 1000, 7, 4, True)
OVERLAY = Treatment(2, "Overlay", "road", "", False, 30, 60, "section", 30, 0, 55, 12, False)
MAKE_SAFE = Treatment(3, "Make safe", "road", "", True, 0, 100, "each", 2500, 0, 0, 1, False)
ROAD = Subject("road", "asphalt", 80, DAY, Trend(3, 1, 3), {"cracks": 500, "section": 2800, "each": 1}, 1.5, 1.25)


def assessed(subject, **options):
    return assess(subject, [SEAL, OVERLAY, MAKE_SAFE], **{"day": DAY, "critical_index": 55, "hazard": None} | options)


@pytest.mark.parametrize(
    ("subject", "options", "tier", "treatment"),
    [
        (ROAD, {}, Tier.REPAIR, SEAL),
        (ROAD, {"hazard": Hazard.URGENT}, Tier.SAFETY, MAKE_SAFE),
        (ROAD, {"hazard": Hazard.URGENT, "is_repaired": True}, Tier.SAFETY, MAKE_SAFE),
        (ROAD, {"is_repaired": True}, None, None),
        (replace(ROAD, index=61), {}, Tier.PRESERVE, SEAL),
        (replace(ROAD, index=62), {}, Tier.REPAIR, SEAL),
        (replace(ROAD, index=55), {}, Tier.REPAIR, OVERLAY),
        (replace(ROAD, index=20), {}, Tier.REPAIR, None),
        (replace(ROAD, index=95), {}, None, None),
        (ROAD, {"day": date(2034, 6, 1)}, Tier.REPAIR, OVERLAY),
    ],
)
def test_safety_then_nearly_critical_then_the_rest(subject, options, tier, treatment):
    priority = assessed(subject, **options)
    assert (priority.tier, priority.work and priority.work.treatment) == (tier, treatment)


@pytest.mark.parametrize(
    ("found", "hazard"),
    [
        ({"kind": "bridge", "material": "prestressed", "worst_rank": 3}, Hazard.STRANDS),
        ({"kind": "bridge", "material": "concrete", "worst_rank": 3}, None),
        ({"kind": "bridge", "material": "concrete", "worst_rank": 4}, Hazard.JUDGED),
        ({"kind": "runway", "may_spall": True}, Hazard.LOOSE),
        ({"may_spall": True}, None),
        ({"urgent": True}, Hazard.URGENT),
    ],
)
def test_what_is_a_matter_of_safety(found, hazard):
    usual = {"kind": "road", "material": "asphalt", "worst_rank": 2, "may_spall": False, "urgent": False}
    assert hazard_of(**usual | found) == hazard


def test_the_score_is_weighted_benefit_for_cost():
    work = assessed(ROAD).work
    assert (work.cost, work.score) == (2500, 7 * 4 * 2800 * 1.5 * 1.25 / 2500)
    assert [each.gain for each in suitable([SEAL, OVERLAY], ROAD, 58)] == [7, 42]
    assert (traffic_weight(10_000, per_tenfold=0.25), traffic_weight(None, per_tenfold=0.25)) == (1.25, 1)


def test_nothing_is_sealed_where_no_crack_is_open():
    assert assessed(replace(ROAD, quantities=ROAD.quantities | {"cracks": 0})).work is None


@pytest.mark.parametrize(
    ("indices", "loss"),
    [
        ([90, 85, 80], 5),
        ([90, 80], None),
        ([], None),
        ([90, 89, 88], None),
        ([90, 70, 79, 78], None),
        ([80, 82, 85], None),
        ([60, 50, 95, 89, 83], 6),
    ],
    ids=["falling", "two surveys", "none", "within the error", "scattered", "rising", "since a repair"],
)
def test_only_a_clear_fall_over_three_surveys_is_a_trend(indices, loss):
    trend = own_trend([(date(2020 + year, 6, 1), index) for year, index in enumerate(indices)])
    assert (trend and trend.loss_per_year) == loss


@settings(derandomize=True)
@given(st.floats(0, 100), st.floats(0, 30), st.floats(0, 30), st.floats(1, 100), st.floats(1, 5))
def test_a_curve_never_rises_and_can_be_followed_in_steps(index, first, second, years_to_50, shape):
    curve = Curve(years_to_50, shape)
    assert curve.after(100, years_to_50) == 50
    assert 0 <= curve.after(index, first) <= index + 1e-9
    assert curve.after(min(100, curve.after(index, first)), second) == pytest.approx(
        curve.after(index, first + second), abs=0.5
    )
