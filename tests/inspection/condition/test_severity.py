import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from inspection import units
from inspection.condition import standards
from inspection.condition.photo_grades import Measured, Net, Scale, grade_cracks, standing_nets
from inspection.condition.quantities import book
from inspection.condition.severity import Doubt, Judgement
from inspection.wording.severity import rule_fired

ROAD = standards.scheme("astm-d6433", "asphalt")
BRIDGE = standards.scheme("aashto", "concrete")
SCHEMES = [s for key, _ in standards.choices() for m in ("asphalt", "concrete") if (s := standards.scheme(key, m))]


def crack(width_px, **fields):
    return replace(Measured(1000, width_px, width_px, 0, Scale(1, 1, 0)), **fields)


def net(area_px2, piece_px, pieces, mm_per_px=1):
    return Net(pieces, area_px2 * mm_per_px**2 / 1e6, piece_px * mm_per_px)


def grade(measured, scheme=ROAD, mm_per_px=1, nets=(), **options):
    scaled = replace(measured, scale=Scale(mm_per_px, mm_per_px, 0))
    return grade_cracks([scaled], nets, scheme=scheme, **options)[0]


@pytest.mark.parametrize(
    ("key", "material", "levels"),
    [
        ("astm-d6433", "asphalt", {8: "Low", 9.99: "Low", 10: "Medium", 75: "Medium", 75.1: "High"}),
        ("astm-d6433", "concrete", {13: "Low", 13.1: "Medium", 50: "Medium", 51: "High"}),
        ("astm-d5340", "asphalt", {6: "Low", 8: "Medium", 200: "Medium"}),
        ("astm-d5340", "concrete", {2.9: "Low", 3: "Medium", 25: "Medium", 26: "High"}),
        ("aashto", "concrete", {0.3: "CS1", 0.31: "CS2", 1.27: "CS2", 1.28: "CS3", 90: "CS3"}),
        ("aashto", "prestressed", {0.1: "CS1", 0.11: "CS2", 0.22: "CS2", 0.23: "CS3"}),
        ("jtg-5210", "asphalt", {3: "Light", 8: "Heavy"}),
    ],
)
def test_each_standard_breaks_at_its_own_widths(key, material, levels):
    assert {width: grade(crack(width), standards.scheme(key, material)).level.name for width in levels} == levels


@given(st.sampled_from(SCHEMES), st.floats(0.01, 200), st.floats(0.01, 200))
def test_a_wider_crack_is_never_milder(scheme, a, b):
    assert grade(crack(min(a, b)), scheme).level.rank <= grade(crack(max(a, b)), scheme).level.rank


@pytest.mark.parametrize("material", ["steel", "timber", "masonry"])
def test_other_materials_are_not_graded_by_width(material):
    assert standards.scheme("aashto", material) is None


def test_bridges_go_by_the_widest_point_and_pavements_by_the_mean():
    assert grade(crack(5, max_width_px=20), BRIDGE, 0.1).level.name == "CS3"
    assert grade(crack(5, max_width_px=20), ROAD).level.name == "Low"


def test_without_a_scale_only_a_gauge_grades():
    plain, gauged = grade_cracks([crack(50, scale=None), crack(50, scale=None, gauge_width_mm=12)], [], scheme=ROAD)
    assert (plain, gauged.level.name) == (None, "Medium")


def test_doubtful_widths_go_to_a_person():
    assert grade(crack(9, width_uncertainty_px=0.5)).doubts == ()
    assert grade(crack(9.8, width_uncertainty_px=0.5)).doubts == (Doubt.ASTRIDE,)
    assert grade(crack(2), mm_per_px=8).doubts == (Doubt.TOO_FINE,)
    assert grade(crack(5, confidence=0.3)).doubts == (Doubt.UNSURE,)
    assert grade(crack(5), sharp=False).doubts == (Doubt.POOR_PHOTO,)
    assert grade(crack(30), standards.scheme("astm-d5340", "asphalt")).doubts == (Doubt.MAY_SPALL,)
    assert grade_cracks([crack(9.8, scale=Scale(1, 1, 0.05))], [], scheme=ROAD)[0].doubts == (Doubt.ASTRIDE,)


@pytest.mark.parametrize(("mm_per_px", "distress"), [(1, "alligator"), (2, "block"), (20, "linear")])
def test_the_scale_decides_what_a_net_is(mm_per_px, distress):
    assert grade(crack(3, net=0), mm_per_px=mm_per_px, nets=[net(1e6, 200, 20, mm_per_px)]).distress == distress


