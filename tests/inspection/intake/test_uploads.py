import base64
import errno
import io
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

import pytest
import requests
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken
from tusclient.client import TusClient

from inspection.intake.uploads import handing_in, parts, transfer
from inspection.models import Photo, Role, SkippedFile, Survey
from inspection.models.batches import Batch
from inspection.models.uploads import KEPT_FOR, Upload

UPLOADS = "/api/v1/uploads/"
TUS = {"Tus-Resumable": "1.0.0"}


class Killed(BaseException):
    pass


def create(client, size, **metadata):
    header = ",".join(f"{key} {base64.b64encode(str(value).encode()).decode()}" for key, value in metadata.items())
    return client.post(UPLOADS, headers=TUS | {"Upload-Length": str(size), "Upload-Metadata": header})


def patch(client, url, piece, offset=0):
    return client.patch(url, piece, "application/offset+octet-stream", headers=TUS | {"Upload-Offset": str(offset)})


def offset_at(client, url):
    return int(client.head(url, headers=TUS)["Upload-Offset"])


def send(client, content, **metadata):
    patch(client, url := create(client, len(content), **metadata)["Location"], content)
    return client.get(url).json()


def original(photo):
    with default_storage.open(photo.original_path) as file:
        return file.read()


def archive_of(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.jpg", content)
    return buffer.getvalue()


def die_after(monkeypatch, owner, name):
    real = getattr(owner, name)

    def dying(*arguments, **options):
        real(*arguments, **options)
        monkeypatch.undo()
        raise Killed

    monkeypatch.setattr(owner, name, dying)


def test_the_stock_client_stops_halfway_and_another_finishes(live_server, make, crew):
    content, survey = make.jpeg(), make.survey()
    token = {"Authorization": f"Token {AuthToken.objects.create(crew.user)[1]}"}
    client = TusClient(live_server.url + UPLOADS, headers=token)
    metadata = {"filename": "../桥.jpg", "survey": str(survey.pk), "mm_per_px": "0.5"}
    first = client.uploader(file_stream=io.BytesIO(content), chunk_size=200, metadata=metadata)
    first.upload(stop_at=400)
    second = client.uploader(file_stream=io.BytesIO(content), chunk_size=200, url=first.url)
    assert (second.offset, Photo.objects.count()) == (400, 0)
    second.upload()

    receipt, photo = requests.get(first.url, headers=token, timeout=60).json(), survey.photos.get()
    assert (receipt["result"], receipt["photo"], receipt["link"]) == ("stored", photo.pk, photo.get_absolute_url())
    assert (original(photo), photo.name, photo.mm_per_px, photo.uploaded_by) == (content, "../桥.jpg", 0.5, crew.user)
    assert not list(parts.FOLDER.glob(f"{receipt['id']}*"))


def test_of_eight_copies_of_a_piece_sent_at_once_one_counts(transactional_db, make, crew):
    content = make.jpeg()
    url = create(crew, len(content), network=make.network.pk)["Location"]

    def race(piece, offset):
        client = Client()
        client.cookies = crew.cookies
        try:
            return patch(client, url, piece, offset).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        for piece, offset in (content[:300], 0), (content[300:], 300):
            assert sorted(pool.map(race, [piece] * 8, [offset] * 8)) == [204] + [409] * 7
    assert original(Photo.objects.get()) == content


def test_requests_against_the_protocol_change_nothing(make, crew):
    url = create(crew, 10, network=make.network.pk)["Location"]
    assert crew.options(UPLOADS)["Tus-Extension"] == "creation,termination,expiration"
    assert crew.head(url, headers={"Tus-Resumable": "0.2.2"}).status_code == 412
    assert crew.patch(url, b"1", "image/jpeg", headers=TUS | {"Upload-Offset": "0"}).status_code == 415
    assert [patch(crew, url, b"1", offset).status_code for offset in (1, -1, "x")] == [409, 400, 400]
    assert patch(crew, url, bytes(11)).status_code == 413
    assert crew.post(UPLOADS, headers=TUS | {"Upload-Length": "1", "Upload-Metadata": "network ?"}).status_code == 400
    assert create(crew, 1, asset=make.asset().pk, section=make.asset().sections.get().pk).status_code == 400
    assert (offset_at(crew, url), Upload.objects.count()) == (0, 1)

    patch(crew, url, b"12345")
    assert crew.post(url, headers=TUS | {"X-HTTP-Method-Override": "DELETE"}).status_code == 204
    assert crew.head(url, headers=TUS).status_code == 404
    assert not list(parts.FOLDER.glob(f"{url.split('/')[-2]}.part"))


def test_an_upload_is_for_crew_and_belongs_to_its_sender(make, theirs, crew, engineer):
    here = {"network": make.network.pk}
    assert create(make.member(Role.VIEWER), 1, **here).status_code == 403
    assert create(theirs.member(Role.MANAGER), 1, **here).status_code == 400
    assert create(engineer, 1, sender=crew.user.pk, **here).status_code == 401
    url = create(crew, 1, **here)["Location"]
    assert (engineer.get(url).status_code, patch(engineer, url, b"1").status_code) == (404, 404)
    crew.user.memberships.update(role=Role.VIEWER)
    assert patch(crew, url, b"1").status_code == 403


@pytest.mark.parametrize(("name", "size", "limit"), [("a.jpg", 2**30 + 1, "1 GB"), ("a.ZIP", 50 * 2**30 + 1, "50 GB")])
def test_a_file_over_the_limit_is_refused_before_it_is_sent(make, crew, name, size, limit):
    response = create(crew, size, filename=name, network=make.network.pk)
    assert (response.status_code, Upload.objects.count()) == (413, 0)
    assert limit in response.json()["detail"]


def test_a_disk_that_fills_in_mid_piece_keeps_what_came_before(make, crew, monkeypatch):
    def half(source, target):
        target.write(source.read(50))
        raise OSError(errno.ENOSPC, "No space left on device")

    content = make.jpeg()
    patch(crew, url := create(crew, len(content), network=make.network.pk)["Location"], content[:300])
    with monkeypatch.context() as full:
        full.setattr(shutil, "copyfileobj", half)
        response = patch(crew, url, content[300:], 300)
        full.setattr(transfer, "SPARE_BYTES", 2**60)
        assert create(crew, 1, network=make.network.pk).status_code == 507
    assert (response.status_code, offset_at(crew, url)) == (507, 300)
    assert "disk is full" in response.json()["detail"]
    patch(crew, url, content[300:], 300)
    assert original(Photo.objects.get()) == content


@pytest.mark.parametrize(
    "step", [(parts, "append"), (default_storage, "save"), (Upload, "save"), (handing_in, "admit")]
)
def test_a_server_that_dies_at_the_end_stores_the_photo_once(make, crew, monkeypatch, step):
    content, asset = make.jpeg(), make.asset()
    url = create(crew, len(content), asset=asset.pk)["Location"]
    die_after(monkeypatch, *step)
    with pytest.raises(Killed):
        patch(crew, url, content)
    assert offset_at(crew, url) == len(content)
    assert original(asset.surveys.get().photos.get()) == content
    assert (crew.get(url).json()["result"], SkippedFile.objects.count()) == ("stored", 0)


def test_an_archive_becomes_one_batch_though_the_server_dies(make, crew, monkeypatch):
    content, survey = archive_of(make.jpeg()), make.survey()
    url = create(crew, len(content), filename="van.zip", survey=survey.pk)["Location"]
    die_after(monkeypatch, handing_in, "receive_archive")
    with pytest.raises(Killed):
        patch(crew, url, content)
    part = parts.path_of(Upload.objects.get()).stat()
    receipt, batch = crew.get(url).json(), Batch.objects.get()
    assert (receipt["result"], receipt["link"], batch.survey) == ("unpacking", batch.get_absolute_url(), survey)
    assert os.path.samestat(part, (parts.FOLDER.parent / "files" / batch.archive_path).stat())  # moved, not copied


def test_photos_join_the_survey_of_the_day_they_were_shot(make, crew):
    asset = make.asset()
    send(crew, make.jpeg(), asset=asset.pk, day="2024-05-01")
    send(crew, make.jpeg(), asset=asset.pk, day="2024-05-03")
    send(crew, make.jpeg(taken_at=datetime(2023, 2, 1)), asset=asset.pk, day="2024-05-03")
    send(crew, make.jpeg(), asset=asset.pk, day="2999-01-01")
    visits = [(survey.date, survey.photos.count()) for survey in asset.surveys.all()]
    assert visits == [(timezone.localdate(), 1), (date(2024, 5, 1), 2), (date(2023, 2, 1), 1)]
    make.upload(asset.surveys.last())
    assert [tally["count"] for tally in crew.get(f"/assets/{asset.pk}/visit.json").json()["tallies"].values()] == [4]


def test_a_refused_or_duplicate_file_has_its_receipt_and_opens_no_survey(make, crew):
    asset = make.asset()
    make.upload(make.survey(), content=(content := make.jpeg()))
    assert send(crew, content, asset=asset.pk)["result"] == "duplicate"
    assert send(crew, b"notes", asset=asset.pk)["result"] == "refused"
    assert "empty" in crew.get(create(crew, 0, asset=asset.pk)["Location"]).json()["message"]
    assert not Survey.objects.filter(asset=asset)


def test_abandoned_uploads_are_cleared_but_a_whole_one_is_stored(make, crew, monkeypatch):
    content = make.jpeg()
    abandoned, whole, resumed = (create(crew, len(content), network=make.network.pk)["Location"] for _ in range(3))
    patch(crew, abandoned, content[:100])
    die_after(monkeypatch, parts, "append")
    with pytest.raises(Killed):
        patch(crew, whole, content)
    Upload.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    patch(crew, resumed, content[:100])
    (orphan := parts.path_of(Upload())).touch()
    os.utime(orphan, ((timezone.now() - KEPT_FOR).timestamp() - 1,) * 2)

    transfer.clear_abandoned()
    assert (crew.get(abandoned).status_code, offset_at(crew, resumed), orphan.exists()) == (404, 100, False)
    assert not list(parts.FOLDER.glob(f"{abandoned.split('/')[-2]}.part"))
    assert original(Photo.objects.get()) == content
