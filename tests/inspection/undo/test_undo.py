"""Deleting an asset or a survey, and bringing it back."""

import zlib
from datetime import date, timedelta

import msgspec
import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection
from django.db.models import F
from django.urls import reverse

from inspection import grading
from inspection.editing import review
from inspection.jobs import analysis, runner
from inspection.models import Asset, Photo, Role, Survey, WorkOrder
from inspection.models.trail import Deletion, KeptPart, kept_folders
from inspection.queues import leases
from inspection.undo import deletion, purging, removing, restoring, rows


def everything():
    """Every row, but for those that count changes or are asked for by one."""
    models = apps.get_app_config("inspection").get_models()
    return {
        model.__name__: list(model._base_manager.order_by("pk").values())
        for model in models
        if model.__name__ not in ("Network", "Entry", "Comparing", "Matching")
    }


def age(days):
    Deletion.objects.update(at=F("at") - timedelta(days), moved_at=F("moved_at") - timedelta(days))


@pytest.fixture
def survey(make, monkeypatch):
    monkeypatch.setattr(removing, "PHOTOS_AT_ONCE", 1)
    survey = make.survey(make.asset(code="R1"))
    for station_m in (10, 50, 90):
        photo = make.place(make.photo(survey, [4, 9], mm_per_px=2), station_m)
        make.edit(photo, review.rule, [1], is_crack=False)
    return survey


@pytest.mark.parametrize("chosen", [Asset.objects.get, Survey.objects.first, Survey.objects.last])
def test_every_row_comes_back_the_same(records, engineer, chosen):
    WorkOrder.objects.all().delete()
    grading.summarise_asset(Asset.objects.get())
    runner.work("cpu")
    before, record = everything(), chosen()
    page = engineer.post(reverse(f"{record._meta.model_name}-delete", args=[record.pk]), follow=True)
    assert "Undo" in page.text
    assert engineer.get(record.get_absolute_url()).status_code == 404
    assert Photo.objects.count() < 2

    assert engineer.post(Deletion.objects.latest("pk").get_absolute_url()).url == record.get_absolute_url()
    runner.work("cpu")
    after = everything()
    for name, expected in before.items():
        assert after[name] == expected, name
    assert all(default_storage.exists(photo.original_path) for photo in Photo.objects.all())


def test_growth_is_found_again_after_the_workers_have_forgotten_it(records):
    def changes():
        return sorted(apps.get_model("inspection.CrackChange").objects.values_list("change", "numbers"))

    before, kept = changes(), deletion.delete(Survey.objects.last())
    runner.work("cpu")
    assert before and not changes()
    restoring.undo(kept)
    runner.work("cpu")
    assert changes() == before


def test_files_stay_for_thirty_days(survey, theirs):
    photos, other = list(survey.photos.all()), theirs.photo()
    deletion.delete(survey)
    age(29)
    purging.purge_expired()
    assert set(kept_folders()) == {photo.folder for photo in photos}
    assert all(default_storage.exists(photo.original_path) for photo in photos)
    age(2)
    purging.purge_expired()
    assert not any(default_storage.exists(photo.original_path) for photo in photos)
    assert (Deletion.objects.count(), default_storage.exists(other.original_path)) == (0, True)


def test_a_deleted_network_takes_what_it_kept(make, survey):
    photo = survey.photos.first()
    deletion.delete(survey)
    deletion.delete(make.network)
    assert (KeptPart.objects.count(), default_storage.exists(photo.original_path)) == (0, False)


def test_a_photo_deleted_during_its_analysis_keeps_its_original(make, monkeypatch):
    photo = make.upload(make.survey()).photo
    job = photo.analyses.get()
    assert leases.take(job)
    monkeypatch.setattr(analysis, "_find_cracks", lambda *_: deletion.delete(photo.survey))
    analysis.run(job)
    assert default_storage.exists(photo.original_path)


