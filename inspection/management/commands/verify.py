from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management import CommandError

from inspection.backups import verifying
from inspection.backups.command import DataCommand


class Command(DataCommand):
    help = "List the files that are missing, changed or owned by no record. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        days = verifying.OLD.days
        parser.add_argument("--delete-orphans", action="store_true", help=f"those that are over {days} days old")

    def handle(self, *args: Any, delete_orphans: bool, **options: Any) -> None:
        counts: Counter[str] = Counter()
        for fault in verifying.faults(delete_orphans=delete_orphans):
            self.stdout.write(str(fault))
            counts[fault.kind] += 1
        if counts.keys() - {"deleted"}:
            raise CommandError(f"Files: {', '.join(f'{count} {kind}' for kind, count in counts.items())}.")
        self.stdout.write("The files match the records.")
