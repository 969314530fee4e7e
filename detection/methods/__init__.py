"""The ways of finding cracks, by name, behind one interface.

A method only says how likely each part of a photo is to be crack. Tracing and measuring are the same for all of
them. Modules are imported on first use, so that listing names stays cheap.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from detection.results import Pixels

SHIPPED = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True)
class Kind:
    module: str  # under `detection.methods`, with `build`, and under `detection.training`, with `train`
    suffix: str  # of its weights file
    patches_only: bool = False  # it marks squares of the photo, and measures no width
    deep: bool = False  # it trains with torch, and can run on a GPU


KINDS = {
    "segmenter": Kind("segmenter", ".onnx", deep=True),
    "vgg16": Kind("vgg16", ".onnx", patches_only=True, deep=True),
    "svm": Kind("shapes", ".npz"),
    "bp-shape": Kind("shapes", ".npz"),
    "bp-region": Kind("regions", ".npz", patches_only=True),
    "ga-nn": Kind("ga_nn", ".npz"),
    "road": Kind("road", ".npz"),
}
DEFAULT_METHOD = "segmenter"
ROAD_FINDER = "road"  # trained and stored like the others, but it finds pavement
METHODS = tuple(name for name in KINDS if name != ROAD_FINDER)
TRACING_METHODS = tuple(name for name in METHODS if not KINDS[name].patches_only)

_loading = Lock()


class WeightsError(Exception):
    """A file that is not a method's weights."""


class Method(Protocol):
    low: int  # a connected piece of the map at or above `low` is a crack if it reaches `high`
    high: int
    cell_px: int  # each value of the map speaks for a square of this side, counted from the top left

    def probability(self, image: Pixels) -> Pixels:
        """Turn an (h, w, 3) RGB photo of any size into crack probability times 255. Thread-safe.

        The map's shape is (h, w) divided by `cell_px` and rounded up.
        """
        ...


def shipped_weights(name: str) -> Path:
    if name not in KINDS:
        raise ValueError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    return SHIPPED / f"{name}{KINDS[name].suffix}"


@cache
def version_of(weights: Path) -> str:
    """The start of the file's SHA-256."""
    return hashlib.sha256(weights.read_bytes()).hexdigest()[:12]


def load(name: str = DEFAULT_METHOD, *, threads: int, weights: Path | None = None, device: str = "cpu") -> Method:
    """Return the named method, with its shipped weights unless others are given.

    One call of its `probability` uses up to `threads` cores. Only a deep method takes the device "cuda".
    """
    shipped = shipped_weights(name)
    with _loading:
        return _build(name, weights or shipped, threads, device)


def check(name: str, weights: Path | None) -> None:
    """Try weights that a user has named on a blank photo."""
    if weights is None:
        return
    import numpy as np

    blank = np.zeros((64, 64, 3), np.uint8)
    try:
        if name == ROAD_FINDER:
            import_module(f"{__name__}.road").find_road(blank, weights)
        else:
            load(name, threads=1, weights=weights).probability(blank)
    except Exception as error:  # each runtime has its own
        cause = f"it is not from `crackline train {name}`" if weights.is_file() else "there is no such file"
        raise WeightsError(f"{weights} cannot serve as weights: {cause}.") from error


@lru_cache(maxsize=16)
def _build(name: str, weights: Path, threads: int, device: str) -> Method:
    kind = KINDS[name]
    options = {"device": device} if kind.deep else {}
    method: Method = import_module(f"{__name__}.{kind.module}").build(weights, threads=threads, **options)
    return method
