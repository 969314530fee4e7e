"""Fill a real disk under a running server, upload, make room, and account for every photo.

python -m benchmarks.full_disk FOLDER    on a small file system of its own, such as a 60 MB tmpfs
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.kills import picture
from benchmarks.server import Server, wait_for

LARGEST_DISK_BYTES = 2 * 10**9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if shutil.disk_usage(folder).total > LARGEST_DISK_BYTES:
        sys.exit("This fills the disk. Give it a small one of its own.")
    jpeg, answers, ballast = picture(), Counter[str](), folder / "ballast"
    with (
        tempfile.TemporaryDirectory() as logs,
        tempfile.TemporaryDirectory(dir=folder) as data,
        Server(Path(logs), data_dir=data, lease_seconds=4) as server,
    ):
        server.create_account()
        survey = server.new_survey()
        expected = len(server.results(server.upload("before.jpg", jpeg, survey=survey))["cracks"])
        with suppress(OSError):
            ballast.write_bytes(bytes(shutil.disk_usage(folder).free - 8 * len(jpeg)))
        for number in range(30):
            try:
                server.upload(f"{number}.jpg", jpeg + b"%d" % number, survey=survey)
                answers["stored"] += 1
            except requests.HTTPError as error:
                assert error.response is not None
                answers[f"{error.response.status_code} {error.response.text[:100]}"] += 1
        with suppress(TimeoutError):
            wait_for(lambda: not server.api("GET", "analyses/?state=queued")["count"], seconds=15)
        ballast.unlink()
        photos = {server.upload(f"{number}.jpg", jpeg + b"%d" % number, survey=survey) for number in range(30)}
        whole = sum(len(server.results(photo)["cracks"] or ()) == expected for photo in photos)
        checked = server.command("verify")
    print(dict(answers), f"With room again, {whole} of 30 photos are whole.", checked.stdout, sep="\n")
    sys.exit(whole != 30 or checked.returncode or any(key[:3] not in ("sto", "507") for key in answers))


if __name__ == "__main__":
    main()
