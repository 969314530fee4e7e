"""Sending a file while it is made, so that no proxy gives up on a long one."""

import io
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from functools import partial
from itertools import chain, islice
from typing import TypeVar

ROWS_A_PIECE = 200
Row = TypeVar("Row")


def begun(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """The first piece is made now, while an error can still be the answer.

    The others are made after the view has returned, so they need its context for the reader's units. If one fails, the
    server breaks the connection off, and browsers and curl report a failed download.
    """
    return chain([next(pieces)], iter(partial(copy_context().run, next, pieces, None), None))


def in_pieces(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """At least one, even if it is empty."""
    rows = iter(rows)
    yield list(islice(rows, ROWS_A_PIECE))
    while piece := list(islice(rows, ROWS_A_PIECE)):
        yield piece


class Outlet(io.RawIOBase):
    """It cannot seek, so `zipfile` never goes back over what has been sent."""

    def __init__(self) -> None:
        self.waiting: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.waiting.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        sent, self.waiting = self.waiting, []
        return b"".join(sent)
