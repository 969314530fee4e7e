from datetime import date

import pytest
from django.core.exceptions import ValidationError

from inspection.editing import review, signing
from inspection.grading import queue
from inspection.grading.cracks import graded_cracks
from inspection.models import Photo
from inspection.models.growth import Comparing, CrackChange


@pytest.fixture
def reject_all(road, make):
    return lambda photo: make.edit(photo, review.rule, road.numbers(photo), is_crack=False)


def main_crack(photo):
    return graded_cracks(photo)[0]


def test_a_rejection_carries_over_and_is_nobodys_until_the_photo_is_found_right(road, make, reject_all, engineer):
    reject_all(road.visit(2022, 1))
    after = road.visit(2023, 1)
    assert main_crack(after).status == "rejected"
    assert not after.reviews.exists()
    assert queue.progress(after.survey).flagged == 1
    page = engineer.get(after.get_absolute_url()).text
    assert "Carried over from the survey of" in page and '<span class="check">carried over</span>' in page
    engineer.post(after.get_absolute_url(), {"action": "correct", "step": after.step})
    after = road.settled(after)
    assert (main_crack(after).review.verdict, main_crack(after).review.by) == ("rejected", engineer.user)
    assert after.carried == {}


def test_a_proposal_that_came_after_the_page_was_read_is_not_confirmed(road, reject_all, engineer):
    before, after = road.visit(2022, 1), road.visit(2023, 1)
    reject_all(before)
    road.settled(after)
    engineer.post(after.get_absolute_url(), {"action": "correct", "step": after.step})
    assert not road.settled(after).reviewed


def test_a_rejected_line_that_has_grown_is_not_hidden(road, reject_all):
    reject_all(road.visit(2022, 0.3))
    after = road.visit(2023, 1)
    assert main_crack(after).status == "counted"
    assert CrackChange.objects.get(change="grown").was_rejected


def test_an_engineers_own_word_and_a_reviewed_photo_are_left_alone(road, make, reject_all):
    before, accepted, reviewed = road.visit(2022, 1), road.visit(2023, 1), road.visit(2024, 1)
    make.edit(accepted, review.rule, [1], is_crack=True)
    reject_all(before)
    assert main_crack(road.settled(accepted)).status == "counted"
    make.edit(reviewed, review.mark_reviewed)
    reject_all(accepted)
    assert main_crack(road.settled(reviewed)).status == "counted"


def test_an_excluded_area_carries_over_until_it_is_dropped(road, make, engineer):
    make.edit(road.visit(2022, 1), review.exclude, [[0, 0], [639, 0], [639, 200], [0, 200]])
    after = road.visit(2023, 1)
    assert after.counted_share == pytest.approx(0.75, abs=0.03)
    engineer.post(after.get_absolute_url(), {"action": "drop-carried", "step": after.step})
    assert road.settled(after).counted_share == 1


def test_a_proposal_goes_when_its_source_is_undone(road, make, reject_all):
    before = reject_all(road.visit(2022, 1))
    after = road.visit(2023, 1)
    make.edit(before, review.undo)
    assert main_crack(road.settled(after)).status == "counted"


def test_a_sealing_between_the_dates_marks_the_cracks_sealed_and_repaired(road):
    road.visit(2022, 1)
    after = road.visit(2023, 1)
    road.repair(date(2023, 6, 1), seals=True)
    assert "repaired" not in road.changes(after)
    road.repair(date(2022, 6, 1), seals=True)
    assert "repaired" in road.changes(after)
    assert main_crack(road.settled(after)).is_sealed
    last = road.visit(2024, 1)
    assert main_crack(last).is_sealed


def test_a_sealed_crack_that_has_lengthened_has_grown_but_not_by_its_width(road):
    road.visit(2022, 0.3)
    road.repair(date(2022, 6, 1), seals=True)
    after = road.visit(2023, 1)
    grown = CrackChange.objects.get(change="grown")
    assert (grown.added_px > 0, grown.widened_px) == (True, 0)
    assert not main_crack(after).is_sealed


def test_the_rest_cannot_be_accepted_while_proposals_may_come_unless_the_job_has_failed(road, make, reject_all):
    before, after = road.visit(2022, 1), road.visit(2023, 1)
    reject_all(before)
    survey = Photo.objects.get(pk=after.pk).survey
    assert "carry over" in signing.unsettled(survey)
    with pytest.raises(ValidationError):
        signing.accept_the_rest(survey, by=make.engineer)
    Comparing.objects.update(state="failed")
    assert signing.unsettled(survey) == ""


def test_overruling_a_proposal_does_not_make_the_next_edit_conflict(road, make, reject_all):
    reject_all(road.visit(2022, 1))
    accepted = make.edit(road.visit(2023, 1), review.rule, [1], is_crack=True)
    settled = road.settled(accepted)
    assert (main_crack(settled).status, settled.carried_numbers("rejected").count(1)) == ("counted", 0)
    assert settled.step == accepted.step
