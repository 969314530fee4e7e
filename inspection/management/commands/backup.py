from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import pluralize

from inspection import backups
from inspection.backups.command import DataCommand


class Command(DataCommand):
    help = "Write the database and all photos to one new file. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        label = backups.write(path, lambda fault: self.stderr.write(str(fault)))
        self.stdout.write(f"Wrote {path}, with {label.photos} photo{pluralize(label.photos)}.")
        if label.faults:
            raise CommandError(f"{label.faults} files are missing or changed. Keep your older backups.", returncode=3)
