"""The workers and the scheduler: real Celery processes, started again whenever one dies."""

import importlib.util
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock, Timeout

from inspection.jobs import runner
from inspection.models import Worker
from inspection.queues import leases

PARTS = ("control", "train", "cpu", "gpu", "scheduler")
QUIET = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
# Django's checks would load every view into each worker.
CHILD_SETTINGS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "C_FORCE_ROOT", "CELERY_SKIP_CHECKS"), "1")
logger = logging.getLogger(__name__)


def server_lock() -> FileLock:
    """Held by the one `crackline serve` of a data folder."""
    return FileLock(settings.DATA_DIR / "serve.lock", timeout=0)


def is_served() -> bool:
    try:
        with server_lock():
            return False
    except Timeout:
        return True


def migrate_unless_served() -> None:
    if not is_served():
        call_command("migrate", verbosity=0)


def stop_as_on_ctrl_c() -> None:
    """Each signal to stop raises KeyboardInterrupt, so that the command tidies up. `nohup` still has its way."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def running(parts: Sequence[str] | None = None) -> Iterator[None]:
    """By default, all that one machine needs."""
    parts = [part for part in PARTS if part != "gpu" or _has_gpu()] if parts is None else parts
    commands = [
        ["beat"] if part == "scheduler" else ["worker", f"--queues={part}", f"--hostname={part}{n}@%h", *QUIET]
        for part in dict.fromkeys(parts)
        for n in range(settings.WORKERS if part == "cpu" else 1)
    ]
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(command, stopping)) for command in commands]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _has_gpu() -> bool:
    """Judged without loading torch. If CUDA then fails, the worker runs its jobs on the CPU."""
    return bool(shutil.which("nvidia-smi") and importlib.util.find_spec("torch"))


def _keep(command: list[str], stopping: threading.Event) -> None:
    """Each runs in a process group of its own, which is killed whole: no job is lost by that."""
    while not stopping.is_set():
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "inspection.jobs.child", "--quiet", "--app=inspection.celery", *command],
            stdin=subprocess.PIPE,
            env=os.environ | CHILD_SETTINGS,
            start_new_session=True,
        ) as process:
            while process.poll() is None and not stopping.wait(0.2):
                pass
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        if stopping.is_set():
            Worker.objects.filter(name=leases.worker_name(process.pid)).delete()
            for model in runner.KINDS:
                leases.hand_back(model, leases.worker_name(process.pid))
        else:
            logger.warning(
                "`celery %s` ended with status %s; starting it again", " ".join(command[:2]), process.returncode
            )
            stopping.wait(1)
