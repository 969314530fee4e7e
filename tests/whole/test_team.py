"""docker-compose.yml's commands and settings, on a real PostgreSQL, Redis and S3 store."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks import crowd, kills
from benchmarks.server import wait_for
from benchmarks.services import ObjectStore, program
from benchmarks.team import COMPOSE_FILE, Team, services


def needs(*names):
    return pytest.mark.skipif(not all(map(program, names)), reason=f"needs {', '.join(names)}")


def test_only_the_web_port_is_published_and_every_service_has_a_health_check():
    assert [name for name, service in services().items() if "ports" in service] == ["web"]
    assert all(service["healthcheck"]["test"] for service in services().values())


@needs("docker-compose")
def test_the_file_is_valid_and_has_no_default_password(tmp_path):
    (tmp_path / COMPOSE_FILE.name).write_text(COMPOSE_FILE.read_text())

    def check(settings):
        (tmp_path / ".env").write_text(settings)
        command = [program("docker-compose"), "--profile", "gpu", "config", "--format", "json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "CRACKLINE_DATABASE_PASSWORD" in check("").stderr
    resolved = json.loads(check("CRACKLINE_DATABASE_PASSWORD=a/b@c\n").stdout)["services"]
    assert resolved["gpu-worker"]["environment"]["CRACKLINE_DATABASE_PASSWORD"] == "a/b@c"
    assert resolved["web"]["ports"][0]["host_ip"] == "127.0.0.1"


@needs("postgres", "redis-server")
def test_killing_any_part_loses_nothing(tmp_path):
    with Team(tmp_path, lease_seconds=4, workers=2) as team:
        team.create_account()
        outcomes = kills.run(team, photos=30, kills=6)
    assert (outcomes["whole"], outcomes["surplus photos"]) == (30, 0)
    assert outcomes["killed database"] == outcomes["killed broker"] == 1


@needs("postgres", "redis-server")
def test_a_worker_that_ends_jobs_while_the_broker_is_down_takes_the_next_one(tmp_path):
    """Twice, since after one outage Celery lets a worker hold only one unacknowledged message."""

    def becomes(photo, state):
        wait_for(lambda: team.api("GET", f"photos/{photo}/results/")["state"] == state, seconds=40)

    with Team(tmp_path, lease_seconds=4, workers=1) as team:
        team.create_account()
        team.api("PATCH", "networks/1/", json={"second_opinion": False})
        jpeg = kills.picture(1600)
        for outage in b"first", b"second":
            becomes(photo := team.upload("large.jpg", jpeg + outage, network=1), "running")
            team.broker.kill()
            becomes(photo, "done")
            time.sleep(1)  # for the acknowledgement
            team.broker.start()
        becomes(team.upload("next.jpg", jpeg, network=1), "done")


@needs("postgres", "redis-server", "weed")
def test_a_team_works_at_once_with_its_files_in_s3(tmp_path):
    with ObjectStore() as store, Team(tmp_path, workers=2, **store.settings) as team:
        team.create_account()
        crowd.run(team, people=4, photos=2)
        jpeg, survey = kills.picture(), team.new_survey()
        with ThreadPoolExecutor(4) as pool:
            (photo,) = set(pool.map(lambda _: team.upload("a.jpg", jpeg, survey=survey), range(4)))
        assert team.results(photo)["cracks"]
        assert team.session.get(f"{team.url}/photos/{photo}/original").content == jpeg
        assert team.session.get(f"{team.url}/photos/{photo}/tiles/0/0_0.jpg").ok
        assert team.session.get(f"{team.url}/photos/{photo}/tiles/9/0_0.jpg").status_code == 404
        report = team.api("POST", "reports/", json={"survey": survey})["id"]
        wait_for(lambda: team.api("GET", f"reports/{report}/")["state"] == "done")
        assert team.session.get(f"{team.url}/reports/{report}.pdf").content.startswith(b"%PDF")

        for name, status in {"web": 0, "worker": 0, "scheduler": 0, "gpu-worker": 1}.items():
            _, executable, *arguments = map(team.local, services()[name]["healthcheck"]["test"])
            command = [Path(sys.executable).with_name(executable), *arguments]
            assert subprocess.run(command, env=team.env | {"no_proxy": "*"}).returncode == status, name
        assert not list((team.data / "files").rglob("*.*"))
        assert store.client.list_objects_v2(Bucket="photos")["KeyCount"] > 9
        assert "ERROR" not in team.log.read_text()
