"""Every later version must open each stored copy whole. store.py makes them."""

import json
import shutil

import pytest

from benchmarks.server import Server
from inspection.backups import FORMAT
from tests.upgrade.store import HERE, figures_of

# By format, the figures that a later version changes on purpose, such as "photo.camera" once a migration rewrites it.
CHANGED = {}


@pytest.mark.parametrize("kept_as", ["data folder", "backup"])
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_copy_opens_with_the_same_rows_hashes_grades_signed_figures_and_pages(tmp_path, version, kept_as):
    shutil.unpack_archive(HERE / f"format-{version}.tar.xz", tmp_path, filter="data")
    installation = Server(tmp_path)
    if kept_as == "backup":
        shutil.rmtree(installation.data)
        restored = installation.command("restore", tmp_path / "backup.zip")
        assert restored.returncode == 0, restored.stderr

    found = figures_of(installation.env, with_pages=True)
    for part, figures in json.loads((HERE / f"format-{version}.json").read_text()).items():
        expected = {name: value for name, value in figures.items() if name not in CHANGED.get(version, ())}
        assert expected, part
        assert {name: found[part].get(name) for name in expected} == expected
