"""The job that makes a survey count each spot once."""

import math
from collections.abc import Sequence
from datetime import date, time
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from django.core.files.storage import default_storage
from django.db import transaction
from scipy.cluster.hierarchy import DisjointSet

from detection.results import Quality
from detection.surface import matching, plane
from detection.surface.overlap import owned_regions
from detection.surface.plane import Region
from inspection import geography, grading
from inspection.grading import regions
from inspection.grading.surveys import matching_key
from inspection.jobs import leases
from inspection.models import Matching, Overlap, Photo, Survey

NEW_AT_ONCE = 150  # the rest wait for the next job, so that fresh uploads get their turn
CLASH_SHARE = 0.25  # of the smaller footprint
LONGEST_TRAVEL = 4  # in the rig's usual spacings: farther, the next frame is of another run


def run(job: Matching) -> None:
    analysed = job.survey.photos.exclude(region_key="").select_related("analysis", "section__asset", "survey__asset")
    photos = sorted(analysed.defer("sketch", "cells", "bookings"), key=_as_taken)
    frames, stills = ([photo for photo in photos if bool(photo.spacing_m) == moving] for moving in (True, False))
    is_done = _register(job.survey, stills)
    found = {photo.pk: {"covered": None, "clash_id": None, "travel_m": None} for photo in photos}
    for pk, fields in (_share_out(job.survey, stills) | _travels(frames)).items() if is_done else ():
        found[pk] |= fields
    for photo in photos if is_done else ():
        if any(getattr(photo, name) != value for name, value in found[photo.pk].items()):
            with transaction.atomic():
                this = Photo.objects.filter(pk=photo.pk, survey=job.survey, survey__is_signed=False)
                grading.mark_stale(this)
                this.update(**found[photo.pk])
    with transaction.atomic():
        if leases.finish(job):
            key = matching_key((photo.pk, photo.region_key) for photo in photos) if is_done else "partly"
            Survey.objects.filter(pk=job.survey_id, is_signed=False).update(matched_key=key, stale=True)
            job.survey.matchings.filter(pk__lt=job.pk).delete()
    grading.catch_up(job.survey.asset.network_id)


def _as_taken(photo: Photo) -> tuple[date, time, str, int]:
    return photo.taken_on or date.min, photo.taken_time or time.min, photo.name, photo.pk


def _register(survey: Survey, photos: Sequence[Photo]) -> bool:
    """Look for overlaps of the photos that are new to the survey. Returns whether none is left."""
    waiting = [photo for photo in photos if photo.matched_in_id != survey.pk]
    later = {photo.pk for photo in waiting[NEW_AT_ONCE:]}
    photos = [photo for photo in photos if photo.pk not in later]
    new = [index for index, photo in enumerate(photos) if photo.matched_in_id != survey.pk]
    features = [_features(photo) for photo in photos] if new else []
    for i, j in matching.likely_pairs(features, new) if new else ():
        if (matrix := matching.register(features[i], features[j])) is not None:
            Overlap.objects.get_or_create(first=photos[i], second=photos[j], defaults={"matrix": matrix.tolist()})
    survey.photos.filter(pk__in=[photos[index].pk for index in new]).update(matched_in=survey)
    return not later


def _features(photo: Photo) -> matching.Features:
    with default_storage.open(photo.features_path) as file:
        return matching.Features.from_bytes(file.read())


def _share_out(survey: Survey, photos: Sequence[Photo]) -> dict[int, dict[str, Any]]:
    photos = sorted(photos, key=_precedence)
    index = {photo.pk: position for position, photo in enumerate(photos)}
    overlaps = Overlap.objects.filter(first__survey=survey).values_list("first", "second", "matrix")
    links = {(index[a], index[b]): matrix for a, b, matrix in overlaps if a in index and b in index}
    own = [regions.own_region(photo) for photo in photos]
    owned = owned_regions(own, links)
    joined = DisjointSet(range(len(photos)))
    for pair in links:
        joined.merge(*pair)
    clashes = _clashes(photos, owned, joined)
    return {
        photo.pk: {"covered": _as_json(plane.polygonal(whole - part)), "clash_id": clashes.get(photo.pk)}
        for photo, whole, part in zip(photos, own, owned, strict=True)
    }


def _precedence(photo: Photo) -> tuple[bool, bool, int, int]:
    """Usable photos first, and of those the clearly finer."""
    return (
        not photo.mm_per_px,
        not photo.analysis or photo.analysis.quality != Quality.OK,
        round(math.log2(photo.mm_per_px or 1)),
        photo.pk,
    )


def _as_json(region: Region) -> dict[str, Any] | None:
    if region.area < 1:
        return None
    parts = [
        [np.round(ring.coords, 1).tolist() for ring in shapely.get_rings(part)] for part in shapely.get_parts(region)
    ]
    return {"type": "MultiPolygon", "coordinates": parts}


def _clashes(photos: Sequence[Photo], owned: Sequence[Region], joined: DisjointSet) -> dict[int, int]:
    """Photos that are placed on an earlier one of their section, though the two could not be registered."""
    footprints = [
        plane.polygonal(plane.warp(regions.to_section(photo, calibration), region))
        if (calibration := photo.calibration) and photo.station_m is not None
        else shapely.Polygon()
        for photo, region in zip(photos, owned, strict=True)
    ]
    clashes = {}
    for i, j in shapely.STRtree(footprints).query(footprints, "intersects").T.tolist() if footprints else ():
        if i < j and photos[i].section_id == photos[j].section_id and not joined.connected(i, j):
            shared_m2 = (footprints[i] & footprints[j]).area
            if shared_m2 > CLASH_SHARE * min(footprints[i].area, footprints[j].area):
                clashes[photos[j].pk] = photos[i].pk
    return clashes


def _travels(frames: Sequence[Photo]) -> dict[int, dict[str, Any]]:
    """From each frame to the next, by their positions or else their stations. Else the rig's spacing holds."""
    travels = {}
    for frame, following in pairwise(frames):
        if frame.position and following.position:
            travel_m = geography.length_m(geography.from_positions([frame.position, following.position]))
        elif frame.station_m is not None and following.station_m is not None:
            travel_m = abs(following.station_m - frame.station_m)
        else:
            continue
        if travel_m <= LONGEST_TRAVEL * (frame.spacing_m or 0):
            travels[frame.pk] = {"travel_m": round(travel_m, 2)}
    return travels
