from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from inspection.lists.filters import got_worse
from inspection.models import Condition, Role
from inspection.models.growth import CrackChange


def test_the_list_has_changes_first_says_what_was_not_compared_and_takes_no_more_queries(road, crew):
    road.visit(2022, 0.3)
    survey = road.visit(2023, 1, seed=4).survey
    grown = road.visit(2023, 1, survey=survey)
    url = reverse("survey-growth", args=[survey.pk])
    crew.get(url)
    with CaptureQueriesContext(connection) as few:
        crew.get(url)
    count = len(few)
    road.visit(2023, 1, seed=5, survey=survey)
    with CaptureQueriesContext(connection) as more:
        shown = crew.get(url)
    assert len(more) == count
    assert shown.context["comparisons"][0].photo == grown
    assert "1 of 3 photos compared" in shown.text
    assert "was recognised: <strong>2</strong>" in shown.text
    assert len(crew.get(url, {"show": "grown", "section": road.section.pk}).context["comparisons"]) == 1
    assert len(crew.get(url, {"show": "apart"}).context["comparisons"]) == 2


def test_growth_is_in_pixels_without_a_scale(road, crew):
    road.visit(2022, 0.3)
    after = road.visit(2023, 1, mm_per_px=None)
    assert "px longer" in crew.get(after.comparison.get_absolute_url()).text
    assert "Its history" in crew.get(after.get_absolute_url(), {"crack": 1}).text


def test_only_an_engineer_overrules_growth_and_can_take_that_back(road, crew, engineer):
    road.visit(2022, 0.3)
    after = road.visit(2023, 1)
    url, said = after.comparison.get_absolute_url(), {"change": CrackChange.objects.get(change="grown").pk}
    assert crew.post(url, said | {"action": "overrule"}).status_code == 403
    engineer.post(url, said | {"action": "overrule"})
    assert "grown" not in road.changes(after)
    engineer.post(url, said | {"action": "restore"})  # from the page as it was before the photo was compared again
    assert "grown" in road.changes(after)


def test_the_api_gives_changes_to_members_only(road, crew, theirs):
    before, after = road.visit(2022, 0.3), road.visit(2023, 1)
    (comparison,) = crew.get("/api/v1/comparisons/", {"survey": after.survey_id}).json()["results"]
    assert (comparison["earlier"], comparison["counts"]["grown"]) == (before.pk, 1)
    (change,) = crew.get("/api/v1/changes/", {"photo": after.pk, "change": "grown"}).json()["results"]
    assert "longer" in change["description"]
    stranger = theirs.member(Role.MANAGER)
    assert stranger.get("/api/v1/changes/", {"photo": after.pk}).json()["results"] == []
    assert crew.get("/api/v1/changes/").status_code == 400
    assert stranger.get(f"/api/v1/comparisons/{comparison['id']}/").status_code == 404


def test_growth_in_photos_with_no_scale_is_on_the_home_page(road, make, engineer):
    road.visit(2022, 0.3, mm_per_px=None)
    after = road.visit(2023, 1, mm_per_px=None)
    (row,) = engineer.get(make.network.get_absolute_url()).context["answers"]["worse"]["first"]
    assert (row.survey, row.is_graded) == (after.survey, False)
    assert "new or ha" in engineer.get(f"/networks/{make.network.pk}/worse/").text
    road.visit(2024, 1, mm_per_px=None)
    assert engineer.get(make.network.get_absolute_url()).context["answers"]["worse"]["count"] == 0


def test_a_section_is_listed_once_as_worse_when_its_latest_survey_has_no_grade(road, make):
    road.visit(2022, 0.3)
    graded = road.visit(2023, 0.6).survey.conditions.get()
    latest = road.visit(2024, 1, mm_per_px=None).survey.conditions.get()
    assert graded.growing and latest.growing
    for section in road.section, None:
        Condition.objects.update(section=section, fall=None)
        assert list(got_worse(make.network)) == [latest]
        Condition.objects.filter(pk=graded.pk).update(fall=12)
        assert list(got_worse(make.network)) == [graded]
