"""Celery's command line, tied to the server that started it: when the server is gone, so is this process group."""

import os
import signal
import sys
import threading
import warnings


def _end_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # the server holds the other end open and writes nothing
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    from celery.bin.celery import main
    from celery.exceptions import SecurityWarning

    warnings.filterwarnings("ignore", category=SecurityWarning)  # running as root is the operator's choice
    threading.Thread(target=_end_with_server, daemon=True).start()
    main()