def test_a_net_is_booked_once_by_area_and_not_by_length_too():
    cracks, nets = [crack(3, net=0), crack(4, net=0), crack(3)], [net(2e6, 500, 8)]
    severities = grade_cracks(cracks, nets, scheme=ROAD)
    booked = {row["distress"]: row for row in book(zip(cracks, severities, strict=True), {0: nets[0]})}
    assert (booked["block"]["area_m2"], booked["linear"]["length_m"]) == (pytest.approx(2), pytest.approx(1))


def test_a_mostly_rejected_net_is_no_net():
    cracks = [crack(3, net=0), crack(3, net=0, rejected=True), crack(3, net=0, rejected=True)]
    kept, *rejected = grade_cracks(cracks, [net(2e6, 500, 8)], scheme=ROAD)
    assert (kept.distress, rejected) == ("linear", [None, None])


def test_close_spacing_worsens_a_bridge_crack_until_it_is_gauged():
    close = net(2e7, 2000, 5, 0.1)
    severity = grade(crack(2, net=0), BRIDGE, 0.1, [close])
    assert (severity.level.name, severity.basis, severity.doubts) == ("CS3", "spacing", (Doubt.SPACING,))
    assert grade(crack(2, net=0, gauge_width_mm=0.2), BRIDGE, 0.1, [close]).level.name == "CS1"


@pytest.mark.parametrize(
    "net", [net(2e7, 2000, 0, 0.1), net(3e5, 200, 6, 0.1)], ids=["no closed pieces", "a few centimetres"]
)
def test_a_tangle_shows_no_spacing(net):
    assert grade(crack(2, net=0), BRIDGE, 0.1, [net]).level.name == "CS1"


def test_a_net_yields_to_the_engineer():
    cracks = [crack(3, net=0), crack(3, net=0), crack(3, net=0, gauge_width_mm=90), crack(3, net=0, rejected=True)]
    nets = [net(2e6, 200, 4)]
    graded = grade_cracks(cracks, nets, scheme=ROAD)[1:3]
    assert [(each.distress, each.level.name) for each in graded] == [("alligator", "Low"), ("linear", "High")]
    assert standing_nets(cracks, nets)[0].area_m2 == 1.5


def test_the_rule_is_told_in_the_readers_units():
    severity = grade(crack(5), BRIDGE, 0.1)
    assert "(1130): width 0.5\xa0mm is at least 0.305\xa0mm and up to 1.27\xa0mm, so CS2" in rule_fired(severity)
    with units.using(us=True):
        assert "at least 0.012\xa0in and up to 0.05\xa0in" in rule_fired(severity)


def test_a_width_beside_a_limit_is_not_rounded_onto_it():
    assert "9.999\xa0mm is under 10\xa0mm" in rule_fired(grade(crack(9.999)))


@given(st.sampled_from(SCHEMES), st.floats(0.01, 1e4), st.sampled_from(["", "sealed", "spalled", "loose"]))
def test_no_measurement_or_state_reaches_cs4(scheme, width, state):
    assert grade(crack(width, said=Judgement(state=state)), scheme).level.rank < 4


@pytest.mark.parametrize(
    ("key", "material", "said", "expected"),
    [
        ("astm-d6433", "asphalt", Judgement(state="sealed"), ("linear", "Low")),
        ("astm-d6433", "asphalt", Judgement(distress="edge"), ("edge", "Medium")),
        ("astm-d6433", "asphalt", Judgement(3, "slippage"), ("slippage", "High")),
        ("astm-d5340", "asphalt", Judgement(state="loose"), ("linear", "High")),
        ("astm-d5340", "concrete", Judgement(3, "shrinkage"), ("shrinkage", "Low")),
        ("aashto", "concrete", Judgement(4), ("linear", "CS4")),
        ("aashto", "concrete", Judgement(distress="of another standard"), ("linear", "CS3")),
    ],
)
def test_the_engineers_word_overrules_a_width_of_20_mm(key, material, said, expected):
    severity = grade(crack(20, said=said), standards.scheme(key, material))
    assert (severity.distress, severity.level.name) == expected
    assert expected[1] in rule_fired(severity)


def test_spalling_makes_a_fine_runway_crack_medium_and_a_judgement_needs_no_scale():
    runway = standards.scheme("astm-d5340", "asphalt")
    assert grade(crack(2, said=Judgement(state="spalled")), runway).level.name == "Medium"
    assert grade_cracks([crack(2, scale=None, said=Judgement(3))], [], scheme=runway)[0].level.name == "High"


def test_a_net_that_is_rebooked_as_linear_goes_by_length():
    cracks = [crack(3, net=0, said=Judgement(distress="linear"))] * 2
    assert {(each.distress, each.net) for each in grade_cracks(cracks, [net(2e6, 200, 9)], scheme=ROAD)} == {
        ("linear", None)
    }
