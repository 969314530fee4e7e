"""Stores a backup and a data folder of the present format, made from one road of the demo, and their figures.

    python -m tests.upgrade.store

Run it when inspection.backups.FORMAT rises. The copies of released formats are never made again.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import django

HERE = Path(__file__).parent
PASSWORD = "a long test password"
ROAD = {
    "years": 2,
    "size": {"width_px": 400, "height_px": 480},
    "spots": [[0, 0.3, 1.7, "longitudinal", 16], [1, 0.7, 1.7, "transverse", 10]],
    "works": [[0, "Seal the cracks", 20, False]],
}


def figures_of(env, *, with_pages=False):
    command = [sys.executable, "-m", "tests.upgrade.figures"]
    env = env | {"STORED_PASSWORD": PASSWORD if with_pages else ""}
    return json.loads(subprocess.run(command, env=env, cwd=HERE.parents[1], stdout=subprocess.PIPE, check=True).stdout)


def load_demo():
    from inspection.demo import network as demo

    plan = demo.whole_plan()
    return demo.load(plan | {"assets": [next(each for each in plan["assets"] if each["kind"] == "road") | ROAD]})


def work(network):
    from inspection.demo.review import is_busy
    from inspection.jobs import runner

    runner.work("cpu")
    while is_busy(network):
        runner.sweep()
        runner.work("cpu")


def fill():
    from inspection.editing import review
    from inspection.models import Review, Revision, Role, User, WorkOrder
    from inspection.models.growth import CrackChange

    work(network := load_demo())
    User.objects.create_superuser("administrator", password=PASSWORD)
    network.memberships.create(user=User.objects.create_user("viewer", password=PASSWORD), role=Role.VIEWER)
    engineer = User.objects.create_user("engineer", password=PASSWORD)
    network.memberships.create(user=engineer, role=Role.ENGINEER)
    for photo, is_crack in zip(network.photos.filter(survey__is_signed=False), (True, False), strict=True):
        with review.turn(photo, photo.step):
            review.rule(photo, [1], by=engineer, is_crack=is_crack)
            review.log_defect(photo, by=engineer, kind="pothole")
    work(network)
    for rows in Revision.objects, Review.objects, CrackChange.objects, WorkOrder.objects, network.plans:
        assert rows.exists(), f"The copy would hold no {rows.model.__name__}."


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(scratch):
    for name in [name for name in os.environ if name.startswith("CRACKLINE_")]:
        del os.environ[name]
    os.environ.update(CRACKLINE_DATA_DIR=str(data := scratch / "data"), DJANGO_SETTINGS_MODULE="inspection.settings")
    django.setup()
    from django.db import connection

    from inspection import backups

    django.core.management.call_command("migrate", verbosity=0)
    with mock.patch("socket.gethostname", return_value="localhost"):
        fill()
    connection.cursor().execute("VACUUM")
    assert not backups.write(scratch / "backup.zip").faults
    connection.close()
    copy = HERE / f"format-{backups.FORMAT}.tar.xz"
    with tarfile.open(copy, "w:xz") as packed:  # one archive, in which the photos' second copies take no room
        for name in "backup.zip", f"data/{backups.DATABASE}", "data/files":
            packed.add(scratch / name, name, filter=anonymous)
    shutil.unpack_archive(copy, scratch / "again", filter="data")
    figures = figures_of(os.environ | {"CRACKLINE_DATA_DIR": str(scratch / "again" / data.name)}, with_pages=True)
    assert {status for status, _ in figures["pages"].values()} == {200}, figures["pages"]
    (HERE / f"format-{backups.FORMAT}.json").write_text(json.dumps(figures, indent=1) + "\n")
    print(f"Wrote {copy.name}, of {copy.stat().st_size // 1000} kB, and its figures.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
