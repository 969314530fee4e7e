"""One single-core worker against two, and against `crackline detect` on one core, in team mode. Linux only.

python -m benchmarks.scaling FOLDER [--copies 2]

The photos are uploaded first, so that the workers have the cores to themselves, except for PostgreSQL and Redis.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import psycopg

from benchmarks.server import MANAGE, Server, wait_for
from benchmarks.team import Team

CORES = sorted(os.sched_getaffinity(0))
BUSY_MS = "SELECT sum(active_time + idle_in_transaction_time) FROM pg_stat_database"
STARTED = "SELECT count(*) FROM inspection_analysis WHERE attempts > 0"
UNFINISHED = "SELECT count(*) FROM inspection_analysis WHERE state != 'done'"


def on_core(core: int, server: Server, *arguments: object) -> subprocess.Popen[bytes]:
    command = ["taskset", "-c", str(core), *MANAGE, *map(str, arguments)]
    return subprocess.Popen(command, env=server.env, stdout=subprocess.DEVNULL)


def drain(photos: Path, workers: int) -> float:
    """Seconds from the first photo's start to the last one's end. A worker starts only once, so that is left out."""
    with tempfile.TemporaryDirectory() as scratch:
        team = Team(Path(scratch), workers=1)
        team.parts = ()
        with team, psycopg.connect(team.database.url, autocommit=True) as database:
            team.create_account()
            team.api("PATCH", "networks/1/", json={"second_opinion": False})
            survey, paths = team.new_survey(), sorted(photos.iterdir())
            for path in paths:
                team.upload(path.name, path.read_bytes(), survey=survey, mm_per_px=0.1)

            def ask(query: str) -> float:
                return float(next(database.execute(query))[0])

            broker = psutil.Process(team.broker.process.pid)
            team.others = {str(core): on_core(core, team, "work", "cpu") for core in CORES[:workers]}
            wait_for(lambda: ask(STARTED))
            started, busy_ms, broker_s = time.perf_counter(), ask(BUSY_MS), sum(broker.cpu_times()[:2])
            wait_for(lambda: not ask(UNFINISHED), seconds=3600)
            seconds = time.perf_counter() - started
            team.stop_others()
            busy_ms, broker_s = ask(BUSY_MS) - busy_ms, sum(broker.cpu_times()[:2]) - broker_s
    each = f"database busy {busy_ms / len(paths):.0f} ms, broker {1000 * broker_s / len(paths):.1f} ms"
    print(f"{workers} worker(s): {seconds:.1f} s for {len(paths)} photos; for each, {each}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (photos := Path(scratch, "photos")).mkdir()
        for path in options.folder.iterdir():
            for number in range(options.copies):
                (photos / f"{number}_{path.name}").write_bytes(path.read_bytes() + b"%d" % number)
        started = time.perf_counter()
        on_core(CORES[0], Server(Path(scratch)), "detect", photos, "--out", Path(scratch, "out")).wait()
        detected = time.perf_counter() - started
        one, two = drain(photos, 1), drain(photos, 2)
    print(f"crackline detect: {detected:.1f} s. One worker takes {one / detected:.2f} times as long.")
    print(f"Two workers give {one / two:.2f} times the throughput of one.")


if __name__ == "__main__":
    main()
