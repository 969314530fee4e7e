import os
import time
from io import StringIO

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from inspection import photo_files
from inspection.backups import stored, verifying


def age(path, *, days):
    os.utime(default_storage.path(path), (time.time() - days * 86400,) * 2)


def stray(name, *, days):
    photo_files.replace(name, b"stray")
    age(name, days=days)
    return name


def found(**options):
    return {fault.path: fault.kind for fault in verifying.faults(**options)}


def test_a_sound_installation_has_no_fault_however_old_its_files(records):
    for path in (path for root in verifying.ROOTS for path in stored.walk(root)):
        age(path, days=99)
    call_command("verify", stdout=(said := StringIO()))
    assert said.getvalue() == "The files match the records.\n"


def test_it_names_what_is_missing_changed_and_orphaned_and_deletes_nothing(analysed):
    default_storage.delete(tile := photo_files.tile_path(analysed, 1, 1, 0))
    photo_files.replace(analysed.original_path, b"other")
    orphan = stray("photos/00/00/original.jpg", days=99)
    assert found() == {tile: "missing", analysed.original_path: "changed", orphan: "orphaned"}
    with pytest.raises(CommandError, match="1 changed, 1 missing, 1 orphaned"):
        call_command("verify", stdout=StringIO())
    with pytest.raises(CommandError, match="Nothing was deleted"):
        call_command("verify", "--delete-orphans", stdout=StringIO())
    assert default_storage.exists(orphan)


def test_only_old_orphans_in_our_own_folders_are_deleted(analysed):
    old, young = stray("models/00/weights.npz", days=8), stray("batches/00/archive.zip", days=6)
    others = stray("photos/00/00/original.jpg", days=0), stray("theirs/notes.txt", days=99)
    assert found(delete_orphans=True) == {old: "deleted", young: "orphaned"}
    assert [default_storage.exists(path) for path in (old, young, *others)] == [False, True, True, True]


def test_an_empty_database_never_gets_the_files_deleted():
    orphan = stray("photos/00/00/original.jpg", days=99)
    with pytest.raises(CommandError, match="wrong database"):
        call_command("verify", "--delete-orphans")
    assert default_storage.exists(orphan)
