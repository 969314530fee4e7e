"""Generate a large agency in FOLDER/data: each asset has ten years of surveys, ten photos and some 260 cracks.

python -m benchmarks.agency FOLDER [--assets 10000]

Five of the demo's assets go through the real pipeline, and their rows are then copied, with other places and traffic.
The copies share the photos' files. One more survey has a twentieth as many photos again, one with 5,000 cracks, and
some photos are unfiled.
With CRACKLINE_DATABASE_URL set, the rows go to that empty database.
"""

import argparse
import copy
import os
import random
import time
import uuid
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, OuterRef, Subquery

from benchmarks.server import PASSWORD, USERNAME, Server

SPOTS = {"DEMO-B1": 1, "DEMO-B2": 0, "DEMO-RW1": 0, "DEMO-R1": 2, "DEMO-R3": 0}  # which one of each asset's
YEARS, CROWDED = 10, 5000
NUMBERED = {  # what must differ between the copies, by their new id
    "asset.code": "{column} || '-' || {id}",
    "asset.name": "{column} || ' ' || {id}",
    "photo.sha256": "{id} || substr({column}, 10, 50)",
}


def set_up(server: Server) -> None:
    """Django, in this process, on the server's data."""
    os.environ.update(server.env, DJANGO_SETTINGS_MODULE="inspection.settings")
    django.setup()


def twin(row: Any, **fields: Any) -> Any:
    row = copy.copy(row)
    for name, value in {"pk": None, **fields}.items():
        setattr(row, name, value)
    row._state.adding = True
    return row


def add_manager(network: Any) -> None:
    from inspection.models import Role, User

    network.memberships.create(user=User.objects.create_user(USERNAME, password=PASSWORD), role=Role.MANAGER)


def load_patterns() -> Any:
    from inspection.demo import network as demo
    from inspection.demo.review import is_busy
    from inspection.jobs import runner

    plan = demo.whole_plan()
    assets = [
        each | {"spots": [each["spots"][SPOTS[each["code"]]]]} for each in plan["assets"] if each["code"] in SPOTS
    ]
    network = demo.load(plan | {"years": YEARS, "assets": assets})
    runner.work("cpu")
    while is_busy(network):
        runner.sweep()
        runner.work("cpu")
    network.is_demo, network.name = False, "Large agency"
    network.save()
    return network


def family(models: set[Any]) -> set[Any]:
    """With all the models that refer to them."""
    fields = [each for model in models for each in model._meta.get_fields(include_hidden=True)]
    grown = models | {each.related_model for each in fields if each.auto_created and each.is_relation}
    return models if grown == models else family(grown)


def multiply(times: int) -> None:
    """Copies every asset, with all that hangs from it, and the audit trail. Each copy's ids follow the last one's."""
    tables = family({apps.get_model("inspection", name) for name in ("Asset", "Entry")})
    tables -= {apps.get_model("inspection", "Upload")}  # their ids are no numbers
    highest = {model: model._base_manager.aggregate(at=Max("pk"))["at"] for model in tables}
    strides = {model: pk for model, pk in highest.items() if pk}
    quoted = connection.ops.quote_name

    def copied(field: Any) -> str:
        if stride := strides.get(field.model if field.primary_key else field.related_model):
            return f"{quoted(field.column)} + n * {stride}"
        numbered = NUMBERED.get(f"{field.model._meta.model_name}.{field.name}", "{column}")
        return numbered.format(column=quoted(field.column), id=f"(id + n * {strides[field.model]})")

    numbers = f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {times})"
    with transaction.atomic(), connection.cursor() as cursor:
        for model in strides:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            names, values = ", ".join(quoted(each.column) for each in fields), ", ".join(map(copied, fields))
            cursor.execute(f"INSERT INTO {table} ({names}) {numbers} SELECT {values} FROM copies CROSS JOIN {table}")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(strides)):
            cursor.execute(statement)


