from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from inspection import backups


class Command(BaseCommand):
    help = "Write the database and all photos to one new file. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            self.stdout.write(f"Wrote {path}, with {backups.write(path)} photos.")
        except (backups.BackupError, OSError) as error:
            raise CommandError(error) from error
