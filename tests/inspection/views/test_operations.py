import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from inspection.editing import runs
from inspection.exports.report import asking
from inspection.jobs import failures, runner, status
from inspection.models import Analysis, DemoSite, Gap, Matching, Photo, Role, User, Worker
from inspection.models.growth import Comparing
from inspection.queues import leases, workers

PAGE = "/operations/"


@pytest.fixture
def administrator(db):
    client = Client()
    client.force_login(User.objects.create_superuser("administrator"))
    return client


def failed_photo(make, survey=None, cause="It broke."):
    photo = make.upload(survey, mm_per_px=2).photo
    job = photo.analyses.get()
    assert leases.take(job)
    runner._fail(job, cause, retry=False)
    return Photo.objects.get(pk=photo.pk)


def test_health_waits_a_minute_for_workers_then_names_those_that_are_missing(client, db, monkeypatch):
    def answer():
        response = client.get("/healthz")
        return response.status_code, response.text

    monkeypatch.setattr(status, "STARTED", time.monotonic())
    assert answer() == (200, "ok")
    monkeypatch.setattr(status, "STARTED", time.monotonic() - 61)
    Worker.objects.create(name="dead", queue="cpu", until=timezone.now() - timedelta(seconds=1))
    assert answer() == (503, "No worker is alive for: cpu, control.")
    workers.announce("cpu", "CPU")
    assert answer() == (503, "No worker is alive for: control.")
    Worker.objects.create(name="other", queue="control", until=timezone.now() + timedelta(seconds=60))
    assert answer() == (200, "ok")


def test_health_tells_of_a_lost_database_without_its_address(client, engineer, monkeypatch):
    def refuse(*query):
        raise OperationalError("no route to db.internal")

    monkeypatch.setattr(status, "STARTED", time.monotonic())
    with connection.execute_wrapper(refuse):
        responses = client.get("/healthz"), engineer.get("/healthz")
    assert {(each.status_code, each.text) for each in responses} == {(503, "The database does not answer.")}


def test_it_is_for_administrators_alone(make, administrator):
    photo, manager = failed_photo(make), make.member(Role.MANAGER)
    for url in PAGE, "/api/v1/operations/", "/api/v1/failed-jobs/":
        assert (manager.get(url).status_code, administrator.get(url).status_code) == (403, 200)
    assert manager.post(PAGE).status_code == manager.post("/api/v1/failed-jobs/retry/").status_code == 403
    assert photo.analyses.get().state == "failed"
    assert [PAGE in each.get(reverse("account")).text for each in (manager, administrator)] == [False, True]


def test_queues_count_every_kind_of_job(make, administrator):
    first, second, _ = (make.upload().photo.analyses.get() for _ in range(3))
    leases.take(first)
    asking.ask(make.survey(), "metric")
    workers.announce("gpu", "A card")
    found = administrator.get("/api/v1/operations/").json()
    cpu, gpu = found["queues"][:2]
    assert (cpu["waiting"], cpu["running"], cpu["workers"], gpu["workers"], gpu["oldest"]) == (3, 1, 0, 1, None)
    assert status.now().queues[0].oldest == second.queued_at
    assert 0 < found["disks"][0]["free_bytes"] < found["disks"][0]["total_bytes"]
    assert "A card" in administrator.get(PAGE).text


def test_a_retried_photo_waits_and_is_then_graded(make, administrator):
    survey = make.survey()
    photo, other = failed_photo(make, survey, "<b>Broken</b>"), failed_photo(make, survey)
    assert photo.gap == Gap.FAILED
    assert "&lt;b&gt;Broken" in administrator.get(PAGE).text
    administrator.post(PAGE, {"kind": "analysis", "job": photo.analyses.get().pk})
    assert list(Photo.objects.values_list("gap", flat=True)) == [Gap.WAITING, Gap.FAILED]
    photo = make.finish(photo, make.findings([8]))
    assert (photo.gap, photo.crack_count, photo.worst_rank > 0) == ("", 1, True)

    runs.retry(other)  # on its own page
    assert len(failures.Failures()) == failures.retry() == 0


def test_failures_of_every_kind_have_a_link_and_are_tried_again(records, make, administrator):
    Matching.objects.create(survey=records["surveys"])
    Comparing.objects.create(asset=records["assets"])
    DemoSite.objects.create(section=records["sections"], recipe={})
    kinds = [kind for kind, model in failures.KINDS.items() if model.objects.update(state="failed", error="Cause")]
    listed = administrator.get("/api/v1/failed-jobs/").json()["results"]
    assert len(kinds) >= 7
    assert {each["job_kind"] for each in listed} == set(kinds)
    assert {administrator.get(each["link"]).status_code for each in listed if each["job_kind"] != "report"} == {200}
    assert administrator.get(PAGE).text.count('<td class="long">Cause') == len(listed)
    pages = (administrator.get(f"/api/v1/failed-jobs/?page_size=1&page={n + 1}") for n in range(len(listed)))
    assert [page.json()["results"][0] for page in pages] == listed

    def retry(**body):
        return administrator.post("/api/v1/failed-jobs/retry/", body, content_type="application/json")

    assert retry(job=1).status_code == retry(job_kind="other").status_code == 400
    assert retry(job_kind="batch").json() == {"retried": 1}
    assert retry().json() == {"retried": len(listed) - 1}
    assert sum(queue.waiting for queue in status.now().queues) == len(listed)


def test_the_page_asks_no_more_for_more_failures(make, administrator, django_assert_max_num_queries):
    for _ in range(30):
        make.upload()
    Analysis.objects.update(state="failed")
    administrator.get(PAGE)
    with django_assert_max_num_queries(16 + 2 * len(failures.KINDS)):
        assert "1 to 25 of 30" in administrator.get(PAGE).text


def test_a_failed_analysis_is_listed_by_its_photo(make, administrator):
    photo = make.upload(name="deck.jpg").photo
    photo.analyses.update(state="failed")
    assert f'href="{photo.get_absolute_url()}">deck.jpg<' in administrator.get(reverse("operations")).text
