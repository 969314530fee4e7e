from datetime import date

import pytest

from inspection.editing import review, runs, signing
from inspection.editing.assets import save_survey
from inspection.editing.photos import move
from inspection.grading import comparisons
from inspection.growth import comparing, history, pairing
from inspection.jobs import comparing as job
from inspection.models import Analysis, Crack, Photo
from inspection.models.growth import Comparing, Comparison, CrackChange
from inspection.undo import deletion


def test_a_crack_that_has_lengthened_is_grown_by_the_length_that_was_added(road):
    before, after = road.visit(2022, 0.3), road.visit(2023, 1)
    assert road.changes(after).get("grown") == 1
    assert after.survey.conditions.get().growing >= 1
    assert before.survey.conditions.get().changes == {}
    grown = CrackChange.objects.get(change="grown")
    assert grown.added_mm == pytest.approx(grown.after["length_mm"] - grown.before["length_mm"], rel=0.35)
    assert not Comparing.objects.exists()


def test_surveys_uploaded_out_of_order_are_compared_by_date(road):
    latest, middle, first = road.visit(2024, 1), road.visit(2023, 1), road.visit(2022, 0.3)
    assert road.changes(latest).keys() == {"unchanged"}
    assert "grown" in road.changes(middle)
    assert road.changes(first) == {}
    entries = history.of_crack(middle, 1)
    assert [entry.photo for entry in entries] == [first, middle, latest]
    assert [entry.change and entry.change.change for entry in entries] == [None, "grown", "unchanged"]


def test_comparisons_follow_a_new_date_a_deletion_and_a_move(road):
    young, old, last = road.visit(2022, 0.3), road.visit(2023, 1), road.visit(2024, 1)
    deletion.delete(old.survey)
    assert "grown" in road.changes(last)
    save_survey(young.survey, day=date(2024, 5, 4))
    assert road.changes(last) == road.changes(young) == {}
    save_survey(young.survey, day=date(2025, 5, 1))
    assert road.changes(last) == {}
    assert not road.changes(young).keys() & {"new", "grown"}
    assert Comparison.objects.get().earlier == last
    move(Photo.objects.filter(pk=last.pk), None, None)
    assert road.changes(young) == {}
    assert not CrackChange.objects.exists()


def test_a_spot_that_the_last_visit_missed_is_compared_with_the_one_before(road):
    first, elsewhere, last = road.visit(2022, 1), road.visit(2023, 1, seed=4), road.visit(2024, 1)
    assert (last.comparison.earlier, elsewhere.comparison.outcome) == (first, "unmatched")
    assert road.changes(elsewhere) == {}
    road.repair(date(2022, 9, 1), seals=False)
    assert road.settled(elsewhere).comparison.outcome == "renewed"


def test_a_signed_survey_of_an_older_model_is_traced_again_and_keeps_its_figures(road, make):
    before = road.visit(2022, 1)
    before.analysis.cracks.update(points=[[5, 5], [5, 60]], widths_px=[1, 1])  # the old model missed the crack
    Analysis.objects.update(model_version="old")
    make.edit(before, review.mark_reviewed)
    signed = signing.sign(before.survey, by=make.engineer)
    after = road.visit(2023, 1)
    assert after.comparison.outcome == "compared"
    assert not road.changes(after).keys() & {"new", "grown"}
    extra = after.comparison.extra_run
    assert (extra.photo, extra.counts, extra.model_version) == (before, False, after.analysis.model_version)
    assert CrackChange.objects.filter(change="unchanged").exclude(earlier_lines=[]).exclude(lines=[]).exists()
    assert road.settled(before).analysis == before.analysis
    assert signing.figures(before.survey) == signed.figures


def test_analysing_the_later_survey_again_by_a_new_model_shows_no_deterioration(road):
    road.visit(2022, 1)
    after = road.visit(2023, 1)
    Analysis.objects.update(model_version="old")
    Crack.objects.update(widths_px=[1, 1], points=[[5, 5], [5, 60]])
    runs.request(Photo.objects.filter(pk=after.pk), "segmenter")
    assert road.changes(after).keys() == {"unchanged"}
    assert road.settled(after).comparison.extra_run.model_version != "old"


def test_a_model_that_is_gone_cannot_be_compared_with(road):
    after = road.visit(2023, 1)
    Analysis.objects.update(model_version="old")
    road.visit(2022, 0.3)
    assert road.settled(after).comparison.outcome == "other_model"
    assert road.changes(after) == {}


@pytest.mark.parametrize(("age", "change"), [(1, "unchanged"), (0.3, "grown")])
def test_a_crack_in_two_overlapping_photos_counts_once(road, age, change):
    road.visit(2022, age)
    whole = road.changes(road.visit(2023, 1))
    deletion.delete(road.asset.surveys.first())
    top = road.visit(2024, 1, rows=slice(0, 560))
    road.visit(2024, 1, rows=slice(240, 800), survey=top.survey)
    assert CrackChange.objects.filter(after__is_part=True).exists()
    assert CrackChange.objects.filter(is_counted=False).exists()
    assert road.changes(top)[change] == whole[change]


def test_a_photo_that_lies_over_two_earlier_ones_has_one_unchanged_record_of_its_crack(road):
    top = road.visit(2022, 1, rows=slice(0, 560))
    bottom = road.visit(2022, 1, rows=slice(240, 800), survey=top.survey)
    assert not road.changes(road.visit(2023, 1)).keys() & {"new", "grown"}
    (main,) = [each for each in CrackChange.objects.all() if 1 in each.numbers]
    assert (main.change, {photo for photo, _ in main.sources}) == ("unchanged", {top.pk, bottom.pk})


def test_an_edit_compares_one_photo_again_and_registers_nothing(road, make, monkeypatch):
    road.visit(2022, 0.3)
    after = road.visit(2023, 1)
    monkeypatch.setattr(pairing, "register_visits", None)
    monkeypatch.setattr(pairing, "likely_pairs_between", None)
    make.edit(after, review.rule, road.numbers(after), is_crack=False)
    assert "grown" not in road.changes(after)
    monkeypatch.setattr(comparing, "compare", None)
    make.edit(after, review.mark_reviewed)
    assert road.settled(after).comparison.outcome == "compared"


def test_the_work_goes_on_over_several_jobs(road, monkeypatch):
    monkeypatch.setattr(job, "BATCH_SECONDS", 0)
    road.visit(2022, 0.3)
    assert "grown" in road.changes(road.visit(2023, 1))


def test_a_comparison_that_broke_is_tried_again_by_the_next_job(road, make, monkeypatch):
    road.visit(2022, 0.3)
    with monkeypatch.context() as broken:
        broken.setattr(comparing, "compare", None)
        after = road.visit(2023, 1)
        assert road.settled(after).comparison.outcome == "failed"
    comparisons.keep_current(after.survey.asset)
    assert "grown" in road.changes(after)
