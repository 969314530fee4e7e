import subprocess
import sys

HANG = """
import time, django, inspection.celery
django.setup()
from inspection.jobs import runner, tasks
runner.SHIFT_SECONDS, tasks.LONGEST_JOB_SECONDS, runner.work = 0, 0.5, lambda queue: time.sleep(60)
tasks.work("cpu")
"""


def test_a_job_that_hangs_ends_its_worker():
    ended = subprocess.run([sys.executable, "-c", HANG], capture_output=True, text=True, timeout=40)
    assert (ended.returncode, "Timeout" in ended.stderr) == (1, True)
