import csv
import io
import json

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from inspection.jobs import processes
from inspection.models import Photo, Role
from inspection.models.batches import Batch

TRACK = "time,lat,lon\n2024-05-13T08:00:00Z,60,10\n2024-05-13T08:00:02Z,60.0002,10"
API = "/api/v1/batches/"


def test_the_page_asks_then_shows_the_receipt_and_its_csv(make, field, crew, django_assert_max_num_queries):
    files = {f"{n}.jpg": make.jpeg() for n in range(12)} | {"=<b>.jpg": b"x", "track.csv": TRACK}
    url = field.take(files, survey=make.survey()).get_absolute_url()
    assert "2024-05-13 08:00:02" in crew.get(url).text
    assert make.member(Role.VIEWER).post(url, {"clock_offset_s": "0"}).status_code == 403
    assert "Say how far" in crew.post(url, {"lane_offset_m": "1,75"}).text
    assert crew.post(url, {"clock_offset_s": "-1:00:00", "lane_offset_m": "1,75"}).status_code == 302
    batch = field.work()
    assert (batch.clock_offset_s, batch.lane_offset_m, batch.stage) == (-3600, 1.75, "finished")

    with django_assert_max_num_queries(18):
        assert "=&lt;b&gt;.jpg" in crew.get(url).text
    assert "11.jpg" not in crew.get(url, {"outcome": "refused"}).text
    rows = list(csv.DictReader(io.StringIO(crew.get(f"{url}receipt.csv").content.decode("utf-8-sig"))))
    assert (len(rows), rows[12]["file"], rows[12]["outcome"]) == (14, "'=<b>.jpg", "refused")
    assert "12 stored" in crew.get(reverse("batches", args=[make.network.pk])).text


def test_a_folder_is_sent_file_by_file_and_resumes(make, field, crew):
    contents = [make.jpeg(), make.jpeg(), make.jpeg(), b"film"]
    paths = ["a/1.jpg", "b/1.jpg", "lost.jpg", "big.mov"]
    files = [{"path": path, "size_bytes": len(content)} for path, content in zip(paths, contents, strict=True)]

    def announce():
        folder = {"network": make.network.pk, "name": "Flight", "files": files}
        return crew.post(f"{API}folder/", folder, "application/json").json()

    def send(number, content):
        return crew.post(f"{url}send/", {"number": number, "file": ContentFile(content, "x")}).status_code

    url = f"{API}{announce()['batch']['id']}/"
    assert (send(0, contents[0]), send(1, contents[1][:-1]), announce()["wanted"]) == (204, 400, [1, 2])
    assert send(1, contents[1]) == 204
    crew.post(f"{url}go-on/")
    assert list(field.outcomes(field.work()).values()) == ["stored", "stored", "refused", "refused"]
    assert (send(2, contents[2]), crew.get(url).json()["counts"]["stored"]) == (409, 2)


def test_the_api_keeps_to_roles_and_networks(make, theirs, field, crew):
    def upload(client, **to):
        file = ContentFile(field.zipped({"1.jpg": make.jpeg(), "t.csv": TRACK}), "a.zip")
        return client.post(API, {"network": make.network.pk, "file": file, **to})

    theirs.network.memberships.create(user=crew.user, role=Role.VIEWER)
    assert upload(make.member(Role.VIEWER)).status_code == 403
    assert upload(crew, asset=theirs.asset().pk).status_code == 400
    url = f"{API}{upload(crew).json()['id']}/"
    field.work()
    stranger = theirs.member(Role.MANAGER)
    assert (stranger.get(url).status_code, stranger.get("/api/v1/batch-files/").json()["count"]) == (404, 0)
    assert "clock_offset_s" in crew.get(url).json()["asks"]
    assert crew.post(f"{url}answer/", {"clock_offset_s": 0}, "application/json").json()["stage"] == "storing"
    assert crew.post(f"{url}answer/", {"clock_offset_s": 0}, "application/json").status_code == 409


@pytest.fixture
def command(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "is_served", lambda: True)
    (folder := tmp_path / "flight").mkdir()

    def run(*options):
        call_command("import_photos", folder, *options, stdout=run.out)
        return run.out.getvalue()

    run.folder, run.out = folder, io.StringIO()
    return run


def test_the_command_leaves_the_folder_as_it_is_and_fails_if_a_file_is_refused(make, command):
    survey = make.survey()
    (command.folder / "1.jpg").write_bytes(make.jpeg())
    (command.folder / "2.jpg").write_bytes(b"not one")
    with pytest.raises(CommandError, match="refused: 1"):
        command("--survey", survey.pk, "--mm-per-px", "0.5", "--json")
    said = json.loads(command.out.getvalue())
    assert (said["stored"], said["refused"], survey.photos.get().mm_per_px) == (1, 1, 0.5)
    assert len(list(command.folder.iterdir())) == 2


def test_the_command_names_the_option_that_it_lacks(make, command):
    (command.folder / "1.jpg").write_bytes(make.jpeg())
    (command.folder / "track.csv").write_text(TRACK)
    for options, cause in [([], "--clock-offset"), (["--mm-per-px", "nan"], "--mm-per-px"), (["--rig", "x"], "no rig")]:
        with pytest.raises(CommandError, match=cause):
            command("--network", "Ours", *options)
    assert (Photo.objects.count(), Batch.objects.get().stage) == (0, "finished")
    assert "workers are analysing" in command("--network", "Ours", "--clock-offset=-1:00:00")
