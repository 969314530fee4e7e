from datetime import UTC, datetime

from django.urls import reverse

from inspection.models import Role
from inspection.models.schedules import Offer, Schedule
from inspection.models.trail import Entry

FORM = {"name": "<b>Winter</b>", "repeat": "once", "time_zone": "Asia/Tokyo", "first_on": "2099-01-02", "at": "08:00"}


def test_an_engineer_adds_edits_runs_and_deletes_a_schedule(make, again, engineer):
    add = reverse("schedule-add", args=[make.network.pk])
    assert "has passed" in engineer.post(add, FORM | {"first_on": "2020-01-01", "is_on": "on"}).text
    assert "first day and the time" in engineer.post(add, FORM | {"at": ""}).text
    listed = engineer.post(add, FORM | {"is_on": "on", "methods": ["svm"]}, follow=True).text
    schedule = Schedule.objects.get(is_default=False)
    assert (schedule.next_at, schedule.methods) == (datetime(2099, 1, 1, 23, tzinfo=UTC), ["svm"])
    assert ("08:00, Asia/Tokyo" in listed, "<b>Winter" in listed) == (True, False)
    engineer.post(edit := reverse("schedule-edit", args=[schedule.pk]), FORM)
    assert Schedule.objects.values_list("next_at", "methods").get(pk=schedule.pk) == (None, [])

    report = engineer.post(reverse("schedule-start", args=[schedule.pk])).url
    assert "Resume" in engineer.post(report, {"action": "pause"}, follow=True).text
    assert "Cancel its run first" in engineer.post(edit, {"action": "delete"}, follow=True).text
    engineer.post(report, {"action": "resume"})
    again.tick()
    engineer.post(edit, {"action": "delete"})
    assert (Schedule.objects.get().is_default, "No photo needed it" in engineer.get(report).text) == (True, True)


def test_the_api_does_the_same(make, again, engineer):
    def post(path, **body):
        return engineer.post(f"/api/v1/{path}/", body, content_type="application/json")

    photo = make.photo(make.survey(), mm_per_px=2)
    body = FORM | {"network": make.network.pk}
    assert "time_zone" in post("schedules", **body | {"time_zone": "Mars"}).json()
    schedule = post("schedules", **body).json()
    Schedule.objects.update(is_on=False)
    run = post(f"schedules/{schedule['id']}/start").json()["id"]
    assert (schedule["next_at"], post(f"schedules/{schedule['id']}/start").status_code) == ("2099-01-01T23:00:00Z", 409)
    assert [post(f"reanalyses/{run}/{move}").json()["state"] for move in ("pause", "resume")] == ["paused", "running"]
    again.tick()
    again.finds(photo, [40])
    again.settle()
    (change,) = engineer.get(f"/api/v1/reanalyses/{run}/changes/").json()["results"]
    assert (change["before"]["cracks"], change["after"]["cracks"]) == (0, 1)
    assert post(f"reanalyses/{run}/cancel").status_code == 409


def test_crew_only_read_and_outsiders_find_nothing(make, theirs, again, crew):
    photo = make.photo(make.survey(), mm_per_px=2)
    again.sign(photo.survey)
    run = again.begin()
    again.finds(photo, [40])
    offer, outsider = Offer.objects.get(), theirs.member(Role.MANAGER)
    read = [reverse("schedules", args=[make.network.pk]), run.get_absolute_url(), f"/api/v1/offers/{offer.pk}/"]
    assert {(crew.get(url).status_code, outsider.get(url).status_code) for url in read} == {(200, 404)}
    assert ("Severe cracks" in crew.get(read[0]).text, "Open a revision" in crew.get(read[0]).text) == (True, False)
    written = [
        reverse("schedule-add", args=[make.network.pk]),
        *(reverse(name, args=[run.schedule_id]) for name in ("schedule-edit", "schedule-start", "api-schedules-start")),
        *(reverse(name, args=[run.pk]) for name in ("schedule-run", "api-reanalyses-pause", "api-reanalyses-cancel")),
        *(reverse(name, args=[offer.pk]) for name in ("schedule-offer", "api-offers-take", "api-offers-decline")),
    ]
    assert {(crew.post(url).status_code, outsider.post(url).status_code) for url in written} == {(403, 404)}


def test_promotion_says_what_happens_next(make, engineer):
    def promote(method):
        version = make.network.model_versions.create(method=method, state="done", version="v2")
        engineer.post(reverse("version", args=[version.pk]), {"action": "promote"})
        return engineer.get(reverse("schedules", args=[make.network.pk])).text

    assert "now analyses stored photos" in promote("segmenter")
    assert "No schedule waits" in promote("svm")


def test_the_trail_has_the_pause_but_not_its_jobs_or_the_default_schedule(make, again, engineer):
    make.photo(make.survey())
    engineer.get(reverse("schedules", args=[make.network.pk]))
    engineer.post(again.begin().get_absolute_url(), {"action": "pause"})
    assert (again.queued(), [entry.kind for entry in Entry.objects.all()]) == ([], ["reanalysis"])
