import faulthandler
import logging
from typing import Any

from celery import signals

from detection.methods import cuda
from inspection import notices
from inspection.celery import app
from inspection.intake.uploads import transfer
from inspection.jobs import runner
from inspection.queues import workers
from inspection.schedules import ticks
from inspection.undo import purging

LONGEST_JOB_SECONDS = 15 * 60
LONGEST_TRAINING_SECONDS = 3 * 3600
logger = logging.getLogger(__name__)


@app.task(name="work")
def work(queue: str) -> None:
    """The solo pool ignores Celery's time limits, so a watchdog logs where a job hangs and ends the process."""
    longest = LONGEST_TRAINING_SECONDS if queue == "train" else LONGEST_JOB_SECONDS
    faulthandler.dump_traceback_later(runner.SHIFT_SECONDS + longest, exit=True, file=2)
    try:
        runner.work(queue)
    finally:
        faulthandler.cancel_dump_traceback_later()


@app.task(name="sweep")
def sweep() -> None:
    runner.sweep()
    ticks.tick()


@app.task(name="chores")
def chores() -> None:
    for chore in notices.send_all, transfer.clear_abandoned, purging.purge_expired:
        try:
            chore()
        except Exception:
            logger.exception("The chore %s broke", chore.__name__)


@signals.worker_ready.connect
def announce_worker(**details: Any) -> None:
    queue = min(app.amqp.queues.consume_from)
    workers.keep_announcing(queue, (queue == "gpu" and cuda.device_name()) or "CPU")
