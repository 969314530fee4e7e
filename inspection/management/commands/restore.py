from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from inspection import backups


class Command(BaseCommand):
    help = "Read a backup into an empty data folder."
    requires_system_checks = []  # some of them would create the database

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            self.stdout.write(f"Restored {backups.restore(path)} photos into {settings.DATA_DIR}.")
        except (backups.BackupError, OSError) as error:
            raise CommandError(error) from error