@pytest.mark.parametrize("steps", range(1, 4))
@pytest.mark.parametrize("dying", ["take", "put_back"])
def test_the_scheduler_ends_what_a_kill_interrupted(survey, monkeypatch, dying, steps):
    before, real, calls = everything(), getattr(rows, dying), iter(range(steps))

    def die(*arguments):
        real(*arguments)
        next(calls)

    with monkeypatch.context() as patch, pytest.raises((StopIteration, RuntimeError)):
        patch.setattr(rows, dying, die)
        restoring.undo(deletion.delete(survey))
    age(40)
    purging.purge_expired()
    if dying == "take":
        assert not Survey.objects.exists()
        restoring.undo(Deletion.objects.get())
    assert everything() == before


def test_a_clash_is_named_and_changes_nothing(make, survey, engineer):
    with default_storage.open(survey.photos.first().original_path) as file:
        content = file.read()
    url = f"/api/v1/deletions/{deletion.delete(survey.asset).pk}/undo/"
    twin = make.asset(name="Twin", code="R1")
    assert "Twin now has the code R1" in engineer.post(url).json()["detail"]
    twin.delete()
    copy = make.upload(content=content, name="again.jpg").photo
    refusal = engineer.post(url)
    assert (refusal.status_code, "again.jpg" in refusal.json()["detail"], Asset.objects.count()) == (409, True, 0)
    deletion.delete(copy)
    assert (engineer.post(url).status_code, Photo.objects.count()) == (204, 3)


def test_a_survey_waits_for_its_asset(survey):
    first, second = deletion.delete(survey), deletion.delete(survey.asset)
    with pytest.raises(ValidationError, match="Bring that back first"):
        restoring.undo(first)
    restoring.undo(second)
    assert restoring.undo(first).photos.count() == 3


def test_photos_whose_section_has_gone_come_back_unplaced_and_graded(survey):
    kept = deletion.delete(survey)
    deletion.delete(survey.asset.sections.get())
    restoring.undo(kept)
    assert list(survey.photos.values_list("section", "station_m", "reviews__verdict")) == [(None, None, "rejected")] * 3
    assert survey.conditions.get(section=None).photo_count == 3


@pytest.mark.parametrize(
    ("lacks", "has", "is_back"), [("crew", None, True), (None, "old", True), ("crew", "team", False)]
)
def test_rows_kept_by_an_earlier_version(survey, lacks, has, is_back):
    kept = deletion.delete(survey)
    part = kept.parts.last()
    packed = rows.unpack(part)[1]
    (row,) = packed.rows["inspection.Survey"]
    row.pop(lacks, None)
    row |= {has: "x"} if has else {}
    kept.parts.filter(pk=part.pk).update(packed=zlib.compress(msgspec.msgpack.encode(packed)))
    if is_back:
        assert restoring.undo(kept).photos.count() == 3
    else:
        with pytest.raises(ValidationError, match="upgrade"):
            restoring.undo(kept)


def test_kept_ids_are_not_given_out_again_once_counters_are_set_back(make, survey):
    kept = deletion.delete(survey)
    tables = [{"table": model._meta.db_table, "column": "id"} for model in (Survey, Photo)]
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_by_name_sql(no_style(), tables):
            cursor.execute(statement)
    call_command("migrate", verbosity=0)
    make.photo(make.survey(survey.asset, date(2020, 1, 1)))
    assert restoring.undo(kept).photos.count() == 3


def test_only_the_networks_engineers_see_and_undo(make, theirs, survey, engineer, crew):
    kept = deletion.delete(survey)
    listing = reverse("deletions", args=[make.network.pk])
    assert "3 photos" in engineer.get(listing).text
    assert engineer.get("/api/v1/deletions/").json()["count"] == 1
    for client, status in (crew, 403), (theirs.member(Role.MANAGER), 404):
        assert client.get("/api/v1/deletions/").json()["count"] == 0
        assert client.get(listing).status_code == client.post(kept.get_absolute_url()).status_code == status
        assert client.post(f"/api/v1/deletions/{kept.pk}/undo/").status_code == status
