"""The history's charts, drawn from the same series as the page's."""

from collections.abc import Callable
from datetime import date
from itertools import pairwise
from typing import Any

from django.utils import formats
from django.utils.translation import gettext as _

from inspection import units
from inspection.exports.report.blocks import INK, Drawing, Label, Line, colour, joined, own, strong, tagged
from inspection.exports.report.canvas import WIDTH_MM, Canvas, round_down, ticks

HEIGHT_MM, LEFT_MM, TOP_MM, BASE_MM = 46, 13, 2, 40
DATE_MM = 17  # the room that a date needs
INKS = ("#1b2533", "#0f8b8d", "#8a5cc2", "#b5651d", "#6b8e23", "#c2549d")  # none is a severity's


def drawings(data: dict[str, Any]) -> list[Drawing]:
    titles = {
        "index": _("%(name)s, with its error band") % {"name": data["index_name"]},
        "widest": f"{data['width_name']} ({data['widest']['unit']})",
    }
    found = [_lines(title, data[name]) for name, title in titles.items() if data[name]["series"]]
    return found + ([_bars(data["cracking"])] if data["cracking"]["series"] else [])


def _axes(highest: float) -> tuple[Canvas, Callable[[float], float]]:
    step = round_down((highest or 1) / 3)
    canvas, top = Canvas(HEIGHT_MM), -step * (-(highest or 1) // step)

    def y_of(value: float) -> float:
        return BASE_MM - value / top * (BASE_MM - TOP_MM)

    for value in ticks(0, top, least=round(top / step)):
        canvas.lines([[(LEFT_MM, y_of(value)), (WIDTH_MM, y_of(value))]], "#d9dee5" if value else INK)
        canvas.labels.append(Label(LEFT_MM - 1.5, y_of(value), units.PIXELS.number(value), "right"))
    return canvas, y_of


def _dates(canvas: Canvas, marks: list[tuple[float, str]]) -> None:
    """Those that fit, from the latest back."""
    last = WIDTH_MM + DATE_MM * 1.0
    for x, text in sorted(marks, reverse=True):
        if last - x >= DATE_MM:
            canvas.labels.append(Label(last := x, BASE_MM + 3, text))


def _lines(title: str, chart: dict[str, Any]) -> Drawing:
    is_index = "top" in chart
    series = sorted(chart["series"], key=lambda line: line["data"][-1]["y"], reverse=not is_index)[: len(INKS)]
    points = [point for line in series for point in line["data"]]
    days = sorted({point["day"] for point in points})
    canvas, y_of = _axes(chart["top"] if is_index else max(point["y"] for point in points))

    def x_of(day: date) -> float:
        share = (day - days[0]) / (days[-1] - days[0]) if len(days) > 1 else 0.5
        return LEFT_MM + 10 + share * (WIDTH_MM - LEFT_MM - 24)

    said = []
    if critical := chart.get("critical"):
        canvas.lines([[(LEFT_MM, y_of(critical)), (WIDTH_MM, y_of(critical))]], colour("poor"), dashed=True)
        said.append(_("The red dashes mark the critical index, %(index)g.") % {"index": critical})
    if repairs := [x_of(each["day"]) for each in chart["repairs"] if days[0] <= each["day"] <= days[-1]]:
        canvas.lines(([(x, TOP_MM), (x, BASE_MM)] for x in repairs), dashed=True)
        said.append(_("Upright dashes mark finished works."))
    for number, (line, ink) in enumerate(zip(series, INKS, strict=False)):
        spots = [(x_of(point["day"]) + 0.9 * (number - (len(series) - 1) / 2), point) for point in line["data"]]
        steps = ((a, b) for a, b in pairwise(spots) if a[1]["model"] == b[1]["model"] and len(a[1]["model"]) < 2)
        canvas.lines(([(x, y_of(point["y"])) for x, point in pair] for pair in steps), ink, width_mm=0.35)
        for x, point in spots:
            canvas.dot((x, y_of(point["y"])), ink)
            if is_index:
                canvas.lines([[(x, y_of(point["low"])), (x, y_of(point["high"]))]], ink, width_mm=0.2)
    _dates(canvas, [(x_of(day), formats.date_format(day)) for day in days])
    if len(series) < len(chart["series"]):
        said.append(_("The worst %(shown)d of %(all)d sections.") % {"shown": len(series), "all": len(chart["series"])})
    key = [Line(own(line["label"]), dot=ink) for line, ink in zip(series, INKS, strict=False)]
    return canvas.drawing(strong(title), key, joined(said, " "))


def _bars(chart: dict[str, Any]) -> Drawing:
    stacks = list(zip(*(level["data"] for level in chart["series"]), strict=True))
    canvas, y_of = _axes(max(map(sum, stacks)))
    pitch = (WIDTH_MM - LEFT_MM) / len(stacks)
    middles, half = [LEFT_MM + (n + 0.5) * pitch for n in range(len(stacks))], min(7, 0.35 * pitch)
    for x, stack in zip(middles, stacks, strict=True):
        for n, level in enumerate(chart["series"]):
            canvas.box((x - half, y_of(sum(stack[:n]))), (x + half, y_of(sum(stack[: n + 1]))), colour(level["rank"]))
    _dates(canvas, list(zip(middles, chart["labels"], strict=True)))
    key = [tagged(level["label"], level["rank"]) for level in chart["series"]]
    return canvas.drawing(strong(f"{_('Crack length per area seen')} ({chart['unit']})"), key)
