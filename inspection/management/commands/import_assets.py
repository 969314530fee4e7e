import atexit
import gc
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.template.defaultfilters import pluralize

from inspection.intake.inventories import columns, merging, reading, sources
from inspection.intake.inventories.records import Line, Options, Outcome, Summary
from inspection.jobs import processes
from inspection.management import networks
from inspection.models import Kind, Network

HINT = "See --column, --unit and --layer in `crackline import_assets --help`."


class Command(BaseCommand):
    help = "Read CSV, Excel, GeoJSON, a GeoPackage, a zipped Shapefile, the NBI or OurAirports' runways into a network."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        fields, units = ", ".join(columns.FIELDS), ", ".join(columns.UNITS_M)
        repeated: dict[str, Any] = {"action": "append", "default": []}
        parser.add_argument("file", type=Path)
        parser.add_argument("--network", required=True, metavar="NAME", help="created if there is none")
        parser.add_argument("--json", action="store_true", help="print the receipt as JSON")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and change nothing")
        parser.add_argument("--kind", choices=Kind.values, default="", help="of rows that name none")
        parser.add_argument("--layer", default="", help="of a GeoPackage or ZIP that holds several")
        parser.add_argument("--column", metavar="FIELD=HEADER", help=f"FIELD= leaves one out: {fields}", **repeated)
        parser.add_argument("--unit", metavar="FIELD=UNIT", help=f"such as length=mi: {units}", **repeated)
        parser.add_argument("--width-m", type=float, help="for new assets whose rows give no width")

    def handle(self, *args: Any, file: Path, dry_run: bool, **given: Any) -> None:
        gc.set_threshold(100_000)  # the rows live to the end, so each usual pass would walk them all in vain
        atexit.register(gc.freeze)  # and so would the last ones, as Python shuts down
        options = _options(given)
        try:
            sources.check_bytes(file.stat().st_size)
            summary, entries = reading.read(file.read_bytes(), options)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except ValidationError as error:
            raise CommandError(f"{file}: {' '.join(error.messages)}") from error
        if summary.problem:
            raise CommandError(f"{file}: {summary.problem} {HINT}")
        processes.migrate_unless_served()
        network = _network(given["network"].strip(), create=not dry_run)
        lines = merging.merge(network, entries, options, summary, save=not dry_run)
        self.stdout.write(_as_json(summary, lines) if given["json"] else _as_text(summary, lines))
        if summary.rejected and summary.rejected + summary.skipped == summary.rows:
            raise CommandError("No row could be imported. --help lists the options for kinds, widths and columns.")


def _options(given: dict[str, Any]) -> Options:
    mapped, units = (dict(pair.partition("=")[::2] for pair in given[name]) for name in ("column", "unit"))
    if unknown := mapped.keys() - columns.FIELDS.keys():
        raise CommandError(f"There is no field “{unknown.pop()}”. The fields are: {', '.join(columns.FIELDS)}.")
    if units.keys() - set(columns.MEASURES) or set(units.values()) - columns.UNITS_M.keys():
        raise CommandError(f"--unit takes one of {', '.join(columns.MEASURES)}, “=”, and {', '.join(columns.UNITS_M)}.")
    return Options(given["kind"], given["layer"], mapped, units, given["width_m"])


def _network(name: str, *, create: bool) -> Network:
    """One that is not to be created is an empty stand-in."""
    if found := networks.find(name):
        return found
    network = Network(name=name, pk=None if create else 0)
    try:
        network.clean_fields()
    except ValidationError as error:
        raise CommandError(f"--network: {' '.join(error.messages)}") from error
    if create:
        network.save()
    return network


def _problems(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.outcome == Outcome.REJECTED or line.is_doubtful]


def _as_json(summary: Summary, lines: list[Line]) -> str:
    facts = {
        key: value
        for key, value in msgspec.structs.asdict(summary).items()
        if key not in ("problem", "header", "rows_done")
    }
    return json.dumps(facts | {"problems": [line._asdict() for line in _problems(lines)]})


def _as_text(summary: Summary, lines: list[Line]) -> str:
    said = [
        f"Line {each.line}, {each.code or each.name or '?'}, {each.outcome}: {' '.join(each.notes)}"
        for each in _problems(lines)
    ]
    if summary.columns:
        said.append(f"Columns: {', '.join(f'{field}={header}' for field, header in summary.columns.items())}.")
    if unused := [header for header in summary.header if header not in summary.columns.values()]:
        said.append(f"Other columns: {', '.join(unused)}.")
    counts = ", ".join(f"{getattr(summary, outcome):,} {outcome}" for outcome in Outcome.values)
    said.append(f"{summary.format}, {summary.rows:,} row{pluralize(summary.rows)}: {counts}.")
    said += [f"Skipped, {cause}: {count:,}." for cause, count in summary.skipped_for.items()]
    said.append(
        f"Without a position: {summary.without_position:,}. Doubtful positions: {summary.doubtful_position:,}. "
        f"New or changed ratings: {summary.ratings:,}."
    )
    return "\n".join(said)
