"""Upload photos while this installation's own processes are killed at random, then account for every photo.

python -m benchmarks.kills [--team] [--photos 1000] [--kills 50]
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.server import Server, wait_for
from benchmarks.services import Service
from benchmarks.team import Team
from detection.synthetic import Site, render_site, to_jpeg

PER_SURVEY = 10


def picture(side_px: int = 600) -> bytes:
    """Bytes added after its end make it a new photo with the same cracks."""
    return to_jpeg(render_site(Site("road_asphalt", "mixed", 1, side_px, side_px), age=1, visit=0).image)


def persistently(call: Callable[[], Any]) -> Any:
    """As a crew's uploader does: again, until the server has answered."""

    def attempt() -> Any:
        with suppress(requests.RequestException):
            return [call()]
        time.sleep(0.3)
        return None

    return wait_for(attempt, seconds=180)[0]


def kill_workers(server: Server, marker: str = "--queues=cpu") -> None:
    for process in server.descendants():
        with suppress(psutil.NoSuchProcess):
            if marker in process.cmdline():
                process.kill()


def victims(server: Server) -> dict[str, Callable[[], None]]:
    """Embedded, the database and the broker are files that these processes hold, and the broker's can be lost."""

    def web() -> None:
        server.process.kill()
        server.process.wait()
        server.start()

    def service(which: Service) -> None:
        which.kill()
        time.sleep(1)
        which.start()

    def messages() -> None:
        for path in (server.data / "broker").glob("*.msg"):
            path.unlink(missing_ok=True)

    markers = {"workers": "--queues=cpu", "sweeper": "--queues=control", "scheduler": "beat"}
    found: dict[str, Callable[[], None]] = {name: partial(kill_workers, server, each) for name, each in markers.items()}
    if isinstance(server, Team):
        return found | {
            "web": web,
            "database": partial(service, server.database),
            "broker": partial(service, server.broker),
        }
    return found | {"web": web, "broker": messages}


def run(server: Server, *, photos: int, kills: int, seed: int = 0) -> Counter[str]:
    """Counts of the kills, and of what became of the photos. Each kill falls while photos are sent and analysed."""
    chance, jpeg, outcomes = random.Random(seed), picture(), Counter[str]()
    expected = len(server.results(server.upload("undisturbed.jpg", jpeg, network=1))["cracks"])
    surveys = [server.new_survey() for _ in range(0, photos, PER_SURVEY)]

    def send(number: int) -> int:
        to = {"survey": surveys[number // PER_SURVEY], "mm_per_px": 2.5}
        return int(persistently(lambda: server.upload(f"{number}.jpg", jpeg + b"%d" % number, **to)))

    ways, acknowledged = list(victims(server).items()), []
    order = chance.sample(ways * (kills // len(ways)), kills - kills % len(ways)) + chance.sample(
        ways, kills % len(ways)
    )
    with ThreadPoolExecutor(2) as pool:
        for turn, (name, kill) in enumerate(order):
            sent = [pool.submit(send, number) for number in range(photos * turn // kills, photos * (turn + 1) // kills)]
            first = sent[0].result()
            wait_for(lambda: server.api("GET", f"photos/{first}/results/")["state"] != "queued", seconds=180)  # noqa: B023
            time.sleep(0.2 * chance.random())
            kill()
            outcomes[f"killed {name}"] += 1
            acknowledged += [each.result() for each in sent]

    def is_settled() -> bool:
        waiting = (server.api("GET", f"analyses/?state={state}")["count"] for state in ("queued", "running"))
        return (
            not any(waiting)
            and sum(row["photo_count"] for row in server.listed("conditions/?network=1") if row["gap"] != "waiting")
            == photos
        )

    wait_for(lambda: persistently(is_settled), seconds=600)
    runs = Counter(row["photo"] for row in server.listed("analyses/?method=segmenter"))
    for photo in set(acknowledged):
        results = server.results(photo)
        is_whole = results["state"] == "done" and len(results["cracks"]) == expected and runs[photo] == 1
        outcomes["whole" if is_whole else "wrong"] += 1
    outcomes["interrupted"] = sum(row["attempts"] > 1 for row in server.listed("analyses/?state=done"))
    outcomes["surplus photos"] = server.api("GET", "photos/")["count"] - photos - 1
    return outcomes


def poisoned(server: Server) -> tuple[Any, Any]:
    """The results of a photo whose worker is killed whenever it takes it up, and of the one sent after it."""
    photo = server.upload("poison.jpg", picture(2400), network=1)
    after, killed = server.upload("after.jpg", picture() + b"after", network=1), 0

    def has_ended() -> bool:
        nonlocal killed
        (job,) = server.api("GET", f"analyses/?photo={photo}&method=segmenter")["results"]
        if job["state"] == "running" and job["attempts"] > killed:
            killed = job["attempts"]
            kill_workers(server)
        return job["state"] in ("done", "failed")

    wait_for(has_ended, seconds=300)
    return server.results(photo) | {"kills": killed}, server.results(after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", action="store_true", help="with PostgreSQL and Redis")
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        (Team if options.team else Server)(Path(folder), lease_seconds=4) as server,
    ):
        server.create_account()
        outcomes = run(server, photos=options.photos, kills=options.kills)
        checked = server.command("verify")
    print(dict(outcomes), checked.stdout, checked.stderr, sep="\n")
    sys.exit(outcomes["whole"] != options.photos or outcomes["surplus photos"] or checked.returncode)


if __name__ == "__main__":
    main()
