import io
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from inspection import backups, photo_files
from inspection.backups import archive, databases, stored, verifying
from inspection.intake.batches import opening, receive_archive, steering
from inspection.intake.photos import Destination
from inspection.jobs import runner
from inspection.models import Network, Photo, User
from inspection.models.batches import Batch
from inspection.queues import leases
from inspection.undo import deletion, restoring
from tests.upgrade import figures


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def elsewhere(change):
    """As another process would, on a connection of its own."""

    def run():
        with closing(connection):
            return change()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as old:
        members = {each: old.read(each) for each in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for each, content in members.items():
            new.writestr(each, change(content) if each.startswith(name) else content)


def test_every_row_and_every_file_but_reports_comes_back(records, make, path, wipe, settings, monkeypatch):
    monkeypatch.setattr(archive, "FILES_PER_PACK", 4)
    version = make.network.model_versions.create(method="svm", state="done")
    for name in f"{version.folder}/{version.file_name}", "standards/ours.toml":
        photo_files.replace(name, b"content")
    rows, files = figures.rows(), figures.files()
    assert backups.write(path).faults == 0
    wipe()
    backups.restore(path)
    assert figures.rows() == rows
    assert figures.files() == {name: each for name, each in files.items() if not name.startswith("reports/")}
    assert (settings.STANDARDS_DIR / "ours.toml").read_bytes() == b"content"
    with pytest.raises(backups.BackupError, match="holds data already"):
        backups.restore(path)


def test_a_deleted_survey_can_be_brought_back_after_a_restore(make, analysed, path, wipe):
    files, deleted = figures.files(), deletion.delete(analysed.survey)
    backups.write(path)
    wipe()
    backups.restore(path)
    assert figures.files() == files
    assert make.upload().photo.pk > analysed.pk
    restoring.undo(deleted)
    assert Photo.objects.get(pk=analysed.pk).analysis


def test_unfinished_analyses_and_imports_go_on(make, path, wipe):
    photo, to, zipped = make.upload().photo, Destination(make.network), io.BytesIO()
    assert leases.take(photo.analyses.get())
    with zipfile.ZipFile(zipped, "w") as packed:
        packed.writestr("a.jpg", make.jpeg())
    receive_archive(ContentFile(zipped.getvalue(), "run.zip"), to, by=None)
    sent = [make.jpeg(), make.jpeg()]
    folder = opening.expect_files("run", [(f"{n}.jpg", len(sent[n])) for n in (0, 1)], to, by=make.engineer)
    opening.receive_file(folder, 0, ContentFile(sent[0]))
    default_storage.save(folder.sent_path(1), ContentFile(sent[1][:99]))  # still arriving
    backups.write(path)
    wipe()
    backups.restore(path)

    assert opening.wanted(folder) == [1]
    steering.go_on(folder)
    runner.work("cpu")
    assert set(Batch.objects.values_list("stage", flat=True)) == {"finished"}
    assert Photo.objects.exclude(analysis=None).count() == 3
    assert photo.analyses.get().attempts == 1


def test_photos_that_come_and_go_during_a_backup_are_in_it_whole_or_not_at_all(make, path, wipe, monkeypatch):
    early, fetch, late = make.upload().photo, stored.fetch, []

    def meddle(name):
        if name == early.original_path:
            file = fetch(name)
            elsewhere(lambda: deletion.delete_photos(Photo.objects.all()))
            late.extend(elsewhere(lambda: [make.upload().photo, make.upload().photo]))
            return file
        if name == late[0].original_path:  # a snapshot that has it is open
            elsewhere(lambda: deletion.delete_photos(Photo.objects.filter(pk=late[0].pk)))
        return fetch(name)

    with monkeypatch.context() as patch:
        patch.setattr(stored, "fetch", meddle)
        assert backups.write(path).faults == 0
    wipe()
    backups.restore(path)
    assert list(Photo.objects.all()) == [late[1]]
    assert figures.files() == {late[1].original_path: late[1].sha256}


def test_a_snapshot_neither_holds_up_a_writer_nor_sees_it(make, tmp_path):
    with databases.snapshot():
        elsewhere(transaction.atomic(lambda: Network.objects.create(name="Later")))
        databases.export(tmp_path / "copy")
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        assert copy.execute("SELECT name FROM inspection_network").fetchall() == [("Ours",)]


def test_a_lost_file_is_told_of_and_the_rest_is_still_saved(make, path, wipe):
    lost, changed, whole = (make.upload().photo for _ in range(3))
    default_storage.delete(lost.original_path)
    photo_files.replace(changed.original_path, b"other")
    with pytest.raises(CommandError, match="2 files are missing or changed"):
        call_command("backup", path, stdout=io.StringIO(), stderr=(said := io.StringIO()))
    assert f"missing: {lost.original_path}" in said.getvalue()
    wipe()
    assert backups.restore(path).photos == 3
    assert figures.files()[whole.original_path] == whole.sha256
    assert sorted(fault.kind for fault in verifying.faults()) == ["changed", "missing"]


def test_a_failed_restore_leaves_the_target_empty(make, path, wipe):
    make.upload(content=make.jpeg() + b"mark")
    make.upload()
    make.engineer.save()
    backups.write(path)
    whole = path.read_bytes()
    wipe()

    def fails(cause):
        with pytest.raises(backups.BackupError, match=cause):
            backups.restore(path)
        assert not (Network.objects.exists() or User.objects.exists() or list(stored.walk("photos")))
        path.write_bytes(whole)

    path.write_bytes(whole[:-500])
    fails("not a whole Crackline backup")
    rewrite(path, "packs/", lambda content: content.replace(b"mark", b"dent"))
    fails("is damaged")
    rewrite(path, "backup.json", lambda content: content.replace(b'"format":', b'"format":9'))
    fails("newer version")
    with mock.patch.object(leases, "running", side_effect=backups.BackupError("at the last step")):
        fails("at the last step")
    assert backups.restore(path).photos == 2


def test_files_that_are_there_already_are_never_replaced(make, path):
    photo = make.upload().photo
    backups.write(path)
    call_command("flush", interactive=False, verbosity=0)
    content = default_storage.open(photo.original_path).read()
    photo_files.replace(photo.original_path, b"other")
    with pytest.raises(backups.BackupError, match="holds another"):
        backups.restore(path)
    assert default_storage.open(photo.original_path).read() == b"other"
    photo_files.replace(photo.original_path, content)
    backups.restore(path)
    assert figures.files() == {photo.original_path: photo.sha256}
