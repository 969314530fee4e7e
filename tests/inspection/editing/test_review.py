import numpy as np
import pytest
from django.core.exceptions import ValidationError

from detection.synthetic import Line, Look, draw_cracks, surface
from inspection.editing import drawing, review, runs
from inspection.grading.cracks import graded_cracks
from inspection.models import Condition, Network, Photo, Role
from inspection.models.conditions import ranked

LEFT, RIGHT = [[100, 100], [100, 900]], [[900, 100], [900, 500]]


@pytest.fixture
def photo(make):
    return make.photo(make.survey(), [4, 8], mm_per_px=2, lines=[LEFT, RIGHT])


def listed(photo):
    return [(each.status, round(each.measured.length_px)) for each in graded_cracks(photo)]


def run_again(make, photo, widths_px, lines):
    Network.objects.update(method="ga-nn")
    assert runs.request(Photo.objects.filter(pk=photo.pk), "ga-nn") == 1
    return make.finish(photo, make.findings(widths_px, lines=lines, version="v2"))


def test_an_edit_made_on_a_page_that_is_out_of_date_is_refused(make, photo, engineer):
    def post(client, action, step):
        return client.post(photo.get_absolute_url(), {"action": action, "cracks": "2", "step": step}, follow=True)

    post(engineer, "reject", 0)
    assert "Someone else has just changed this photo" in post(make.member(Role.ENGINEER), "accept", 0).text
    assert listed(Photo.objects.get()) == [("counted", 800), ("rejected", 400)]


def test_decisions_survive_another_method_that_traces_the_same_cracks_differently(make, photo):
    make.edit(photo, review.rule, [2], is_crack=False)
    make.edit(photo, review.judge, [1], gauge_width_mm=80)
    halves = [[[102, 100], [102, 480]], [[99, 520], [99, 900]]]
    photo = run_again(make, photo, [4, 4, 8, 3], [*halves, [[903, 100], [903, 800]], [[0, 50], [300, 50]]])
    cracks = graded_cracks(photo)
    assert listed(photo) == [
        ("counted", pytest.approx(290, abs=8)),
        ("counted", 300),
        ("counted", 800),
        ("rejected", 400),
    ]
    assert (cracks[2].severity.level.name, photo.analysis.method) == ("High", "ga-nn")


def test_an_accepted_crack_stays_when_the_next_model_misses_it(make, photo):
    make.edit(photo, review.rule, [2], is_crack=True)
    assert listed(run_again(make, photo, [], [])) == [("counted", 400)]


def test_a_reviewed_photo_keeps_the_run_that_was_reviewed(make, photo):
    make.edit(photo, review.mark_reviewed)
    assert run_again(make, photo, [50], [LEFT]).analysis_id == photo.analysis_id


def test_splitting_and_merging_keep_length_and_what_was_said(make, photo):
    make.edit(photo, review.judge, [1], state="sealed")
    photo = make.edit(photo, drawing.split, 1, [104, 300])
    assert listed(photo) == [("counted", 400), ("counted", 200), ("counted", 600)]
    photo = make.edit(photo, drawing.merge, [3, 4])
    merged = graded_cracks(photo)[-1]
    assert (merged.measured.length_mm, merged.mean_width_mm) == pytest.approx((1600, 8))
    assert merged.severity.basis == "sealed"
    for _ in range(3):
        photo = make.edit(photo, review.undo)
    assert not photo.reviews.exists()
    with pytest.raises(ValidationError, match="nothing to undo"):
        make.edit(photo, review.undo)
    with pytest.raises(ValidationError, match="too far apart"):
        make.edit(photo, drawing.merge, [1, 2])


@pytest.mark.parametrize("width_px", [3, 12])
def test_a_roughly_drawn_crack_is_measured_on_the_photo(make, width_px):
    x = np.linspace(900, 1300, 81)
    true = Line.of(np.column_stack([x, 300 + 5 * np.sin(x / 25)]), width_px)
    image = surface("concrete", 600, 1400)
    draw_cracks(image, [true], Look(darkness=0.8))
    photo = make.photo(make.survey(), mm_per_px=1, size=(1400, 600))
    make.tiles(photo, image)
    (drawn,) = graded_cracks(
        make.edit(photo, drawing.add, drawing.measured(photo, [[900, 302], [1300, 299]], slack_px=10))
    )
    assert drawn.mean_width_mm == pytest.approx(width_px, rel=0.12)
    assert drawn.measured.length_mm == pytest.approx(true.length_px, rel=0.03)


