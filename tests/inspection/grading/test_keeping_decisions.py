"""What an engineer has decided or vouched for is not lost, outranked or stretched by anything that follows."""

from datetime import date

import numpy as np
import pytest
from django.core.exceptions import ValidationError

from inspection import grading
from inspection.editing import assets, drawing, photos, review, runs, scales, signing
from inspection.jobs import results, runner
from inspection.learning import versions
from inspection.models import Condition, Network, Overlap, Photo
from inspection.queues import leases

LINE = [[500, 100], [500, 900]]


def only(photo):
    return Photo.objects.filter(pk=photo.pk)


def booked(survey):
    return [(row["distress"], row["rank"]) for row in survey.conditions.get().bookings]


def match(first, second):
    Overlap.objects.create(first=first, second=second, matrix=np.eye(3).tolist())
    runner.work("cpu")


def drawn(points):
    sizes = dict.fromkeys(("mean_width_px", "max_width_px"), 3) | {"widths_px": [3, 3], "width_uncertainty_px": 0.1}
    return sizes | {"points": points, "length_px": np.hypot(*np.subtract(*points)), "direction_deg": 0, "confidence": 1}


@pytest.fixture
def netted(make):
    lines = [[[10 + 30 * i, 2], [10 + 30 * i, 97]] for i in range(3)]
    return make.photo(make.survey(), [1] * 3, lines=lines, mm_per_px=3, net=(19000, 40, 5))


def test_a_new_scale_sends_a_reviewed_photo_back_and_outdates_an_open_page(make, engineer):
    photo = make.edit(make.photo(make.survey(), [5], lines=[LINE]), review.mark_reviewed)
    photos.change(only(photo), **scales.typed(2))
    engineer.post(photo.get_absolute_url(), {"action": "correct", "step": photo.step})
    assert only(photo).values_list("reviewed", "to_check").get() == ("", 1)


def test_a_finer_photo_does_not_take_a_spot_from_one_that_was_judged(make):
    survey = make.survey(make.asset("bridge"))
    judged = make.edit(make.photo(survey, [2], lines=[LINE], mm_per_px=0.09), review.judge, [1], judged_rank=4)
    match(judged, finer := make.photo(survey, [6], lines=[LINE], mm_per_px=0.03))
    assert survey.conditions.get().grade == "CS4"
    with pytest.raises(ValidationError, match="shaded part"):
        make.edit(finer, review.judge, [1], judged_rank=1)


def test_an_excluded_area_is_not_handed_to_an_overlapping_photo(make):
    survey = make.survey()
    first, second = (make.photo(survey, [20], lines=[LINE], mm_per_px=2) for _ in range(2))
    match(first, second)
    make.edit(first, review.exclude, [[400, 50], [600, 50], [600, 950], [400, 950]])
    runner.work("cpu")
    assert booked(survey) == []


def test_a_refiled_photo_is_matched_again_before_signing(make):
    survey = make.survey()
    first, second = (make.photo(survey, [20], lines=[LINE], mm_per_px=2) for _ in range(2))
    match(first, second)
    for to in None, survey:
        photos.move(only(second), to, None)
    survey.refresh_from_db()
    assert "overlapping" in signing.unsettled(survey)


def test_no_line_is_drawn_along_an_accepted_one_and_no_judgement_is_merged_away(make):
    photo = make.photo(make.survey(), [20, 20], lines=[LINE, [[500, 910], [500, 990]]], mm_per_px=2)
    make.edit(photo, review.judge, [1], judged_rank=1)
    with pytest.raises(ValidationError, match="runs along crack 1"):
        make.edit(photo, drawing.add, drawn(LINE))
    with pytest.raises(ValidationError, match="stay apart"):
        make.edit(photo, drawing.merge, [1, 2])


def test_both_halves_of_a_rejected_crack_stay_rejected(make):
    photo = make.edit(make.photo(make.survey(), [20], lines=[LINE], mm_per_px=2), review.rule, [1], is_crack=False)
    assert make.edit(photo, drawing.split, 1, [500, 500]).crack_count == 0


def test_a_net_that_is_gauged_all_over_is_still_booked_by_area(make, netted):
    make.edit(netted, review.judge, [1, 2, 3], gauge_width_mm=12)
    assert booked(netted.survey) == [("alligator", 2)]


def test_a_judged_net_takes_in_a_drawn_line_and_outlives_a_new_run(make, netted):
    make.edit(netted, review.judge, [1], judged_rank=3)
    make.edit(netted, drawing.add, drawn([[150, 2], [150, 97]]))
    Network.objects.update(method="ga-nn")
    runs.request(only(netted), "ga-nn")
    make.finish(netted, make.findings([1], lines=[LINE]))
    assert booked(netted.survey) == [("alligator", 3)]


@pytest.mark.parametrize(
    ("kind", "width_px", "said"),
    [("road", 40, {"distress": "alligator"}), ("runway", 2, {"distress": "reflection", "state": "loose"})],
)
def test_rebooking_keeps_a_high_crack_high(make, kind, width_px, said):
    photo = make.photo(make.survey(make.asset(kind)), [width_px], lines=[LINE], mm_per_px=2)
    assert make.edit(photo, review.judge, [1], **said).worst_level == "High"


