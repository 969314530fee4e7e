"""The cracks that count, photo by photo, with the lines that they make on their section and on the Earth."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import django_filters as filters
import numpy as np
import shapely
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from shapely import Geometry

from detection.surface import plane
from detection.surface.plane import Matrix
from inspection.exports import ground
from inspection.exports.scope import Scope, each
from inspection.grading import regions
from inspection.grading.cracks import GradedCrack, graded_cracks, with_decisions
from inspection.models import Photo, Survey

STRAIGHT_PX = 0.25


class SurveysFilter(filters.FilterSet):
    surveys = filters.ChoiceFilter(
        label=gettext_lazy("Surveys"), choices=[("all", gettext_lazy("Every survey, not only the standing one"))]
    )


@dataclass
class Traced:
    photo: Photo
    line: ground.Line | None

    @cached_property
    def cracks(self) -> list[GradedCrack]:
        if not (self.photo.crack_count or self.photo.stale):
            return []
        return [crack for crack in graded_cracks(self.photo) if crack.measured.counts]

    @cached_property
    def on_section(self) -> np.ndarray | None:
        """The part of each crack that counts, in (station, offset). It takes both a place and a scale."""
        if self.photo.station_m is None or not (calibration := self.photo.calibration):
            return None
        matrix = regions.to_section(self.photo, calibration)
        return _counted_lines(self.cracks, matrix)

    @cached_property
    def middles(self) -> list[list[float]] | None:
        if self.on_section is None:
            return None
        points = shapely.line_interpolate_point(self.on_section, 0.5, normalized=True)
        return list(shapely.get_coordinates(points).tolist())

    @cached_property
    def on_earth(self) -> list[Geometry] | None:
        if self.line is None or self.on_section is None:
            return None
        return self.line.lay(self.on_section, self.photo.station_m or 0)

    @property
    def remark(self) -> str:
        assert self.photo.survey
        if self.photo.station_m is None:
            return _("Not drawn: the photo is not placed.")
        if not self.photo.mm_per_px:
            return _("Not drawn: the photo has no scale.")
        remark = ground.remark(self.line, self.photo.survey.asset, self.photo.section)
        if self.line and self.photo.placed_by == Photo.PlacedBy.POSITION and self.photo.heading_deg is None:
            remark += " " + _("The photo has no heading, so its top is taken to point along the line.")
        return remark.strip()


def traced(scope: Scope, *, every_survey: bool = False) -> Iterator[Traced]:
    """Of one survey for each section, unless all are asked for: a crack that several surveys saw is one crack."""
    photos = scope.its(Photo).exclude(survey=None)
    order = "survey__asset__name", "survey__asset", "survey__date", "survey", "section__start_m", "section", "pk"
    standing = {(survey, section) for (_asset, section), (survey, _condition) in scope.standing().items()}
    every_survey |= isinstance(scope.record, Survey)  # also before its conditions have been worked out
    rows = photos.order_by(*order).values_list("pk", "survey", "section")
    ids = [pk for pk, survey, section in rows.iterator() if every_survey or (survey, section) in standing]
    photos = with_decisions(photos).select_related("analysis").prefetch_related("survey__asset", "section")
    line_of = lru_cache(maxsize=1)(ground.Line.of)
    for photo in each(photos.defer("sketch", "cells", "analysis__patches", "analysis__projections"), ids):
        if photo.survey:
            yield Traced(photo, line_of(photo.survey.asset))


def _counted_lines(cracks: list[GradedCrack], matrix: Matrix) -> np.ndarray:
    """A MultiLineString for each crack. They are made all at once, which is several times faster."""
    if not cracks:
        return np.array([], object)
    parts = [_parts(crack) for crack in cracks]
    lines = list(chain.from_iterable(parts))
    points = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), float).reshape(-1, 2)
    strings = shapely.linestrings(plane.apply(matrix, points), indices=_owners(lines))
    return np.asarray(shapely.multilinestrings(strings, indices=_owners(parts)))


def _parts(crack: GradedCrack) -> list[list[list[float]]]:
    if crack.part.steps is None:
        return [crack.crack.points]
    merged = shapely.line_merge(shapely.multilinestrings(crack.part.steps), directed=True).simplify(STRAIGHT_PX)
    return [shapely.get_coordinates(part).tolist() for part in shapely.get_parts(merged)]


def _owners(groups: list[list]) -> np.ndarray:
    return np.repeat(np.arange(len(groups)), list(map(len, groups)))