def test_a_line_drawn_where_nothing_shows_has_no_trustworthy_width(make):
    photo = make.photo(make.survey(), mm_per_px=1, size=(600, 400))
    make.tiles(photo, surface("concrete", 400, 600))
    line = drawing.measured(photo, [[100, 100], [400, 120]], slack_px=8)
    assert line["width_uncertainty_px"] >= line["mean_width_px"]


def test_a_line_drawn_over_a_traced_crack_does_not_count_it_twice(make, photo):
    line = {name: getattr(photo.analysis.cracks.first(), name) for name in review.TRACED if name != "number"}
    assert sorted(listed(make.edit(photo, drawing.add, line))) == [("counted", 400), ("counted", 800)]


def test_an_excluded_area_takes_its_cracks_and_its_surface_out(make, photo):
    photo = make.edit(photo, review.exclude, [[-0.5, -0.5], [1999.5, -0.5], [1999.5, 499.5], [-0.5, 499.5]])
    assert listed(photo) == [("counted", 400), ("outside", 0)]
    assert (photo.seen_m2, photo.booked_length_m, photo.worst_level) == (pytest.approx(4), pytest.approx(0.8), "Low")
    assert make.edit(photo, review.undo).seen_m2 == pytest.approx(8)


def test_a_judgement_of_one_crack_holds_for_its_whole_net(make):
    photo = make.photo(make.survey(), [3, 3, 3], mm_per_px=2, net=(1e6, 100, 20))
    (booking,) = make.edit(photo, review.judge, [2], judged_rank=3, distress="block").bookings
    assert (booking["distress"], booking["rank"], booking["area_m2"]) == ("block", 3, pytest.approx(4))


@pytest.mark.parametrize("material", ["concrete", "steel"])
def test_an_urgent_defect_heads_the_ranking_whatever_the_cracks_say(make, photo, engineer, material):
    sound = make.photo(make.survey(make.asset("bridge", material=material, importance=1)), mm_per_px=0.1)
    make.edit(sound, review.log_defect, kind="bearing", urgent=True)
    first = ranked(Condition.objects.all())[0]
    assert (first.survey, first.tier, first.band) == (sound.survey, 1, "poor")
    assert "Failed bearing" in engineer.get(first.get_absolute_url()).text


def test_cs4_comes_from_an_engineer_and_is_a_matter_of_safety(make):
    photo = make.photo(make.survey(make.asset("bridge")), [900], mm_per_px=0.1)
    assert photo.worst_level == "CS3"
    make.edit(photo, review.judge, [1], judged_rank=4)
    assert Condition.objects.values_list("grade", "tier").get() == ("CS4", 1)


@pytest.mark.parametrize(
    "form",
    [
        {"action": "draw", "points": "[[1, 2]]"},
        {"action": "draw", "points": "[[1e400, 2], [3, 4]]"},
        {"action": "exclude", "points": "[[0, 0], [5, 5], [9, 9]]"},
        {"action": "exclude", "points": '{"a": 1}'},
        {"action": "reject", "cracks": "7"},
        {"action": "split", "cracks": "1", "points": "[[100, 101]]"},
        {"action": "judge", "cracks": "1", "judged_rank": "4"},
        {"action": "judge", "cracks": "1", "gauge_width_mm": "nan"},
        {"action": "corners", "points": "[[0,0],[900,900],[900,0],[0,900]]", "first_mm": 100, "second_mm": 100},
        {"action": "camera"},
    ],
)
def test_a_faulty_edit_is_refused_in_words_and_changes_nothing(photo, engineer, form):
    (message,) = engineer.post(photo.get_absolute_url(), form | {"step": 0}, follow=True).context["messages"]
    assert message.level_tag == "error"
    assert Photo.objects.get().step == 0
