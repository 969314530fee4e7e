import faulthandler

from inspection.celery import app
from inspection.jobs import runner

LONGEST_JOB_SECONDS = 15 * 60


@app.task(name="work")
def work(queue: str) -> None:
    """The solo pool ignores Celery's time limits, so a watchdog logs where a job hangs and ends the process."""
    faulthandler.dump_traceback_later(runner.SHIFT_SECONDS + LONGEST_JOB_SECONDS, exit=True, file=2)
    try:
        runner.work(queue)
    finally:
        faulthandler.cancel_dump_traceback_later()


@app.task(name="sweep")
def sweep() -> None:
    runner.sweep()
