"""Upload photos while this server's workers and scheduler are killed at random, then account for every photo.

python -m benchmarks.kills [--photos 200] [--kills 25]
"""

import argparse
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.server import Server, wait_for
from detection.synthetic import Site, render_site, to_jpeg


def count(server: Server, query: str) -> int:
    with closing(sqlite3.connect(server.data / "crackline.sqlite3", timeout=30)) as database:
        return int(database.execute(query).fetchone()[0])


def kill_analysts(server: Server) -> None:
    """The processes that analyse photos, in the middle of a job unless they have finished them all."""
    analysts = []
    for process in server.descendants():
        with suppress(psutil.NoSuchProcess):
            analysts += [process] if "--queues=cpu" in process.cmdline() else []
    jobs = "SELECT count(*) FROM inspection_analysis WHERE state ="
    wait_for(lambda: count(server, f"{jobs} 'running'") or not count(server, f"{jobs} 'queued'"))
    for process in analysts:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def run(server: Server, *, photos: int, kills: int, seed: int = 0) -> Counter[str]:
    """Counts of what became of the photos. Each is one picture with different bytes after its end."""
    chance = random.Random(seed)
    picture = to_jpeg(render_site(Site("road_asphalt", "mixed", 1), age=1, visit=0).image)
    expected = len(server.results(server.upload("undisturbed.jpg", picture, network=1))["cracks"])
    uploaded = []
    for turn in range(kills):
        for number in range(turn, photos, kills):
            uploaded.append(server.upload(f"{number}.jpg", picture + b"%d" % number, network=1))
        if turn % 2 == 0:
            kill_analysts(server)
        else:
            with suppress(psutil.NoSuchProcess):
                chance.choice(psutil.Process(server.process.pid).children()).kill()
        server.results(uploaded[-1])
        time.sleep(chance.random())

    outcomes: Counter[str] = Counter()
    for photo in uploaded:
        results = server.results(photo)
        outcomes["whole" if results["state"] == "done" and len(results["cracks"]) == expected else "wrong"] += 1
    outcomes["interrupted"] = count(server, "SELECT count(*) FROM inspection_analysis WHERE attempts > 1")
    outcomes["surplus runs"] = count(
        server, "SELECT count(*) - count(DISTINCT photo_id) FROM inspection_analysis WHERE counts"
    )
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=200)
    parser.add_argument("--kills", type=int, default=25)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), lease_seconds=4) as server:
        server.create_account()
        outcomes = run(server, photos=options.photos, kills=options.kills)
    print(dict(outcomes))
    sys.exit(outcomes["whole"] != options.photos or outcomes["surplus runs"] > 0)


if __name__ == "__main__":
    main()
