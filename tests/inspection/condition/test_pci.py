import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from inspection.condition import curves, pci, pci_from_deducts, standards
from inspection.condition.indices import grade_and_band, rate
from inspection.condition.quantities import Booking

PCI_SCHEMES = [standards.scheme(key, m) for key in ("astm-d6433", "astm-d5340") for m in ("asphalt", "concrete")]


@pytest.mark.parametrize(
    ("family", "deducts", "allowed", "expected"),
    [
        ("road_ac", [25.1, 23.4, 17.9, 11.2, 7.9, 7.5, 6.9, 5.3], 7.9, 49),
        ("road_pcc", [30.5, 25.1, 12.6, 9.0, 8.0, 7.7, 5.8, 4.4], 7.4, 49),
        ("road_ac", [48, 23, 18, 6, 5], 5.8, 40),
    ],
)
def test_the_worked_examples_come_out_within_two_points(family, deducts, allowed, expected):
    assert pci.worksheet(deducts, family=family).allowed == pytest.approx(allowed, abs=0.05)
    assert pci_from_deducts(reversed(deducts), family=family) == pytest.approx(expected, abs=2)


def test_airfields_count_deducts_above_five():
    assert pci.worksheet([21, 6], family="airfield_ac").allowed == pytest.approx(8.48, abs=0.01)
    assert pci_from_deducts([21, 4, 3], family="airfield_ac") == 72
    assert pci_from_deducts([], family="airfield_pcc") == 100


@pytest.mark.parametrize(("deducts", "family"), [([5], "road"), ([-1], "road_ac"), ([float("nan")], "road_ac")])
def test_nonsense_is_refused(deducts, family):
    with pytest.raises(ValueError, match="must be"):
        pci_from_deducts(deducts, family=family)


@given(st.lists(st.floats(0, 100), max_size=14), st.sampled_from(list(pci.THRESHOLDS)))
def test_a_pci_is_never_better_than_its_worst_deduct_allows(deducts, family):
    assert 0 <= pci_from_deducts(deducts, family=family) <= 100 - max(deducts, default=0)


@given(
    st.floats(0, 150), st.floats(0, 150), st.integers(1, 3), st.sampled_from([("road_ac", 10), ("airfield_pcc", 63)])
)
def test_more_cracking_never_deducts_less(a, b, rank, distress):
    assert curves.deduct(*distress, rank, min(a, b)) <= curves.deduct(*distress, rank, max(a, b)) + 1e-9


def test_deducts_match_the_charts_and_a_speck_costs_little():
    assert curves.deduct("road_ac", 1, 3, 0.56) == pytest.approx(23.4, abs=2)
    assert curves.deduct("road_ac", 1, 2, 0.64) == pytest.approx(17, abs=2)
    assert curves.deduct("road_ac", 1, 3, 0.005) < 1


def test_linear_density_is_in_feet_per_square_foot():
    booking = Booking(distress="linear", rank=2, length_m=30, area_m2=0)
    rating = rate([booking], 230, standards.scheme("astm-d6433", "asphalt"))
    assert rating.lines[0].density_pct == pytest.approx(3.98, abs=0.01)
    assert rating.index == pytest.approx(80, abs=2)


@pytest.mark.parametrize(
    ("material", "damage_pct", "expected"),
    [("asphalt", 1, 85.0), ("asphalt", 2, 80.0), ("asphalt", 5.5, 69.7), ("concrete", 1, 89.3), ("concrete", 4, 79.8)],
)
def test_jtg_checks(material, damage_pct, expected):
    booking = Booking(distress="linear", rank=3, length_m=1, area_m2=damage_pct)
    rating = rate([booking], 100, standards.scheme("jtg-5210", material))
    assert rating.index == pytest.approx(expected, abs=0.06)


def test_concrete_without_a_slab_layout_has_no_pci():
    booking = Booking(distress="linear", rank=2, length_m=3, area_m2=0)
    scheme = standards.scheme("astm-d5340", "concrete")
    assert rate([booking], 20, scheme).index is None
    assert grade_and_band(None, 2, scheme) == ("Medium", "fair")


@pytest.mark.parametrize("scheme", PCI_SCHEMES, ids=lambda scheme: scheme.family)
def test_every_curve_can_be_booked_and_rises_with_density_and_severity(scheme):
    assert {rule.code for rule in scheme.rules.values()} == curves.codes(scheme.family)
    densities = [0, *np.geomspace(0.01, 150, 80)]
    for code in curves.codes(scheme.family):
        chart = np.array([[curves.deduct(scheme.family, code, rank, each) for each in densities] for rank in (1, 2, 3)])
        assert np.diff(chart, axis=1).min() >= -1e-9
        assert np.diff(chart, axis=0).min() >= -1


@settings(derandomize=True, max_examples=400)
@given(st.sampled_from(PCI_SCHEMES), st.data())
def test_more_or_worse_cracking_never_raises_an_index_by_over_a_point(scheme, data):
    """Above a PCI of 20. Below it the procedure itself drops large deducts as the largest grows."""
    amounts = data.draw(st.dictionaries(st.sampled_from(list(scheme.rules)), st.integers(1, 300), min_size=1))
    ranks = {distress: data.draw(st.integers(1, 3)) for distress in amounts}
    chosen = data.draw(st.sampled_from(list(amounts)))

    def index(amounts, ranks):
        rows = [Booking(distress=d, rank=ranks[d], length_m=a / 5, area_m2=a / 5, slabs=a) for d, a in amounts.items()]
        return rate(rows, 230, scheme, slabs=400).index

    assume((before := index(amounts, ranks)) > 20)
    assert index(amounts | {chosen: amounts[chosen] + data.draw(st.integers(1, 100))}, ranks) <= before + 1
    assert index(amounts, ranks | {chosen: min(3, ranks[chosen] + 1)}) <= before + 1


def test_it_imports_without_django():
    code = "import sys; from inspection.condition import pci_from_deducts; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
