"""What the commands `backup`, `restore` and `verify` share."""

from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from inspection.backups.archive import BackupError
from inspection.jobs import processes


class DataCommand(BaseCommand):
    requires_system_checks = []

    def run_from_argv(self, argv: list[str]) -> None:
        processes.stop_as_on_ctrl_c()
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        except Error as error:
            raise CommandError(f"The database failed: {error}") from error
        except KeyboardInterrupt:
            raise CommandError("Stopped before the end.") from None
