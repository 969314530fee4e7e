"""From photos to an asset's grade and rank."""

from datetime import date

import pytest
from django.core.exceptions import ValidationError

from inspection import grading
from inspection.editing import assets, photos, review, scales
from inspection.grading.cracks import graded_cracks
from inspection.models import Analysis, Asset, Condition, Photo
from inspection.models.conditions import ranked
from inspection.undo import deletion
from inspection.wording.priorities import reason


def standing(survey):
    asset = Asset.objects.get(pk=survey.asset_id)
    return asset.band, asset.gap


def test_an_unscaled_photo_has_no_millimetres_and_its_asset_needs_a_scale(make):
    survey = make.survey()
    (crack,) = graded_cracks(make.photo(survey, [40]))
    assert (crack.measured.length_mm, crack.mean_width_mm, crack.severity) == (None, None, None)
    assert standing(survey) == ("unknown", "needs_scale")
    assert not ranked(Condition.objects.all())


def test_a_scale_or_another_standard_regrades_with_no_new_analysis(make):
    survey = make.survey()
    photo = make.photo(survey, [4])
    photos.change(Photo.objects.all(), **scales.typed(2))
    condition = survey.conditions.get()
    assert (condition.seen_m2, condition.bookings[0]["length_m"]) == (pytest.approx(8), pytest.approx(2))
    assert Photo.objects.get().worst_level == "Low"

    photo.section.standard = "jtg-5210"
    assets.save_section(photo.section)
    assert Photo.objects.get().worst_level == "Heavy"
    assert survey.conditions.get().index == pytest.approx(100 - 15 * 5**0.412)
    assert Analysis.objects.count() == 1


@pytest.mark.parametrize(
    ("photo", "expected"),
    [
        ({"mm_per_px": 2}, ("good", "")),
        ({"mm_per_px": 2, "quality": "blurred"}, ("unknown", "retake")),
        ({"mm_per_px": 2, "quality": "dark"}, ("unknown", "retake")),
        ({"mm_per_px": 8}, ("unknown", "coarse")),
        ({}, ("unknown", "unscaled")),
    ],
)
def test_no_cracks_is_good_only_if_the_photo_could_have_shown_them(make, photo, expected):
    survey = make.survey()
    make.photo(survey, **photo)
    assert standing(survey) == expected


def test_a_sound_photo_does_not_vouch_for_what_is_unscaled_waiting_or_unseen(make):
    survey = make.survey(make.asset(length_m=1000))
    first, second = survey.asset.sections.all()
    assert standing(survey) == ("unknown", "unsurveyed")
    make.photo(survey, section=first, mm_per_px=2)
    assert standing(survey) == ("unknown", "unseen")
    make.photo(survey, section=second, mm_per_px=2)
    assert standing(survey) == ("good", "")
    make.photo(survey, [9], section=second)
    assert standing(survey) == ("unknown", "needs_scale")
    deletion.delete(Photo.objects.last())
    make.upload(survey, first)
    grading.catch_up()
    assert standing(survey) == ("unknown", "waiting")


def test_steel_is_left_to_the_eye(make):
    survey = make.survey(make.asset("bridge", material="steel"))
    assert make.photo(survey, [30], mm_per_px=0.1).worst_rank == 0
    assert standing(survey) == ("unknown", "by_eye")


def test_a_severe_crack_in_a_dark_photo_still_counts(make):
    survey = make.survey(make.asset("bridge"))
    assert make.photo(survey, [30], mm_per_px=0.1, quality="dark").to_check == 1
    assert standing(survey) == ("poor", "retake")


def test_history_runs_by_capture_date_and_ungraded_photos_do_not_hide_a_defect(make):
    bridge = make.asset("bridge")
    recent = make.survey(bridge, date(2024, 1, 1))
    make.photo(recent, [30], mm_per_px=0.1)
    make.photo(make.survey(bridge, date(2020, 1, 1)), [1], mm_per_px=0.1)
    make.photo(make.survey(bridge, date(2025, 1, 1)), [30])
    assert standing(recent) == ("poor", "needs_scale")
    assert [each.survey for each in ranked(Condition.objects.all())] == [recent]

    deletion.delete(recent)
    assert Condition.objects.get(is_current=True).grade == "CS1"


@pytest.mark.parametrize(("version", "falling"), [("v1", True), ("v2", False)])
def test_a_new_model_is_not_deterioration(make, version, falling):
    road = make.asset()
    make.photo(make.survey(road, date(2022, 1, 1)), [2], mm_per_px=2)
    make.photo(make.survey(road, date(2023, 1, 1)), [40, 40], mm_per_px=2, version=version)
    assert (Condition.objects.get(is_current=True).fall is not None) == falling


def test_photos_of_no_known_section_count_until_every_section_is_seen_later(make):
    road = make.asset(length_m=1000)
    make.photo(make.survey(road, date(2022, 1, 1)), [50, 50], mm_per_px=2)
    assert Asset.objects.get().gap == "loose"
    later = make.survey(road, date(2023, 1, 1))
    for section, band in zip(road.sections.all(), ["poor", "good"], strict=True):
        make.photo(later, section=section, mm_per_px=2)
        assert standing(later)[0] == band


