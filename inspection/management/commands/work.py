import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandError

from inspection import standard_files
from inspection.jobs import processes
from inspection.queues import leases, workers


class Command(BaseCommand):
    help = "Run workers or the scheduler without the web server, until Ctrl-C. Each that dies is started again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="+", choices=processes.PARTS, help="cpu starts CRACKLINE_WORKERS processes")
        parser.add_argument("--check", action="store_true", help="only tell whether these are alive on this host")

    def handle(self, *args: Any, parts: list[str], check: bool, **options: Any) -> None:
        if check:
            here = workers.alive().filter(name__startswith=leases.host_prefix())
            if missing := set(parts) - {"scheduler", *here.values_list("queue", flat=True)}:
                raise CommandError(f"No worker on this host serves {', '.join(sorted(missing))}.")
            return
        processes.stop_as_on_ctrl_c()
        standard_files.fetch()
        with suppress(KeyboardInterrupt), processes.running(parts):
            self.stdout.write(f"Running {', '.join(parts)}. Ctrl-C stops it.")
            self.stdout.flush()
            threading.Event().wait()
