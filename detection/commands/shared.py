"""What the commands have in common."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_LINE_EVERY_S = 5


def add_weights(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--weights", type=Path, metavar="FILE", help="from `crackline train`; default: the shipped")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def progress() -> Iterator[Callable[[float, str], None]]:
    """Shows the share done on standard error: in place on a terminal, else as a line every few seconds."""
    in_place, shown_at = sys.stderr.isatty(), -float("inf")

    def report(share: float, text: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > (0.1 if in_place else _LINE_EVERY_S):
            shown_at = time.monotonic()
            print(f"{share:4.0%}  {text}", end="\033[K\r" if in_place else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if in_place:
            print(end="\033[K", file=sys.stderr)