def scatter(network: Any) -> None:
    """Over some 300 km each way. They are then due to be ranked again, as at the start of a month."""
    chance, assets = random.Random(0), list(network.assets.all())
    for asset in assets:
        east, north = chance.gauss(0, 0.8), chance.gauss(0, 0.6)
        asset.geometry["coordinates"] = [[x + east, y + north] for x, y in asset.geometry["coordinates"]]
        asset.traffic, asset.ranked_on = asset.traffic and round(asset.traffic * chance.lognormvariate(0, 0.7)), None
    network.assets.bulk_update(assets, ["geometry", "traffic", "ranked_on"], batch_size=200)


def add_large_survey(network: Any, count: int) -> None:
    from inspection import grading
    from inspection.models import Analysis, Crack

    pattern = network.assets.get(code="DEMO-R1")
    shown = [each.photos.select_related("analysis").get() for each in pattern.surveys.all()[YEARS - 2 :]]
    (road,) = network.assets.bulk_create([twin(pattern, code="LARGE", name="Long road", length_m=4 * count + 8)])
    section = road.sections.create(name="All", length_m=road.length_m, width_m=road.width_m)
    survey = road.surveys.create(date=pattern.surveyed_on)
    for number in range(count):
        photo = shown[number % len(shown)]
        place = {"survey": survey, "section": section, "station_m": 4 * number + 4, "matched_in": None}
        fresh = {"sha256": uuid.uuid4().hex, "analysis": None, "region_key": "", "reviewed": "", "reviewed_by": None}
        (new,) = network.photos.bulk_create([twin(photo, **place, **fresh)])
        cracks = list(photo.analysis.cracks.all())
        cracks = cracks if number else [twin(cracks[n % len(cracks)], number=n + 1) for n in range(CROWDED)]
        runs = (
            twin(photo.analysis, photo=new, crack_count=len(cracks)),
            twin(photo.analyses.get(counts=False), photo=new),
        )
        run, _second_opinion = Analysis.objects.bulk_create(runs)
        Crack.objects.bulk_create(twin(each, analysis=run) for each in cracks)
    survey.photos.update(analysis=Subquery(Analysis.objects.filter(photo=OuterRef("pk"), counts=True).values("pk")))
    grading.mark_stale(survey.photos.all())


def add_unfiled(network: Any, count: int) -> None:
    from inspection.models import Analysis

    photo = network.photos.select_related("analysis").earliest("pk")
    nowhere = dict.fromkeys(("survey", "section", "station_m", "matched_in", "analysis"))
    for _ in range(count):
        (new,) = network.photos.bulk_create([twin(photo, sha256=uuid.uuid4().hex, **nowhere)])
        (run,) = Analysis.objects.bulk_create([twin(photo.analysis, photo=new, crack_count=0, nets=[])])
        network.photos.filter(pk=new.pk).update(analysis=run, stale=True)


def set_journal(mode: str) -> None:
    if connection.vendor == "sqlite":
        connection.cursor().execute(f"PRAGMA journal_mode={mode}").fetchall()


def fill(assets: int) -> None:
    from inspection import grading
    from inspection.jobs import runner
    from inspection.models import Crack, Job

    call_command("migrate", verbosity=0)
    network = load_patterns()
    add_manager(network)
    set_journal("OFF")  # or else all of it would be written twice
    multiply(assets // len(SPOTS))
    set_journal("WAL")
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have, had the rows come over ten years
    started = time.perf_counter()
    scatter(network)
    grading.catch_up(seconds=3600)
    print(f"Ranking every asset again took {time.perf_counter() - started:.0f} s.")
    with transaction.atomic():
        add_large_survey(network, assets // 2)
        add_unfiled(network, assets // 100)
    grading.catch_up(seconds=3600)
    for model in runner.KINDS:  # the large survey's matching, which has nothing to find among copies of two photos
        model.objects.filter(state=Job.State.QUEUED).update(state=Job.State.DONE)
    print(f"{network.assets.count():,} assets, {network.photos.count():,} photos, {Crack.objects.count():,} cracks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--assets", type=int, default=10_000)
    options = parser.parse_args()
    options.folder.mkdir()
    set_up(Server(options.folder))
    fill(options.assets)


if __name__ == "__main__":
    main()
