"""Many people upload and browse at once. No answer may be a server error.

python -m benchmarks.crowd [--team] [--people 20] [--photos 10]
"""

import argparse
import copy
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.kills import picture
from benchmarks.server import Server
from benchmarks.team import Team

PAGES = ("", "assets/", "priorities/", "review/", "history/")


def run(server: Server, *, people: int, photos: int) -> list[float]:
    """Each request's seconds. Raises at the first error. Each person uploads, rescales, reviews and reads."""
    jpeg = picture()

    def work(number: int) -> list[float]:
        person, seconds = copy.copy(server), list[float]()
        person.session = requests.Session()
        person.session.trust_env = False
        person.sign_in()
        person.session.hooks["response"].append(lambda answer, **_: seconds.append(answer.elapsed.total_seconds()))
        survey = person.new_survey()
        for turn in range(photos):
            photo = person.upload(f"{turn}.jpg", jpeg + f"{number} {turn}".encode(), survey=survey)
            person.api("PATCH", f"photos/{photo}/", json={"mm_per_px": 2.5})
            for url in f"/networks/1/{PAGES[turn % len(PAGES)]}", f"/surveys/{survey}/", f"/photos/{photo}/":
                person.session.get(server.url + url).raise_for_status()
        person.session.hooks["response"].clear()
        person.api("POST", f"photos/{photo}/review/", json={"step": person.results(photo)["step"], "reviewed": True})
        return seconds

    with ThreadPoolExecutor(people) as pool:
        return [each for seconds in pool.map(work, range(people)) for each in seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", action="store_true", help="with PostgreSQL and Redis")
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--photos", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, (Team if options.team else Server)(Path(folder)) as server:
        server.create_account()
        seconds = run(server, people=options.people, photos=options.photos)
        faults = [line for line in server.log.read_text().splitlines() if "ERROR" in line or "locked" in line]
    print(f"{len(seconds)} requests: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"{len(faults)} errors in the log", *faults[:10], sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
