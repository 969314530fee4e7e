"""Finds each photo's spot in earlier surveys. What has been registered once is kept."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from detection.growth import register_visits
from detection.surface import plane
from detection.surface.features import Features
from detection.surface.plane import Matrix, Region
from detection.surface.retrieval import likely_pairs_between
from inspection import pictures
from inspection.growth.visits import Surveyed
from inspection.models import Photo
from inspection.models.growth import Comparison, Pairing

ENOUGH_SHARE = 0.5  # of a photo: with less of it shown, older visits are searched too
STEP = 500

Matches = dict[int, list[Pairing]]  # by later photo; the one that shows most of it comes first


def find(
    later: Surveyed, earlier: Sequence[Surveyed], rows: dict[int, Comparison], *, check_time: Callable[[], None]
) -> Matches:
    """`earlier` has the latest survey first. `check_time` is called after each registration, and may raise."""
    matches: Matches = {}
    wanted = list(later.photos)
    for visit in _visits(earlier):
        found: Matches = defaultdict(list)
        for each in visit:
            _list_candidates(each, [rows[pk] for pk in wanted])
            pairs = Pairing.objects.filter(after__survey=later.survey, before__survey=each.survey)
            for pairing in pairs.filter(is_tried=False).select_related("before", "after"):
                _register(pairing)
                check_time()
            for pairing in pairs.filter(share__gt=0):
                if pairing.before_id in each.photos:
                    found[pairing.after_id].append(pairing)
        for pk in wanted:
            if found[pk] and (pk not in matches or _shows_enough(found[pk])):
                matches[pk] = sorted(found[pk], key=lambda pairing: (-round(pairing.share, 2), pairing.pk))
        wanted = [pk for pk in wanted if not _shows_enough(found[pk])]
    return matches


def warped(matrix: Matrix, region: Region, onto: Photo) -> Region:
    """The part of `onto` that a region of another photo shows. The region may reach beyond the horizon."""
    return plane.polygonal(plane.warp_ahead(matrix, region) & plane.frame(onto.size_px))


def _visits(surveys: Sequence[Surveyed]) -> Iterator[list[Surveyed]]:
    rest = [each for each in surveys if each.photos]
    while rest:
        visit = [each for each in rest if each.is_with(rest[0])]
        rest = rest[len(visit) :]
        yield visit


def _shows_enough(pairings: Sequence[Pairing]) -> bool:
    return sum(pairing.share for pairing in pairings) >= ENOUGH_SHARE


def _list_candidates(earlier: Surveyed, rows: Sequence[Comparison]) -> None:
    """For all the photos at once, since each look costs a reading of the whole earlier survey."""
    name = str(earlier.survey.pk)
    rows = [row for row in rows if row.searched.get(name) != earlier.key]
    if not rows:
        return
    before, after = list(earlier.photos), [row.photo_id for row in rows]

    def features(pks: list[int]) -> list[Features]:
        return [pictures.features(Photo.objects.only("key").get(pk=pk)) for pk in pks]

    likely = likely_pairs_between(features(before), features(after))
    pairs = [Pairing(before_id=before[i], after_id=after[j]) for i, j in likely]
    for start in range(0, len(pairs), STEP):
        Pairing.objects.bulk_create(pairs[start : start + STEP], ignore_conflicts=True)
    for row in rows:
        row.searched[name] = earlier.key
        Comparison.objects.filter(pk=row.pk).update(searched=row.searched)


def _register(pairing: Pairing) -> None:
    before, after = pairing.before, pairing.after
    matrix, found = register_visits(pictures.features(before), pictures.features(after)), {}
    if matrix is not None:
        shown = warped(matrix, plane.frame(before.size_px), after)
        found = {"matrix": matrix.tolist(), "share": shown.area / float(np.prod(after.size_px))}
    Pairing.objects.filter(pk=pairing.pk).update(is_tried=True, **found)
