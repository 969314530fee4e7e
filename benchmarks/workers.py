"""Time photos through a real server, from upload to result, against `crackline detect` on the same photos.

python -m benchmarks.workers FOLDER
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.server import Server
from detection.photos import read_header


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    headers = {path: read_header(path) for path in sorted(folder.iterdir())}
    sizes = {path: header.width_px * header.height_px / 1e6 for path, header in headers.items()}

    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as server:
        server.create_account()
        network = server.api("GET", "networks/")["results"][0]["id"]
        bridge = {"network": network, "kind": "bridge", "name": "Bridge", "length_m": 30, "width_m": 9}
        survey = server.api("POST", "surveys/", json={"asset": server.api("POST", "assets/", json=bridge)["id"]})["id"]

        def through_server(paths: list[Path], suffix: bytes) -> float:
            started = time.perf_counter()
            photos = [
                server.upload(path.name, path.read_bytes() + suffix, survey=survey, mm_per_px=0.1) for path in paths
            ]
            for photo in reversed(photos):
                server.results(photo)
            return time.perf_counter() - started

        through_server(list(sizes)[:4], b"warm")
        for path in (min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)):
            seconds = sorted(through_server([path], b"%d" % run) for run in range(3))[1]
            print(f"one photo of {sizes[path]:.1f} MP, upload to result: {seconds:.2f} s")
        served = through_server(list(sizes), b"")
    with tempfile.TemporaryDirectory() as out:  # the server has stopped, or its second opinions would slow this
        started = time.perf_counter()
        Server(Path(out)).command("detect", folder, "--out", out).check_returncode()
        detected = time.perf_counter() - started
    print(f"{len(sizes)} photos, {sum(sizes.values()):.0f} MP: uploading, analysing, tiling and grading {served:.1f} s")
    print(f"crackline detect: {detected:.1f} s, so the server takes {served / detected:.2f} times as long")


if __name__ == "__main__":
    main()
