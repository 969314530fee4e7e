"""Asking for a report, following it, and what becomes of its file."""

import io

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from pypdf import PdfReader

from inspection.editing import photos, review, scales, signing
from inspection.exports.report import asking, writing
from inspection.models import Asset, Job, Network, Photo, Role
from inspection.models.reports import Report
from inspection.queues import leases
from inspection.undo import deletion, purging


@pytest.fixture
def survey(make):
    survey = make.survey(make.asset(name="Ring road 桥"))
    make.photo(survey, [12], section=survey.asset.sections.first(), mm_per_px=1)
    return survey


@pytest.fixture
def viewer(make):
    return make.member(Role.VIEWER)


def work():
    report = leases.claim([Report], ["cpu"])
    writing.run(report)
    return Report.objects.get(pk=report.pk)


def written(survey, units="metric"):
    asking.ask(survey, units)
    return work()


def card(survey, client):
    return client.get(survey.get_absolute_url()).text.partition('id="report"')[2].partition("</section>")[0]


def test_a_viewer_asks_with_one_click_and_gets_the_pdf(survey, viewer):
    assert "Write the report" in card(survey, viewer)
    for _click in range(2):
        viewer.post(reverse("report-ask", args=[survey.pk]))
    assert Report.objects.get().urgency == Job.ASKED
    assert "<progress" in card(survey, viewer)

    report = work()
    assert report.get_absolute_url() in card(survey, viewer) and "up to date" in card(survey, viewer)
    response = viewer.get(report.get_absolute_url())
    assert response["Content-Disposition"].endswith("ring-road-%E6%A1%A5-2024-05-01.pdf")
    assert "Ring road" in PdfReader(io.BytesIO(response.getvalue())).metadata.title
    assert asking.ask(survey, "metric") == report


def test_a_stranger_can_neither_ask_nor_fetch(survey, theirs):
    report, stranger = written(survey), theirs.member(Role.MANAGER)
    assert stranger.post(reverse("report-ask", args=[survey.pk])).status_code == 404
    assert stranger.post("/api/v1/reports/", {"survey": survey.pk}).status_code == 400
    for url in report.get_absolute_url(), f"/api/v1/reports/{report.pk}/", f"/api/v1/reports/{report.pk}/file/":
        assert stranger.get(url).status_code == 404
    assert stranger.get("/api/v1/reports/").json()["count"] == 0


def test_the_api_queues_a_report_and_serves_it_once_written(survey, viewer):
    asked = viewer.post("/api/v1/reports/", {"survey": survey.pk, "units": "us"}, content_type="application/json")
    url = f"/api/v1/reports/{asked.json()['id']}/"
    assert (asked.status_code, viewer.get(f"{url}file/").status_code) == (202, 404)
    work()
    assert {"state": "done", "units": "us", "progress": 1, "is_current": True}.items() <= viewer.get(url).json().items()
    assert viewer.get(f"{url}file/", headers={"Accept": "application/pdf"}).getvalue().startswith(b"%PDF")


def test_open_pages_hear_of_its_progress(survey, monkeypatch):
    asking.ask(survey, "metric")
    heard = []
    monkeypatch.setattr(Network, "changed", lambda pk: heard.append(Report.objects.get().progress))
    work()
    assert heard == [writing.READ, writing.PICTURED, 1]


def sign(make, photo):
    make.edit(photo, review.mark_reviewed)
    written(photo.survey)
    signing.sign(photo.survey, by=make.engineer)


@pytest.mark.parametrize(
    "change",
    [
        lambda make, photo: photos.change(Photo.objects.all(), **scales.typed(2)),
        lambda make, photo: make.edit(photo, review.log_defect, kind="rutting"),
        lambda make, photo: make.place(photo, 50),
        lambda make, photo: make.upload(photo.survey),
        lambda make, photo: Asset.objects.update(name="Renamed"),
        sign,
    ],
)
def test_it_knows_when_the_survey_has_changed(make, survey, viewer, change):
    assert asking.is_current(written(survey))
    change(make, Photo.objects.get())
    assert not asking.is_current(Report.objects.get())
    assert "has changed since" in card(survey, viewer)


def test_only_the_latest_in_each_system_of_units_is_kept(make, survey):
    old, american = written(survey), written(survey, "us")
    make.upload(survey)
    new = written(survey)
    assert set(Report.objects.all()) == {american, new}
    assert (old.has_file, american.has_file, new.has_file) == (False, True, True)


@pytest.mark.parametrize("owner", [lambda survey: survey, lambda survey: survey.asset, lambda survey: survey.owner])
def test_its_file_goes_with_its_survey(survey, theirs, owner):
    report, other = written(survey), written(theirs.survey())
    if kept := deletion.delete(owner(survey)):
        purging.purge(kept)
    assert not default_storage.exists(report.folder) and other.has_file


def test_a_survey_deleted_while_its_report_is_set_leaves_no_file(survey, monkeypatch):
    report = asking.ask(survey, "metric")
    monkeypatch.setattr(writing.Press, "pdf", lambda *arguments: deletion.delete(survey) and b"%PDF")
    assert leases.take(report)
    writing.run(report)
    assert not default_storage.exists(report.folder)


def test_a_missing_file_can_be_written_again(survey, viewer):
    report = written(survey)
    default_storage.delete(report.path)
    assert viewer.get(report.get_absolute_url()).url.startswith(survey.get_absolute_url())
    assert "file is gone" in card(survey, viewer) and "Write it again" in card(survey, viewer)
    assert written(survey).has_file


def test_a_failure_is_shown_and_can_be_tried_again(survey, viewer):
    asking.ask(survey, "metric")
    leases.fail(leases.claim([Report], ["cpu"]), "The disk is full.", retry=False)
    assert "The disk is full." in card(survey, viewer)
    assert written(survey) == Report.objects.get()


def test_an_edit_while_it_is_read_is_read_too(make, survey, monkeypatch):
    compose, edits = writing.compose, [lambda: make.upload(survey)]

    def interrupted(*arguments, **options):
        if edits:
            edits.pop()()
        return compose(*arguments, **options)

    monkeypatch.setattr(writing, "compose", interrupted)
    assert asking.is_current(written(survey))
