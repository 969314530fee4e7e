import errno
import zipfile
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from inspection.intake import photos
from inspection.intake.batches import sources, steering, turns
from inspection.jobs import runner
from inspection.models import Analysis, Photo
from inspection.models.batches import Batch
from inspection.queues import leases


class Killed(BaseException):
    pass


def test_every_file_is_accounted_for_and_one_bad_file_fails_alone(make, field):
    first, second = make.jpeg(), make.jpeg()
    files = [
        ("a/DJI_1.JPG", first, "stored", ""),
        ("a/cut.jpg", make.jpeg()[:400], "refused", "truncated"),
        ("b/deep/DJI_1.JPG", second, "stored", ""),
        ("b/deep/DJI_1.JPG", make.jpeg(), "stored", ""),
        ("b/copy.jpg", first, "duplicate", "DJI_1.JPG"),
        ("../../up.jpg", make.jpeg(), "stored", ""),
        ("__MACOSX/a/._DJI_1.JPG", b"\0\5\26\7", "ignored", "hidden"),
        ("a/Thumbs.db", b"x", "ignored", "Not a photo"),
        ("notes.txt", b"windy", "ignored", "Not a photo"),
        ("a/DJI_2.MP4", b"x", "refused", "ffmpeg"),
        ("more.zip", field.zipped({"x.jpg": first}), "refused", "inside another"),
        ("empty.jpg", b"", "refused", "empty"),
    ]
    survey = make.survey()
    batch = field.take([("a/", b""), *(file[:2] for file in files)], survey=survey)

    assert (batch.state, batch.stage) == ("done", "finished")
    for line, (path, _, outcome, cause) in zip(batch.files.all(), files, strict=True):
        assert (line.path, line.outcome, cause in line.message) == (path, outcome, True)
    assert survey.photos.count() == 4
    assert default_storage.open(batch.files.get(number=2).photo.original_path).read() == second
    assert not default_storage.exists(batch.archive_path)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_are_read_without_the_flag_for_utf_8(make, field, encoding):
    name = "Brücke.jpg".encode(encoding)
    content = field.zipped({"x" * len(name): make.jpeg()}).replace(b"x" * len(name), name)
    assert field.outcomes(field.take(content)) == {"Brücke.jpg": "stored"}


def test_an_encrypted_damaged_or_oddly_packed_file_is_named(make, field):
    content = bytearray(field.zipped({"1.jpg": make.jpeg(), "2.jpg": make.jpeg(), "3.jpg": make.jpeg()}))
    content[100] ^= 0xFF
    content[content.rindex(b"PK\1\2") + 8] |= 1
    damaged, sound, encrypted = field.take(bytes(content)).files.all()
    assert ("damaged" in damaged.message, sound.outcome, "password" in encrypted.message) == (True, "stored", True)
    assert "Deflate" in field.take(field.zipped({"1.jpg": make.jpeg()}, zipfile.ZIP_BZIP2)).files.get().message


def test_an_archive_that_cannot_serve_is_refused_whole(make, field, settings, monkeypatch):
    settings.MAX_PHOTO_BYTES = 10**6
    monkeypatch.setattr(sources, "MOST_FILES", 3)
    for cause, content in {
        "cut short": field.zipped({"1.jpg": make.jpeg()})[:-30],
        "no files": field.zipped({}),
        "100 times": field.zipped({"1.jpg": bytes(900_000), "2.jpg": bytes(900_000)}),
        "over 3 files": field.zipped({f"{n}.jpg": b"" for n in range(4)}),
    }.items():
        batch = field.take(content)
        assert (batch.stage, field.outcomes(batch)) == ("finished", {"run.zip": "refused"})
        assert cause in batch.files.get().message


def test_a_fresh_upload_is_analysed_between_turns(make, field):
    field.receive({f"{n}.jpg": make.jpeg() for n in range(5)}, survey=make.survey())
    turns.run(leases.claim([Analysis, Batch], ["cpu"]), seconds=0)
    fresh = make.upload().photo
    assert leases.claim([Batch, Analysis], ["cpu"]).photo == fresh
    for _ in range(4):  # more turns than a job has attempts
        turns.run(leases.claim([Analysis, Batch], ["cpu"]), seconds=0)
    assert (Batch.objects.get().stage, Batch.objects.get().counts["stored"]) == ("finished", 5)


def _kill_at(monkeypatch, name, error=Killed):
    store = photos._store

    def dying(photo, *rest):
        if photo.name == name:
            raise error
        store(photo, *rest)

    monkeypatch.setattr(photos, "_store", dying)


def _die(field):
    with pytest.raises(Killed):
        field.work()
    Batch.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    runner.sweep()


def test_a_killed_job_goes_on_where_it_was(make, field, monkeypatch):
    batch = field.receive({f"{n}.jpg": make.jpeg() for n in range(4)})
    with monkeypatch.context() as patch:
        _kill_at(patch, "2.jpg")
        _die(field)
    assert (Photo.objects.count(), default_storage.exists(batch.archive_path)) == (2, True)
    assert list(field.outcomes(field.work()).values()) == ["stored"] * 4


def test_a_file_that_kills_the_worker_twice_is_refused_and_the_rest_go_on(make, field, monkeypatch):
    field.receive({f"{n}.jpg": make.jpeg() for n in range(3)})
    _kill_at(monkeypatch, "1.jpg")
    _die(field)
    _die(field)
    assert list(field.outcomes(field.work()).values()) == ["stored", "refused", "stored"]


def test_a_full_disk_stops_the_batch_and_keeps_its_archive(make, field, monkeypatch):
    with monkeypatch.context() as patch:
        _kill_at(patch, "1.jpg", OSError(errno.ENOSPC, "No space left on device"))
        batch = field.take({f"{n}.jpg": make.jpeg() for n in range(3)})
    assert (batch.has_stopped, "No space" in batch.error, batch.counts["waiting"]) == (True, True, 2)
    steering.go_on(batch)
    assert field.work().counts["stored"] == 3


def test_an_attempt_that_was_cancelled_stores_nothing_more(make, field):
    batch = field.receive({f"{n}.jpg": make.jpeg() for n in range(3)})
    turns.run(leases.claim([Batch], ["cpu"]), seconds=0)
    job = leases.claim([Batch], ["cpu"])
    Batch.objects.update(lease=None)
    turns.run(job)
    steering.cancel(batch)
    assert (list(field.outcomes(batch).values()), Photo.objects.count()) == (["stored", "refused", "refused"], 1)
    assert not default_storage.exists(batch.archive_path)
