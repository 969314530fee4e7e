import gc
import shutil
from argparse import ArgumentParser
from typing import Any

import waitress
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from filelock import Timeout

from inspection import accounts, standard_files
from inspection.jobs import processes


class Command(BaseCommand):
    help = "Run the web server, the workers and the scheduler until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
        parser.add_argument("--web-only", action="store_true", help="leave the workers and the scheduler to `work`")

    def handle(self, *args: Any, host: str, port: int, web_only: bool, **options: Any) -> None:
        processes.stop_as_on_ctrl_c()
        try:
            with processes.server_lock():
                self.serve(host, port, web_only)
        except Timeout:
            raise CommandError(f"Crackline is already running on {settings.DATA_DIR}.") from None
        except KeyboardInterrupt:
            pass
        self.stdout.write("Crackline has stopped.")

    def serve(self, host: str, port: int, web_only: bool) -> None:
        call_command("migrate", verbosity=0)
        standard_files.fetch()
        for leftover in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                max_request_body_size=settings.MAX_PHOTO_BYTES + 2**20,
                inbuf_overflow=2**22 + 1,  # a browser's piece stays in memory, so a full disk still gets its answer
                url_scheme="https" if settings.BEHIND_HTTPS else "http",
            )
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try --port or --host.") from error

        address = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
        self.stdout.write(f"Crackline is at {address}/ with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        if token := accounts.first_account_token():
            link = address + reverse("first-account", args=[token])
            self.stdout.write(f"\nCreate the first account with this one-time link:\n\n  {link}\n")
        self.stdout.flush()
        reverse("home")  # loads every view, so that the collector need never walk the libraries' objects again
        gc.freeze()
        gc.set_threshold(10_000)  # nor, time and again, one page's thousands of cracks. More makes pauses of 150 ms
        with processes.running([] if web_only else None):
            server.run()
