"""Figures in the reader's units. Everything is stored in metres, and widths in millimetres."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

FOOT_M = 0.3048
_us = ContextVar("us_units", default=False)


@dataclass(frozen=True)
class Unit:
    symbol: str
    size: float  # in the stored unit

    def number(self, stored: float, *, digits: int = 3) -> str:
        """At least `digits` significant figures, with no exponent and no trailing zeros."""
        value = stored / self.size
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
        text = f"{value:,.{min(decimals, 5)}f}"
        return text.rstrip("0").rstrip(".") if "." in text else text

    def show(self, stored: float, *, digits: int = 3) -> str:
        return f"{self.number(stored, digits=digits)}\N{NO-BREAK SPACE}{self.symbol}"


PIXELS = Unit("px", 1)


def length() -> Unit:
    return Unit("ft", FOOT_M) if _us.get() else Unit("m", 1)


def span(millimetres: float) -> str:
    """Short lengths read better in the unit of widths."""
    return width().show(millimetres) if millimetres < 1000 * length().size else length().show(millimetres / 1000)


def area() -> Unit:
    return Unit("ft²", FOOT_M**2) if _us.get() else Unit("m²", 1)


def width() -> Unit:
    return Unit("in", 25.4) if _us.get() else Unit("mm", 1)


@contextmanager
def using(*, us: bool) -> Iterator[None]:
    token = _us.set(us)
    try:
        yield
    finally:
        _us.reset(token)
