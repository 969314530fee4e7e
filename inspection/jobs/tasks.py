from inspection.celery import app
from inspection.jobs import runner

LONGEST_JOB_SECONDS = 15 * 60


@app.task(name="work", time_limit=runner.SHIFT_SECONDS + LONGEST_JOB_SECONDS)
def work(queue: str) -> None:
    runner.work(queue)


@app.task(name="sweep")
def sweep() -> None:
    runner.sweep()
