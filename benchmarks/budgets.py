"""Time a plan from stored conditions to the stored plan, and its pages, on made-up networks.

python -m benchmarks.budgets [--sections 10000] [--seed 1]

Each network is drawn from the seed: kinds, materials, sizes, indices, trends, hazards and open orders. Each budget is
a share of what the backlog needs, and differs from year to year.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from datetime import timedelta
from typing import Any

import django
import msgspec

SECTIONS_AN_ASSET = 5
MIXES = {"mixed": ["road"] * 7 + ["bridge"] * 2 + ["runway"], "roads": ["road"]}
SHARES = (0.002, 0.03, 0.1, 0.25, 1)


def made_up_condition(draw: random.Random, survey: Any, section: Any, tables: Any) -> Any:
    from inspection.condition import decay, priorities, treatments
    from inspection.models import Condition

    asset, area_m2 = survey.asset, round(section.length_m * section.width_m)
    assumed, rank, is_bridge = tables.by_kind[asset.kind], draw.choice([1, 1, 2, 2, 3]), asset.kind == "bridge"
    index = assumed.stand_ins[rank] if is_bridge else round(100 * draw.betavariate(4, 1.8))
    cracked = area_m2 * (100 - index) / 100 * draw.uniform(0.1, 0.6)
    subject = treatments.Subject(
        asset.kind,
        asset.material,
        index,
        survey.date,
        assumed.curve if is_bridge or draw.random() < 0.7 else decay.Trend(round(draw.uniform(1, 7), 1), 1, 3),
        {"section": area_m2, "cracks": round(cracked * draw.uniform(0.3, 2)), "cracked": round(cracked), "each": 1},
        assumed.importance_weight(asset.importance),
        priorities.traffic_weight(asset.traffic, per_tenfold=assumed.traffic),
    )
    row = Condition(network_id=asset.network_id, survey=survey, section=section, is_current=True, band="fair")
    row.standard, row.material, row.index, row.grade = (
        asset.standard,
        asset.material,
        None if is_bridge else index,
        "Fair",
    )
    row.photo_count, row.to_check, row.may_spall, row.widest_mm, row.worst_rank = 1, 0, False, 3, rank
    row.seen_m2, row.extent_m2, row.bookings = area_m2, area_m2, []
    hazard = priorities.Hazard.URGENT if draw.random() < 0.01 else None
    priority = priorities.assess(
        subject, tables.treatments, day=asset.ranked_on, critical_index=row.critical_index, hazard=hazard
    )
    row.outlook, row.tier = msgspec.to_builtins(priority), priority.tier
    row.cost = priority.work.cost if priority.work else None
    return row


def fill(network: Any, by: Any, *, sections: int, kinds: list[str], draw: random.Random) -> None:
    from django.utils import timezone

    from inspection.grading.assumptions import tables_of
    from inspection.models import Asset, Condition, Section, Survey, WorkOrder
    from inspection.models.assets import DEFAULTS_BY_KIND

    today, tables, assets = timezone.localdate(), tables_of(network.pk), []
    for number in range(sections // SECTIONS_AN_ASSET):
        kind = draw.choice(kinds)
        asset = Asset(network=network, kind=kind, name=f"{kind.title()} {number + 1}", gap="", **DEFAULTS_BY_KIND[kind])
        asset.length_m, asset.width_m, asset.ranked_on = 10_000, 30 if kind == "runway" else 7, today
        asset.importance, asset.traffic = draw.randint(1, 3), round(10 ** draw.uniform(2, 5))
        asset.material = "concrete" if draw.random() < 0.25 else asset.material
        assets.append(asset)
    Asset.objects.bulk_create(assets)
    surveys = Survey.objects.bulk_create(Survey(asset=a, date=today - timedelta(draw.randrange(700))) for a in assets)
    parts = []
    for survey in surveys:
        for number in range(SECTIONS_AN_ASSET):
            length_m = draw.lognormvariate(3.3 if survey.asset.kind == "bridge" else 5.6, 0.7)
            name, width_m = f"Section {number + 1}", survey.asset.width_m
            parts.append((survey, Section(asset=survey.asset, name=name, length_m=length_m, width_m=width_m)))
    Section.objects.bulk_create(section for _, section in parts)
    rows = Condition.objects.bulk_create(made_up_condition(draw, *part, tables) for part in parts)
    ordered = {"network": network, "ordered_by": by, "treatment": "Patch", "gain": 10, "basis": "each", "quantity": 1}
    WorkOrder.objects.bulk_create(
        WorkOrder(section=row.section, estimate=5000, due_on=today + timedelta(draw.randrange(600)), **ordered)
        for row in draw.sample(rows, len(rows) // 100)
    )


def time_plans(network: Any, by: Any, draw: random.Random) -> Any:
    from inspection.editing.plans import create_plan
    from inspection.forms.plans import backlog

    needs = backlog(network)
    for share in SHARES:
        money = {kind: [share * need.total * draw.uniform(0.6, 1.4) for _ in range(5)] for kind, need in needs.items()}
        wall, cpu = time.perf_counter(), time.process_time()
        plan = create_plan(network, name=f"{share:.1%}", by=by, money=money)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        assert all(not each.planned or each.total <= each.money for each in plan.summary.spending)
        figures = f"{plan.summary.works:6} works, within {plan.summary.gap:.4%} of the optimum"
        print(f"{network.name}, {share:6.1%} of the backlog a year: {wall:5.2f} s, {cpu:5.2f} s CPU, {figures}")
    return plan


def time_pages(plan: Any, by: Any) -> None:
    from django.test import Client
    from django.urls import reverse

    client, plans, url = (
        Client(SERVER_NAME="localhost"),
        reverse("plans", args=[plan.network_id]),
        plan.get_absolute_url(),
    )
    client.force_login(by)
    plan.network.changed(plan.network_id)  # the slow case: every page has to find out what has changed
    for page in plans, f"{plans}?compare={plan.pk}&compare={plan.pk - 1}", f"{plans}new/", url, f"{url}?q=1&sort=-cost":
        walls, cpus = [], []
        for _ in range(7):
            wall, cpu = time.perf_counter(), time.process_time()
            assert client.get(page).status_code == 200
            walls.append(1000 * (time.perf_counter() - wall))
            cpus.append(1000 * (time.process_time() - cpu))
        print(f"  median {statistics.median(walls):4.0f} ms, {statistics.median(cpus):4.0f} ms CPU  {page}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sections", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CRACKLINE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="inspection.settings")
        django.setup()
        from django.core.management import call_command

        from inspection.models import Network, User

        call_command("migrate", verbosity=0)
        by, draw = User.objects.create_superuser("manager"), random.Random(options.seed)
        for name, kinds in MIXES.items():
            network = Network.objects.create(name=name)
            fill(network, by, sections=options.sections, kinds=kinds, draw=draw)
            plan = time_plans(network, by, draw)
        time_pages(plan, by)


if __name__ == "__main__":
    main()
