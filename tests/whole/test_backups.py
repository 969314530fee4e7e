"""Backups of a real server on which people upload and delete, restored on either kind of database."""

import hashlib
import itertools
import sqlite3
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from benchmarks.server import Server, wait_for
from benchmarks.services import ObjectStore, Postgres, program
from detection.synthetic import Site, render_site, to_jpeg
from tests.upgrade.store import figures_of

JPEG = to_jpeg(render_site(Site("road_asphalt", "mixed", 2, 300, 300), age=1, visit=0).image)
SERIAL = itertools.count()


def needs(*services):
    missing = [each.needs for each in services if not program(each.needs)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def run(server, *arguments):
    done = server.command(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def upload(server, **to):
    content = JPEG + b"%d" % next(SERIAL)
    return server.upload("a.jpg", content, mm_per_px=2.5, **to), hashlib.sha256(content).hexdigest()


def add_survey(server):
    road = {"network": 1, "kind": "road", "name": "Road", "length_m": 100, "width_m": 7}
    asset = server.api("POST", "assets/", json=road)["id"]
    return server.api("POST", "surveys/", json={"asset": asset, "date": "2024-05-01"})["id"]


@contextmanager
def load(server):
    """Uploads without end, of which all but the first few are soon deleted. Gives those that stay."""
    kept, stop, survey = [], threading.Event(), add_survey(server)

    def work():
        kept.extend([upload(server, survey=survey) for _ in range(3)])
        doomed = [upload(server, survey=survey) for _ in range(2)]
        while not stop.wait(0.2):
            doomed.append(upload(server, survey=survey))
            address = f"{server.url}/api/v1/photos/{doomed.pop(0)[0]}/"
            server.session.delete(address, headers=server._csrf()).raise_for_status()

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        try:
            wait_for(lambda: kept or working.done())
            yield kept
        finally:
            stop.set()
        working.result()


class Backup:
    """Taken under load, with what was known to be in the installation before it began."""

    def __init__(self, server):
        self.path = server.data.parent / "backup.zip"
        photo, sha256 = upload(server, survey=add_survey(server))
        server.results(photo)
        wait_for(lambda: server.api("GET", f"photos/{photo}/")["crack_count"])
        self.photo, self.results = photo, server.results(photo)
        with load(server) as kept:
            self.originals = {sha256, *(each for _, each in kept)}
            run(server, "backup", self.path)
            run(server, "verify")

    def restore(self, copy):
        run(copy, "restore", self.path)
        figures = figures_of(copy.env)
        assert self.originals <= set(figures["files"].values())
        assert figures["grades"][f"photo {self.photo}"]
        with zipfile.ZipFile(self.path) as archive:
            database = archive.extract("crackline.sqlite3", copy.data.parent)
        with closing(sqlite3.connect(database)) as held:
            hashes = {sha256 for (sha256,) in held.execute("SELECT sha256 FROM inspection_photo")}
        assert {sha256 for path, sha256 in figures["files"].items() if "/original." in path} == hashes
        return figures

    def check_served_by(self, copy):
        copy.sign_in()
        assert copy.results(self.photo) == self.results
        assert copy.session.get(f"{copy.url}/photos/{self.photo}/thumbnail.jpg").ok
        photos = [each["id"] for each in copy.api("GET", "photos/?page_size=1000")["results"]]
        assert {copy.results(photo)["state"] for photo in photos} == {"done"}
        assert upload(copy, network=1)[0] > max(photos)


@pytest.fixture(scope="module")
def from_sqlite(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("first"), workers=1) as server:
        server.create_account()
        backup = Backup(server)
    copy = Server(tmp_path_factory.mktemp("copy"), workers=1)
    return backup, copy, backup.restore(copy)


def test_a_backup_under_load_restores_from_sqlite_into_sqlite(from_sqlite):
    backup, copy, _ = from_sqlite
    with copy:
        backup.check_served_by(copy)
        assert copy.session.get(f"{copy.url}/healthz").text == "ok"


@needs(Postgres)
def test_it_restores_into_postgresql_with_the_same_rows_hashes_and_grades(from_sqlite, tmp_path):
    backup, _, figures = from_sqlite
    with Postgres() as database:
        assert backup.restore(Server(tmp_path, database_url=database.url)) == figures


@needs(Postgres, ObjectStore)
def test_a_backup_under_load_restores_from_postgresql_with_s3_into_sqlite(from_sqlite, tmp_path, tmp_path_factory):
    first, _, figures = from_sqlite
    with Postgres() as database, ObjectStore() as store:
        team = Server(tmp_path, workers=1, database_url=database.url, **store.settings)
        run(team, "restore", first.path)
        run(team, "backup", at_rest := tmp_path / "at-rest.zip")
        with team:
            first.check_served_by(team)
            backup = Backup(team)

    found = backup.restore(Server(tmp_path_factory.mktemp("back")))
    assert found["grades"][f"photo {backup.photo}"] == figures["grades"][f"photo {first.photo}"]  # of the same picture
    assert found["files"].items() >= figures["files"].items()
    run(copy := Server(tmp_path_factory.mktemp("rested")), "restore", at_rest)
    assert figures_of(copy.env) == figures