def test_an_urgent_defect_is_not_hidden_by_a_worse_index_that_week(make):
    road = make.asset()
    make.photo(make.survey(road), [40], mm_per_px=3, length_px=3000)
    make.edit(
        make.photo(make.survey(road, date(2024, 5, 3)), mm_per_px=2), review.log_defect, kind="pothole", urgent=True
    )
    assert Condition.objects.get(is_current=True).tier == 1


def test_cs4_is_not_cleared_by_a_blurred_close_up(make):
    bridge = make.asset("bridge")
    make.edit(make.photo(make.survey(bridge), [20], lines=[LINE], mm_per_px=1), review.judge, [1], judged_rank=4)
    make.photo(make.survey(bridge, date(2024, 6, 1)), [40], lines=[LINE], mm_per_px=0.05, quality="blurred")
    assert Condition.objects.get(is_current=True).grade == "CS4"


def test_another_standard_is_not_deterioration(make):
    earlier = make.survey(road := make.asset(), date(2023, 5, 1))
    make.edit(make.photo(earlier, [8], mm_per_px=1, length_px=300), review.mark_reviewed)
    signing.sign(earlier, by=make.engineer)
    road.standard = "jtg-5210"
    assets.save_asset(road)
    make.photo(make.survey(road), [8], mm_per_px=1, length_px=300)
    assert Condition.objects.get(is_current=True).fall is None


def test_a_newer_filter_leaves_what_the_older_set_aside(make):
    older, newer = (
        make.network.model_versions.create(method="filter", state="done", trial={"helps": True}) for _ in "ab"
    )
    versions.promote(older, by=make.engineer)
    photo = make.finish(make.upload(make.survey(), mm_per_px=2).photo, make.findings([40]), lookalikes=[True])
    versions.promote(newer, by=make.engineer)
    assert only(photo).get().crack_count == 0


def test_turning_a_photo_does_not_bring_it_back_in(make, crew):
    photo = make.place(make.photo(make.survey(), [20], mm_per_px=2), 50)
    photos.change(only(photo), overlapping="out")
    assert make.place(only(photo).get(), 50, 0, 1).seen_m2 == 0


def test_a_late_run_gives_a_signed_surveys_failed_photo_neither_scale_nor_cracks(make, crew):
    photo = make.upload(survey := make.survey()).photo
    photo.analyses.update(state="failed")
    photos.change(only(photo), stale=True)
    signing.sign(survey, by=make.engineer)
    runs.request(only(photo), "segmenter")
    card = {"outline": [[0, 0], [50, 0], [50, 50]], "matrix": np.diag([2, 2, 1]).tolist(), "uncertainty": 0.01}
    assert make.finish(photo, make.findings([20]), card=card).mm_per_px is None
    assert crew.get(f"/api/v1/photos/{photo.pk}/results/").json()["cracks"] is None


@pytest.mark.parametrize(("kind", "cracks_left"), [("bridge", 1), ("road", 0)])
def test_the_road_finder_cuts_nothing_from_a_bridge_and_asks_for_a_look_elsewhere(make, kind, cracks_left):
    photo = make.photo(make.survey(make.asset(kind)), [20], lines=[[[1500, 100], [1500, 900]]], mm_per_px=0.1)
    runs.request(only(photo), "road")
    leases.take(job := photo.analyses.get(method="road"))
    results.store_outline(job, [[0, 0], [1000, 0], [1000, 999], [0, 999]])
    grading.catch_up()
    assert (only(photo).get().crack_count, only(photo).get().outline_needs_a_look) == (cracks_left, not cracks_left)


def test_crew_cannot_take_a_judged_photo_out_of_its_survey(make, crew):
    photo = make.edit(make.photo(make.survey(), [2], mm_per_px=2), review.judge, [1], judged_rank=3)
    crew.post(photo.survey.get_absolute_url(), {"action": "unfile", "photos": photo.pk})
    assert crew.patch(f"/api/v1/photos/{photo.pk}/", {"survey": None}, "application/json").status_code == 400
    assert only(photo).get().survey == photo.survey


def test_a_colleagues_rejection_is_neither_undone_nor_overruled_in_passing(make, engineer):
    photo = make.edit(make.photo(make.survey(), [2], mm_per_px=2), review.rule, [1], is_crack=False, by=engineer.user)
    with pytest.raises(ValidationError, match="Overrule it instead"):
        make.edit(photo, review.undo)
    with pytest.raises(ValidationError, match="Accept it first"):
        make.edit(photo, review.judge, [1], judged_rank=3)


def test_a_judgement_of_several_cracks_can_be_taken_back_and_keeps_each_ones_gauge(make, engineer):
    photo = make.edit(make.photo(make.survey(), [2, 2], mm_per_px=2), review.judge, [1], gauge_width_mm=12)
    for rank, worst in ("3", "High"), ("", "Medium"):
        form = {"action": "judge", "cracks": "1,2", "judged_rank": rank, "gauge_width_mm": ""}
        engineer.post(photo.get_absolute_url(), form | {"step": only(photo).get().step})
        assert only(photo).get().worst_level == worst
