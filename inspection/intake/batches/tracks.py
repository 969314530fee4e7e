"""Where a vehicle was at each moment, from a GPX file or a table."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise
from typing import Self

import gpxpy
import gpxpy.gpx
import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from inspection import geography
from inspection.intake import table_files, tables
from inspection.intake.batches import cells

LONGEST_GAP_S = 10  # over a longer one, the way between two fixes is not known
STANDING_M = 5
HEADING_OVER_M = 10  # before and after; over less, a standing receiver's drift would pass for travel


@dataclass(frozen=True)
class Fix:
    position: list[float]
    heading_deg: float | None
    speed_m_per_s: float


@dataclass(frozen=True, eq=False)
class Track:
    fixes: NDArray[np.float64]  # (n, 3): seconds by the track's clock, rising; longitude; latitude

    @classmethod
    def joined(cls, tracks: Sequence[Self]) -> Self:
        ordered = sorted(tracks, key=lambda track: track.span_s)
        if any(earlier.span_s[1] > later.span_s[0] for earlier, later in pairwise(ordered)):
            raise ValidationError(
                _("Two tracks cover the same time. Keep one, or import each vehicle's run by itself.")
            )
        return cls(np.vstack([track.fixes for track in ordered]))

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(np.frombuffer(content).reshape(-1, 3))

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.fixes[0, 0]), float(self.fixes[-1, 0])

    def at(self, time_s: float) -> Fix | None:
        """None outside the track, and in its gaps."""
        if not self.span_s[0] <= time_s <= self.span_s[1]:
            return None
        times_s = self.fixes[:, 0]
        after = max(1, int(np.searchsorted(times_s, time_s)))
        gap_s, gap_m = times_s[after] - times_s[after - 1], self._way_m[after] - self._way_m[after - 1]
        if gap_s > LONGEST_GAP_S and gap_m > STANDING_M and time_s not in times_s[after - 1 : after + 1]:
            return None
        way_m = float(np.interp(time_s, times_s, self._way_m))
        first_m, last_m = max(0, way_m - HEADING_OVER_M), min(self._way_m[-1], way_m + HEADING_OVER_M)
        east_m, north_m = self._steps_m(np.array([self._along(first_m), self._along(last_m)]))[0]
        is_travelling = math.hypot(east_m, north_m) > max(STANDING_M, 0.7 * (last_m - first_m))
        longitude, latitude = self._along(way_m)
        heading_deg = math.degrees(math.atan2(east_m, north_m)) % 360 if is_travelling else None
        return Fix([(longitude + 180) % 360 - 180, latitude], heading_deg, gap_m / gap_s if gap_s else 0)

    def _along(self, way_m: float) -> list[float]:
        return [float(np.interp(way_m, self._way_m, degrees)) for degrees in self._degrees]

    @cached_property
    def _degrees(self) -> NDArray[np.float64]:
        return np.array([np.unwrap(self.fixes[:, 1], period=360), self.fixes[:, 2]])

    @cached_property
    def _way_m(self) -> NDArray[np.float64]:
        return np.append(0, np.hypot(*self._steps_m(self._degrees.T).T).cumsum())

    @staticmethod
    def _steps_m(positions: NDArray[np.float64]) -> NDArray[np.float64]:
        steps: NDArray[np.float64] = np.radians(np.diff(positions, axis=0)) * geography.EARTH_RADIUS_M
        steps[:, 0] *= np.cos(np.radians(positions[1:, 1]))
        return steps


def seconds(moment: datetime) -> float:
    """A time that names no zone is taken as it is written, whatever the server's own zone."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def is_track(table: tables.Table) -> bool:
    return all(table.column(*names) for names in (cells.TIME + cells.DATE, cells.LATITUDE, cells.LONGITUDE))


def from_gpx(content: bytes) -> Track:
    text = table_files.as_text(content).lstrip("\ufeff \t\r\n")
    try:
        points = gpxpy.parse(io.StringIO(text)).walk(only_points=True)
        return _track([(seconds(each.time), each.longitude, each.latitude) for each in points if each.time])
    except (gpxpy.gpx.GPXException, ValueError):
        raise ValidationError(_("This GPX file is damaged or was cut short.")) from None


def from_table(table: tables.Table) -> Track:
    return _track(list(_fixes(table)))


def _fixes(table: tables.Table) -> Iterator[tuple[float, float, float]]:
    reader = cells.Reader(table)
    for row in table.rows:
        try:
            if (position := reader.position(row)) and (moment := reader.moment(row)):
                yield seconds(moment), position[0], position[1]
        except ValidationError as error:
            raise ValidationError(cells.on_line(row, error)) from None


def _track(fixes: list[tuple[float, float, float]]) -> Track:
    """Receivers write 0, 0 while they have no fix."""
    found = np.array([fix for fix in fixes if any(fix[1:]) and abs(fix[1]) <= 180 and abs(fix[2]) <= 90]).reshape(-1, 3)
    firsts = np.unique(found[:, 0], return_index=True)[1]
    if len(firsts) < 2:
        raise ValidationError(_("The track needs at least two positions, each with its own time."))
    return Track(found[firsts])
