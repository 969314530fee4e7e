"""Drawings, in millimetres on the page from their top left corner."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from inspection.exports.report.blocks import INK, Cell, Drawing, Label, Line

WIDTH_MM = 170
HATCHED = "url(#unseen)"
_HATCHING = (
    '<pattern id="unseen" width="1.6" height="1.6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">'
    '<rect width="1.6" height="1.6" fill="#eef1f5"/><rect width=".2" height="1.6" fill="#c2c9d3"/></pattern>'
)
Point = Sequence[float] | np.ndarray


def round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return power * next(step for step in (5, 2, 1) if step * power <= value * (1 + 1e-9))


def ticks(low: float, high: float, *, least: int) -> list[float]:
    step = round_down((high - low) / least)
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def svg(width: float, height: float, shapes: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" preserveAspectRatio="none" '
        f'stroke-linejoin="round" fill-rule="evenodd">{"".join(shapes)}</svg>'
    )


@dataclass
class Canvas:
    height_mm: float
    shapes: list[str] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def lines(
        self, lines: Iterable[Iterable[Point]], colour: str = INK, *, width_mm: float = 0.15, dashed: bool = False
    ) -> None:
        dashes = ' stroke-dasharray="1 .8"' if dashed else ""
        self.shapes.append(
            f'<path d="{_path(lines)}" fill="none" stroke="{colour}" stroke-width="{width_mm}"{dashes}/>'
        )

    def area(self, rings: Iterable[Iterable[Point]], fill: str, *, opacity: float = 1, edge: str = "none") -> None:
        self.shapes.append(
            f'<path d="{_path(rings, "Z")}" fill="{fill}" fill-opacity="{opacity}" stroke="{edge}" stroke-width=".12"/>'
        )

    def box(self, first: Point, second: Point, fill: str, *, opacity: float = 1, edge: str = "none") -> None:
        self.area([[first, (second[0], first[1]), second, (first[0], second[1])]], fill, opacity=opacity, edge=edge)

    def dot(self, at: Point, fill: str, radius_mm: float = 0.8, *, is_ring: bool = False) -> None:
        paint = f'fill="white" stroke="{fill}" stroke-width="{radius_mm / 3:.2f}"' if is_ring else f'fill="{fill}"'
        self.shapes.append(f'<circle cx="{at[0]:.2f}" cy="{at[1]:.2f}" r="{radius_mm}" {paint}/>')

    def clip(self, first: Point, second: Point) -> None:
        """Cut all that is drawn so far to a box."""
        box = f'x="{first[0]}" y="{first[1]}" width="{second[0] - first[0]}" height="{second[1] - first[1]}"'
        self.shapes = [f'<clipPath id="box"><rect {box}/></clipPath><g clip-path="url(#box)">', *self.shapes, "</g>"]

    def drawing(self, title: Cell, key: Sequence[Line] = (), caption: str = "") -> Drawing:
        picture = svg(WIDTH_MM, self.height_mm, [_HATCHING, *self.shapes])
        return Drawing(title, WIDTH_MM, self.height_mm, picture, self.labels, list(key), caption)


def _path(lines: Iterable[Iterable[Point]], end: str = "") -> str:
    return "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in line) + end for line in lines)
