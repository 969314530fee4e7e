"""What an engineer decided at the earlier date, and a sealing since, as they bear on the later photo."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from detection.surface.plane import Region
from inspection.grading import regions
from inspection.growth.merging import Followed, Pair
from inspection.growth.pairing import warped
from inspection.growth.sides import MOSTLY, Line, Side
from inspection.models import Photo
from inspection.models.growth import Change

LEAST_AREA_PX2 = 400


def allow_for_sealing(crack: Followed, *, is_ordered: bool, takes_proposals: bool) -> None:
    """Sealant is wider than the crack beneath it, so the width of a crack that was sealed since is no growth."""
    if not crack.before or was_rejected(crack):
        return
    decided = [each for line in crack.after for each in line.cracks if each.review]
    is_denied = any(not each.is_sealed for each in decided) or not takes_proposals
    is_marked = any(each.is_sealed for each in decided) and not _was_sealed(crack)
    if is_marked or (is_ordered and not is_denied):
        crack.widened_px = 0
        if not crack.added_px and crack.change != Change.NOT_SEEN:
            crack.change = Change.REPAIRED


def was_rejected(crack: Followed) -> bool:
    return bool(crack.before) and all(line.is_rejected for _, line in crack.before)


def propose(later: Side, pairs: Sequence[Pair], cracks: Sequence[Followed], *, is_ordered: bool) -> dict[str, Any]:
    """Nothing is proposed for a crack that has grown, or for a line that the earlier photos show only in part."""
    photo = later.photo
    shown = shapely.union_all([warped(pair.matrix, pair.earlier.region, photo) for pair in pairs])
    rejected, sealed = [], []
    for crack in cracks:
        if not crack.before or crack.change not in (Change.UNCHANGED, Change.REPAIRED):
            continue
        numbers = [line.trace.number for line in crack.after if _is_open(line, later.region, shown)]
        if was_rejected(crack):
            rejected += numbers
        elif (is_ordered or _was_sealed(crack)) and not any(line.is_rejected for _, line in crack.before):
            sealed += numbers
    areas = _areas(photo, pairs)
    if not (rejected or sealed or areas):
        return {}
    survey = pairs[0].earlier.photo.survey
    assert survey
    return {
        "analysis": photo.analysis_id,
        "since": survey.date.isoformat(),
        "rejected": sorted(rejected),
        "sealed": sorted(sealed),
        "areas": areas,
        "is_ordered": is_ordered and bool(sealed),
    }


def _was_sealed(crack: Followed) -> bool:
    return all(line.is_sealed for _, line in crack.before)


def _is_open(line: Line, region: Region, shown: Region) -> bool:
    counted = shapely.LineString(line.trace.points) & region
    return not line.cracks[0].review and (counted & shown).length >= MOSTLY * counted.length


def _areas(photo: Photo, pairs: Sequence[Pair]) -> list[list[list[float]]]:
    """Except where the engineer has excluded the area here, or has done so and taken that back."""
    decided = shapely.union_all([regions.polygon(each) for each in photo.exclusions.values_list("outline", flat=True)])
    own, areas = regions.own_region(photo), []
    for pair in pairs:
        for outline in regions.excluded(pair.earlier.photo):
            area = warped(pair.matrix, regions.polygon(outline), photo)
            if ((area & own) - decided).area > max(LEAST_AREA_PX2, (1 - MOSTLY) * area.area):
                areas += [np.round(part.exterior.coords[:-1], 1).tolist() for part in shapely.get_parts(area)]
    return areas
