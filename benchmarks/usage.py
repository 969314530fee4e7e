"""The time and the memory that a command takes."""

import resource
import subprocess
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil


@dataclass
class Usage:
    seconds: float
    cpu_s: float
    peak_mb: float
    last_lines: list[str]  # of its output and its errors


def measured(command: Sequence[object], env: Mapping[str, str], *, statuses: Sequence[int] = (0,)) -> Usage:
    """Memory is sampled, since the peak that the system reports for a child is at least its parent's."""
    started, cpu_s, peak = time.monotonic(), _children_cpu_s(), 0
    with TemporaryFile("w+") as output:
        with psutil.Popen(list(map(str, command)), env=env, stdout=output, stderr=subprocess.STDOUT) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        seconds = time.monotonic() - started
        output.seek(0)
        last_lines = [line.rstrip() for line in deque(output, 20)]
    if process.returncode not in statuses:
        raise RuntimeError("\n".join(last_lines))
    return Usage(seconds, _children_cpu_s() - cpu_s, peak / 1e6, last_lines)


def _children_cpu_s() -> float:
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
