"""The ways of finding cracks, by name, behind one interface.

A method only says how likely each pixel is to be crack. Tracing and measuring are the same for all of them.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from threading import Lock
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from detection.results import Pixels

DEFAULT_METHOD = "segmenter"

# Each module has `build(*, threads) -> Method`, and is imported on first use so that listing names stays cheap.
_MODULES = {"segmenter": "detection.methods.segmenter"}
METHODS = tuple(_MODULES)

_loading = Lock()


class Method(Protocol):
    name: str
    version: str  # changes whenever the weights do
    low: int  # a connected piece of the map at or above `low` is a crack if it reaches `high`
    high: int

    def probability(self, image: Pixels) -> Pixels:
        """Turn an (h, w, 3) RGB photo of any size into (h, w) crack probability times 255. Thread-safe."""
        ...


def load(name: str = DEFAULT_METHOD, *, threads: int) -> Method:
    """Return the named method, built once per process. One call of its `probability` uses up to `threads` cores."""
    if name not in _MODULES:
        raise ValueError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    with _loading:
        return _build(name, threads)


@cache
def _build(name: str, threads: int) -> Method:
    method: Method = import_module(_MODULES[name]).build(threads=threads)
    return method
