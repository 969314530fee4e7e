import time

import psutil
import pytest
import requests

from benchmarks import kills
from benchmarks.server import Server, wait_for
from detection.synthetic import Site, render_site, to_jpeg


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def started(server):
    return wait_for(lambda: len(server.descendants()) >= 4 and server.descendants())


def test_it_starts_safely_refuses_a_twin_and_stops_whole(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert (server.data / "secret_key").stat().st_mode & 0o077 == server.data.stat().st_mode & 0o077 == 0
    assert "/sign-in/" in server.session.get(server.url).url
    assert "URLconf" not in server.session.get(f"{server.url}/nowhere").text
    assert "already running" in server.command("serve", "--port", server.port).stderr

    processes = started(server)
    server.process.terminate()
    assert server.process.wait(15) == 0
    wait_for(lambda: not alive(processes), seconds=5)
    with pytest.raises(requests.ConnectionError):
        server.session.get(server.url)


def test_workers_do_not_outlive_a_killed_server(server):
    processes = started(server)
    server.process.kill()
    assert wait_for(lambda: not alive(processes), seconds=20)


def test_killing_workers_loses_nothing(server):
    server.create_account()
    outcomes = kills.run(server, photos=25, kills=5)
    assert (outcomes["whole"], outcomes["surplus photos"]) == (25, 0)
    assert outcomes["interrupted"] > 0


def test_a_photo_that_kills_its_worker_fails_alone_after_three_tries(tmp_path):
    with Server(tmp_path, lease_seconds=2, workers=1) as server:
        server.create_account()
        poison, after = kills.poisoned(server)
    assert (poison["state"], poison["kills"], after["state"]) == ("failed", 3, "done")


def test_work_goes_on_after_idle_workers_are_killed(server):
    server.create_account()
    jpeg = to_jpeg(render_site(Site("road_asphalt", "mixed", 2, 300, 300), age=1, visit=0).image)
    server.results(server.upload("before.jpg", jpeg, network=1))
    time.sleep(2)
    kills.kill_workers(server)
    photo = server.upload("after.jpg", jpeg + b"2", network=1)
    assert wait_for(lambda: server.api("GET", f"photos/{photo}/results/")["state"] == "done", seconds=40)
