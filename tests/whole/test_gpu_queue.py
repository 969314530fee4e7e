import os

from benchmarks.server import Server, wait_for
from detection.synthetic import surface, to_jpeg


def test_serve_starts_a_gpu_worker_where_there_is_a_driver_and_it_takes_the_second_opinion(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").touch(mode=0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with Server(tmp_path, workers=1) as server:
        server.create_account()
        wait_for(lambda: "Workers on the GPU queue" in server.session.get(f"{server.url}/networks/1/models/").text)
        server.upload("a.jpg", to_jpeg(surface("concrete", 300, 300)), network=1)
        (run,) = wait_for(lambda: server.api("GET", "analyses/?method=vgg16&state=done")["results"])
    assert (run["queue"], bool(run["device"])) == ("gpu", True)
