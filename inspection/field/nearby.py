"""A network's assets, the nearest first."""

import math
import time
from functools import lru_cache
from itertools import pairwise

import numpy as np
from django.db.models import Count, Max, QuerySet
from numpy.typing import NDArray

from inspection import geography
from inspection.lists.filters import AssetFilter
from inspection.models import Asset, Network

SHOWN = 30
FRESH_SECONDS = 300  # a new asset counts at once, and a moved one within this time


def find(network: Network, text: str, position: list[float] | None) -> list[tuple[Asset, float | None]]:
    """Each with its distance in metres. Those without a place come last, by name."""
    matching: QuerySet[Asset] = AssetFilter({"q": text}, network.assets.all()).qs
    distances = _nearest(network, position, matching if text else None) if position else {}
    assets = matching.prefetch_related("sections")
    near = sorted(assets.filter(pk__in=distances), key=lambda asset: (distances[asset.pk], asset.name))
    rest = assets.exclude(pk__in=distances)[: SHOWN - len(near)]
    return [(asset, distances.get(asset.pk)) for asset in (*near, *rest)]


def _nearest(network: Network, position: list[float], among: QuerySet[Asset] | None) -> dict[int, float]:
    stamp = *network.assets.aggregate(Count("pk"), Max("pk")).values(), time.monotonic() // FRESH_SECONDS
    rows = _stretches(network.pk, stamp)
    if among is not None:
        rows = rows[np.isin(rows[:, 0], list(among.order_by().values_list("pk", flat=True)))]
    distances_m = _distances_m(rows[:, 1:3], rows[:, 3:5], position)
    found: dict[int, float] = {}
    for index in np.argsort(distances_m):
        if len(found) == SHOWN:
            break
        found.setdefault(int(rows[index, 0]), float(distances_m[index]))
    return found


@lru_cache(maxsize=4)
def _stretches(network: int, stamp: object) -> NDArray[np.float64]:
    """Rows of an asset's id and the two ends of a straight stretch of it. A point is both ends."""
    rows = []
    for pk, geometry in Asset.objects.filter(network=network).order_by().values_list("pk", "geometry").iterator():
        points = geography.positions(geometry)
        rows += [(pk, *start[:2], *end[:2]) for start, end in pairwise(points * 2 if len(points) == 1 else points)]
    return np.array(rows, float).reshape(-1, 5)


def _distances_m(starts: NDArray[np.float64], ends: NDArray[np.float64], position: list[float]) -> NDArray[np.float64]:
    """On a flat map centred on the position, which is exact enough as far as anyone drives."""
    metres = math.radians(geography.EARTH_RADIUS_M) * np.array([math.cos(math.radians(position[1])), 1])
    start, step = (((degrees + 180) % 360 - 180) * metres for degrees in (starts - position, ends - starts))
    along = np.clip(-(start * step).sum(axis=1) / np.maximum((step**2).sum(axis=1), 1e-9), 0, 1)
    distances: NDArray[np.float64] = np.linalg.norm(start + along[:, None] * step, axis=1)
    return distances