def test_the_ranking_puts_safety_before_a_worse_road(make):
    make.photo(make.survey(make.asset(name="road")), [50, 50, 50], mm_per_px=2)
    make.photo(make.survey(make.asset("bridge", material="prestressed", importance=1)), [4], mm_per_px=0.1)
    assert [each.survey.asset.kind for each in ranked(Condition.objects.all())] == ["bridge", "road"]


def test_the_engineers_word_changes_the_grade_and_can_be_withdrawn(make):
    survey = make.survey(make.asset("bridge"))
    photo = make.photo(survey, [30], mm_per_px=0.1)
    make.edit(photo, review.rule, [1], is_crack=False)
    assert standing(survey)[0] == "good"
    make.edit(photo, review.judge, [1], gauge_width_mm=0.5, verdict="accepted")
    for band in "fair", "good":
        assert standing(survey)[0] == band
        make.edit(photo, review.undo)
    assert standing(survey)[0] == "poor"


def test_turning_a_photo_turns_its_patterns(make):
    photo = make.photo(make.survey(), [4])
    make.place(photo, 10, 0, 90)
    assert graded_cracks(Photo.objects.get())[0].pattern == "transverse"


def test_moving_photos_regrades_the_survey_that_they_leave(make):
    left, joined = make.survey(), make.survey()
    make.photo(left, [50], mm_per_px=2)
    photos.move(Photo.objects.all(), joined, None)
    assert (standing(left), standing(joined)) == (("unknown", "unsurveyed"), ("poor", ""))


def test_deleting_a_section_keeps_its_photos(make):
    survey = make.survey()
    deletion.delete(make.photo(survey, [50], mm_per_px=2).section)
    assert (survey.photos.get().section, standing(survey)[0]) == (None, "poor")


@pytest.mark.parametrize("widths", [([30], []), ([], [30])])
def test_of_two_surveys_in_one_visit_the_worse_stands(make, widths):
    bridge = make.asset("bridge")
    for each in widths:
        make.photo(survey := make.survey(bridge), each, mm_per_px=0.1)
    assert standing(survey) == ("poor", "")


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"mm_per_px": 0.1}, ("good", "")),
        ({"mm_per_px": 8}, ("poor", "coarse")),
        ({"mm_per_px": 0.1, "size": (400, 300)}, ("poor", "thin")),
    ],
)
def test_known_damage_is_cleared_only_by_a_survey_that_could_have_seen_it(make, later, expected):
    bridge = make.asset("bridge")
    make.photo(make.survey(bridge, date(2023, 1, 1)), [30], mm_per_px=0.1)
    make.photo(survey := make.survey(bridge, date(2024, 1, 1)), **later)
    assert standing(survey) == expected


@pytest.mark.parametrize(
    ("other", "gap"),
    [({"mm_per_px": 2, "quality": "dark"}, "retake"), ({}, "unscaled"), ({"mm_per_px": 200}, "oversize")],
)
def test_one_good_photo_does_not_make_doubtful_ones_good(make, other, gap):
    make.photo(survey := make.survey(), mm_per_px=2)
    make.photo(survey, **other)
    assert standing(survey) == ("unknown", gap)


def test_an_unusable_photo_is_no_inspection(make):
    road = make.asset()
    make.photo(make.survey(road, date(2018, 5, 1)), mm_per_px=2)
    make.photo(make.survey(road, date(2024, 1, 1)), mm_per_px=2, quality="blurred")
    assert Asset.objects.get().due_on == date(2020, 5, 1)


def test_a_gauged_crack_that_no_quantity_holds_is_named_in_the_reason(make):
    make.photo(survey := make.survey(), [2], mm_per_px=2)
    make.edit(make.photo(survey, [9]), review.judge, [1], gauge_width_mm=90)
    assert "gauged or judged as High" in reason(survey.conditions.get())


def test_sections_follow_a_corrected_size_or_refuse_it(make):
    survey = make.survey(bridge := make.asset("bridge", length_m=30, spans=2))
    make.place(make.photo(survey), 25, section=bridge.sections.last())
    bridge.length_m = 20
    assets.save_asset(bridge)
    assert [section.end_m for section in bridge.sections.all()] == [10, 20]
    assert Photo.objects.values_list("section__name", "station_m").get() == ("Span 2 deck", None)
    bridge.length_m, bridge.spans = 10, 1
    with pytest.raises(ValidationError, match="Span 2 deck would end beyond"):
        assets.save_asset(bridge)


def test_a_survey_that_could_not_tell_starts_no_trend(make):
    road = make.asset()
    make.photo(make.survey(road, date(2022, 1, 1)), mm_per_px=8)
    make.photo(make.survey(road, date(2023, 1, 1)), [8, 8], mm_per_px=2)
    assert Condition.objects.get(is_current=True).fall is None
