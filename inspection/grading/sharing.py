"""Which photo of a survey counts each spot."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import shapely

from detection.results import Quality
from detection.surface import plane
from detection.surface.overlap import LONGEST_CHAIN, owned_regions
from detection.surface.plane import Region
from inspection import geography
from inspection.grading import regions
from inspection.models import Photo

CLASH_SHARE = 0.25  # of the smaller footprint
LONGEST_TRAVEL = 4  # in the rig's usual spacings: farther, the next frame is of another run
SAME_PASS_FRAMES = 30

Links = Mapping[tuple[int, int], Any]  # by photo id


def share_out(photos: Sequence[Photo], links: Links, *, decided: set[int]) -> dict[int, dict[str, Any]]:
    """Each photo's matching fields. The photos come in the order taken; `decided` are those with decisions."""
    frames = [photo for photo in photos if photo.spacing_m]
    travels, ranked = _travels(frames), _ranked(photos, decided)
    index = {photo.pk: position for position, photo in enumerate(ranked)}
    stills = {photo.pk for photo in photos if not photo.spacing_m}
    linked = {(index[a], index[b]): matrix for (a, b), matrix in links.items() if {a, b} <= stills}
    own = [regions.own_region(photo) for photo in ranked]
    owned = owned_regions(own, linked)

    passes = {photo.pk: position for position, photo in enumerate(frames)}
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for a, b in linked:
        neighbours[a].add(b)
        neighbours[b].add(a)

    def is_settled(a: int, b: int) -> bool:
        first, second = sorted((passes.get(ranked[a].pk, -1), passes.get(ranked[b].pk, -1)))
        if first >= 0:
            return second - first <= SAME_PASS_FRAMES and all(each.pk in travels for each in frames[first:second])
        reached = {a}
        for _ in range(LONGEST_CHAIN):
            reached = reached.union(*(neighbours[each] for each in reached))
        return b in reached

    clashes = {b: ranked[a].pk for a, b in _on_one_spot(ranked, owned) if not is_settled(a, b)}
    return {
        photo.pk: {
            "precedence": position,
            "covered": _as_json(plane.polygonal(own[position] - owned[position])),
            "clash_id": clashes.get(position),
            "travel_m": travels.get(photo.pk),
        }
        for position, photo in enumerate(ranked)
    }


def _ranked(photos: Sequence[Photo], decided: set[int]) -> list[Photo]:
    """Usable photos first, and of those the clearly finer. But none overtakes one that an engineer has worked on."""
    settled = [photo.precedence for photo in photos if photo.reviewed or photo.pk in decided]
    last_kept = max((place for place in settled if place is not None), default=-1)

    def order(photo: Photo) -> tuple[float, ...]:
        is_poor = not photo.mm_per_px or not photo.analysis or photo.analysis.quality != Quality.OK
        if photo.precedence is not None and photo.precedence <= last_kept:
            place: float = photo.precedence
        else:
            place = last_kept + (1 if photo.pk in decided else 2)
        is_spare = is_poor and photo.pk not in decided
        return is_spare, place, not photo.mm_per_px, round(math.log2(photo.mm_per_px or 1)), photo.pk

    return sorted(photos, key=order)


def _as_json(region: Region) -> dict[str, Any] | None:
    if region.area < 1:
        return None
    rings = (shapely.get_rings(part) for part in shapely.get_parts(region))
    return {"type": "MultiPolygon", "coordinates": [[np.round(r.coords, 1).tolist() for r in part] for part in rings]}


def _on_one_spot(photos: Sequence[Photo], owned: Sequence[Region]) -> list[tuple[int, int]]:
    """Pairs whose places on one section overlap."""
    footprints = [
        plane.polygonal(plane.warp(regions.to_section(photo, calibration), region))
        if (calibration := photo.calibration) and photo.station_m is not None
        else shapely.Polygon()
        for photo, region in zip(photos, owned, strict=True)
    ]
    touching = shapely.STRtree(footprints).query(footprints, "intersects").T.tolist() if footprints else []
    return [
        (a, b)
        for a, b in touching
        if a < b
        and photos[a].section_id == photos[b].section_id
        and (footprints[a] & footprints[b]).area > CLASH_SHARE * min(footprints[a].area, footprints[b].area)
    ]


def _travels(frames: Sequence[Photo]) -> dict[int, float]:
    """From each frame to the next, where their positions or stations tell. Elsewhere the rig's spacing holds.

    Frames share a position when the vehicle stands, and also when they come faster than the receiver's fixes.
    """
    groups = [list(same) for _, same in groupby(frames, key=lambda frame: frame.position or frame.station_m)]
    travels: dict[int, float] = {}
    for group, following in pairwise(groups):
        distance_m, spacing_m = _distance_m(group[0], following[0]), group[0].spacing_m or 0
        if distance_m is None or distance_m / len(group) > LONGEST_TRAVEL * spacing_m:
            continue
        if distance_m / len(group) > spacing_m / 2:
            travels |= {frame.pk: round(distance_m / len(group), 2) for frame in group}
        else:
            travels |= {frame.pk: round(distance_m, 2) if frame is group[-1] else 0 for frame in group}
    return travels


def _distance_m(first: Photo, second: Photo) -> float | None:
    if first.position and second.position:
        return geography.length_m(geography.from_positions([first.position, second.position]))
    return None if first.station_m is None or second.station_m is None else abs(second.station_m - first.station_m)
