"""What the commands `backup`, `restore` and `verify` share."""

import signal
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from inspection.backups.archive import BackupError


class DataCommand(BaseCommand):
    requires_system_checks = []

    def run_from_argv(self, argv: list[str]) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP):  # so that it tidies up, as after Ctrl-C
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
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
