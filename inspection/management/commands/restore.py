from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.template.defaultfilters import pluralize

from inspection import backups
from inspection.backups.command import DataCommand


class Command(DataCommand):
    help = "Read a backup into an empty installation, on either database and either kind of storage."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        label = backups.restore(path)
        self.stdout.write(f"Restored {label.photos} photo{pluralize(label.photos)}.")
        if label.faults:
            self.stderr.write(f"{label.faults} files were amiss when it was written. `crackline verify` lists them.")
