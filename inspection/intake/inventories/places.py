"""A row's position is taken as it stands, or left out and flagged. It is never mended."""

import math
import statistics
from typing import Any

import shapely
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection import geography
from inspection.intake.inventories.records import Entry
from inspection.intake.tables import Column, Row

LENGTH_SLACK_M, LENGTH_SLACK = 50, 1.5
FAR_DEG, NEAR_DEG = 10, 3


def flag(entry: Entry, why: str) -> None:
    entry.values.pop("geometry", None)
    entry.stand_ins.pop("geometry", None)
    entry.doubt = entry.remarks["geometry"] = _("Doubtful position, left out. %(why)s") % {"why": why}


def from_cells(entry: Entry, row: Row, ends: list[tuple[Column | None, Column | None]]) -> None:
    """`ends` are the columns of longitude and latitude."""
    try:
        pairs = [[column and column.number(row) for column in end] for end in ends]
    except ValidationError as error:
        flag(entry, " ".join(error.messages))
        return
    if any(pair.count(None) == 1 for pair in pairs):
        flag(entry, _("It has only one of latitude and longitude."))
        return
    points: list[Any] = [pair for pair in pairs if None not in pair]
    from_points(entry, points)
    if len(points) == 1 < len(ends) and not entry.doubt:
        entry.remarks["geometry"] = _("Only one end is located.")
        entry.stand_ins["geometry"] = entry.values.pop("geometry")


def from_wkt(entry: Entry, text: str) -> None:
    shape = shapely.from_wkt(text.upper().removeprefix("SRID=4326;"), on_invalid="ignore")
    from_shape(entry, _("“%(text)s” is not WKT in degrees.") % {"text": text[:40]} if shape is None else shape)


def from_shape(entry: Entry, shape: Any) -> None:
    if isinstance(shape, str):
        flag(entry, shape)
    elif isinstance(shape, shapely.Point | shapely.LineString):
        from_points(entry, shapely.get_coordinates(shape).tolist())
    elif shape is None or shape.is_empty:
        return
    elif not all(map(math.isfinite, shape.bounds)):
        flag(entry, _("Its geometry is broken."))
    elif isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
        from_shape(entry, shape.point_on_surface())
        entry.remarks.setdefault("geometry", _("The position is a point inside the file's outline."))
    else:
        parts = shapely.get_parts(shapely.line_merge(shape, directed=True) if shape.length else shape)
        from_shape(entry, parts[0] if len(parts) == 1 else _("It is in several pieces that do not join."))


def from_points(entry: Entry, points: list[list[float]]) -> None:
    points = [[round(longitude, 7), round(latitude, 7)] for longitude, latitude in points]
    if not points:
        return
    geometry = geography.from_positions(points[:1] if points.count(points[0]) == len(points) else points)
    try:
        geography.validate_geometry(geometry)
    except ValidationError as error:
        flag(entry, f"{_written(points[0])}: {' '.join(error.messages)}")
        return
    if [0, 0] in points:
        flag(entry, _("0, 0 is no position."))
    else:
        entry.values["geometry"] = geometry


def check_length(entry: Entry, *, is_whole: bool) -> None:
    """`is_whole` if the line should be as long as the asset. A road may wind between its two ends."""
    stated_m, line_m = entry.values.get("length_m"), geography.length_m(entry.values.get("geometry"))
    if stated_m and line_m:
        longer_m, shorter_m = (max(stated_m, line_m), min(stated_m, line_m)) if is_whole else (line_m, stated_m)
        if longer_m > shorter_m * LENGTH_SLACK + LENGTH_SLACK_M:
            message = _("Its line is %(line).0f m long, but its length is given as %(stated).0f m.")
            flag(entry, message % {"line": line_m, "stated": stated_m})


def flag_strays(entries: list[Entry]) -> None:
    """Those far from the file's middle that would be near it with their two figures swapped, or a sign changed."""
    found = ((each, each.values.get("geometry") or each.stand_ins.get("geometry")) for each in entries)
    placed = [(entry, geography.positions(geometry)[0]) for entry, geometry in found if geometry]
    if len(placed) < 3:
        return
    middle = [statistics.median_low(point[axis] for _entry, point in placed) for axis in (0, 1)]
    strays = [(entry, point) for entry, point in placed if math.dist(point, middle) > FAR_DEG]
    for entry, (x, y) in strays if 2 * len(strays) < len(placed) else ():
        if any(math.dist(slip, middle) < NEAR_DEG for slip in ((y, x), (-x, y), (x, -y))):
            message = _("%(position)s is far from the other rows. Are the two swapped, or is a sign wrong?")
            flag(entry, message % {"position": _written([x, y])})


def _written(point: list[float]) -> str:
    return f"{point[1]}, {point[0]}"
