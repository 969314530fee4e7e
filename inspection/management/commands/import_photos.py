import json
import math
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from django.db.models import Q, QuerySet

from inspection.exports import receipts
from inspection.forms.batches import parse_offset
from inspection.intake.batches import opening, steering, turns
from inspection.intake.photos import Destination
from inspection.jobs import processes
from inspection.management import networks
from inspection.models import Asset, Survey
from inspection.models.batches import Batch
from inspection.queues import leases

Named = TypeVar("Named", bound=Any)
SETTINGS = ("mm_per_px", "day", "direction", "lane_offset_m", "station_unit")
OPTIONS = {"clock_offset_s": "--clock-offset or --no-track", "day": "--date"}


class Command(BaseCommand):
    help = "Store the photos of a folder or ZIP, with its manifest and track. The status is 1 if any file is refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("path", type=Path, help="a folder or a ZIP; it is only read")
        add("--network", metavar="NAME", help="alone, each photo goes to the asset that it lies on")
        add("--asset", metavar="CODE_OR_NAME", help="its surveys go by the photos' dates")
        add("--survey", type=int, metavar="ID", help="the number in its page's address")
        add("--section", metavar="NAME", help="of that asset or survey")
        add("--date", dest="day", type=date.fromisoformat, metavar="YYYY-MM-DD", help="of photos that have none")
        add("--mm-per-px", type=float, metavar="X", help="the scale of photos that bring none")
        add("--rig", metavar="NAME", help="a rig profile, which gives the scale")
        add("--direction", choices=Batch.Direction.values, help="a van's, relative to the stations")
        add("--lane-offset-m", type=float, metavar="M", help="the lane's middle, to the driver's right of the centre")
        add("--clock-offset", metavar="H:MM:SS", help="camera less track; if negative, write --clock-offset=-5:00:00")
        add("--no-track", action="store_true", help="do not use a track that is there")
        add("--station-unit", choices=Batch.StationUnit.values, help="if the manifest's columns name none")
        add("--json", action="store_true", help="print the whole receipt as JSON")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if not (path.is_dir() or path.is_file()):
            raise CommandError(f"{path} is neither a folder nor a file.")
        processes.migrate_unless_served()
        try:
            batch = self._import(path.resolve(), options)
        except ValidationError as error:
            raise CommandError(_with_options(error)) from None
        self._report(batch, as_json=options["json"])
        if batch.stage != Batch.Stage.FINISHED:
            raise CommandError(f"The import did not finish. {batch.error} Run it again: nothing is stored twice.")
        if batch.counts["refused"]:
            raise CommandError(f"Files refused: {batch.counts['refused']}.")

    def _import(self, path: Path, options: dict[str, Any]) -> Batch:
        to, settings = _destination(options), {name: options[name] for name in SETTINGS if options[name] is not None}
        offset_s = parse_offset(options["clock_offset"]) if options["clock_offset"] else None
        Batch(**settings).clean_fields(exclude=[each.name for each in Batch._meta.fields if each.name not in settings])
        if options["rig"]:
            settings["rig"] = _one(to.network.rigs.filter(name=options["rig"]), "rig", options["rig"])
        batch = opening.take_path(path, to, **settings)
        try:
            _run(batch)
            if batch.stage == Batch.Stage.ASKING:
                if unreadable := batch.found["unreadable"]:
                    raise ValidationError([*unreadable, "Mend it, or move it away."])
                with transaction.atomic():  # so that no worker finds it queued
                    steering.answer(batch, ignore_track=options["no_track"], clock_offset_s=offset_s, **settings)
                    leases.take(batch)
                _run(batch)
        except (ValidationError, KeyboardInterrupt) as error:
            steering.cancel(batch, " ".join(getattr(error, "messages", [])))
            raise
        return batch

    def _report(self, batch: Batch, *, as_json: bool) -> None:
        rows, is_served = receipts.rows(batch.files.all()), processes.is_served()
        unfiled = sum(row["outcome"] == "stored" and row["asset"] is None for row in rows)
        if as_json:
            facts = {"batch": batch.pk, "page": batch.get_absolute_url(), "server_running": is_served}
            self.stdout.write(json.dumps(facts | batch.counts | {"unfiled": unfiled, "files": rows}, default=str))
            return
        for row in rows:
            if row["outcome"] in ("refused", "missing", "read"):
                self.stdout.write(f"{row['file']}: {row['outcome']}. {row['message']}")
        counts = ", ".join(f"{count} {name}" for name, count in batch.counts.items() if count or name == "stored")
        self.stdout.write(f"{counts}. The receipt is at {batch.get_absolute_url()}")
        if unfiled:
            self.stdout.write(f"Photos that lie on no one asset, and wait under Unfiled: {unfiled}.")
        if batch.counts["stored"] and is_served:
            self.stdout.write("The running server's workers are analysing the photos.")
        elif batch.counts["stored"]:
            self.stdout.write("No server is running here. The photos are analysed once `crackline serve` is.")


def _run(batch: Batch) -> None:
    with leases.renewing(batch):
        turns.run(batch, seconds=math.inf)
    batch.refresh_from_db()


def _destination(options: dict[str, Any]) -> Destination:
    network, asset, survey, section = (options[name] for name in ("network", "asset", "survey", "section"))
    if not (network or asset or survey) or (asset and survey) or (section and not (asset or survey)):
        raise CommandError("Give --network, or one of --asset and --survey. --section needs one of those two.")
    assets = Asset.objects.all()
    if network:
        network = networks.named(network)
        assets = assets.filter(network=network)
    if survey:
        survey = _one(Survey.objects.filter(pk=survey, asset__in=assets), "survey", survey)
        asset = survey.asset
    elif asset:
        asset = _one(assets.filter(Q(code=asset) | Q(name=asset)), "asset", asset)
    section = _one(asset.sections.filter(name=section), "section", section) if section else None
    return Destination(network or asset.network, survey, section, asset)


def _one(records: QuerySet[Named], kind: str, name: object) -> Named:
    found = list(records[:2])
    if len(found) != 1:
        raise CommandError(f"There is {'more than one' if found else 'no'} {kind} “{name}”.")
    return found[0]


def _with_options(error: ValidationError) -> str:
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    named = ((OPTIONS.get(name, "--" + name.replace("_", "-")), causes) for name, causes in error.message_dict.items())
    return " ".join(f"{option}: {' '.join(causes)}" for option, causes in named)
