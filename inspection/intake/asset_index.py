"""Which of a network's assets a position lies on."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely
from django.db.models import TextField
from django.db.models.functions import Cast

from inspection import geography
from inspection.editing import placing
from inspection.models import Asset, Kind, Network

BESIDE_BRIDGE_M = 25  # bridges are shot from the bank and from below
DEGREE_M = 110_000  # a little short, so that no box is too small

Outlines = tuple[tuple[int, float, float, str], ...]  # each asset's id, length, width and GeoJSON


@dataclass(frozen=True)
class Whereabouts:
    asset: Asset | None  # the one that it lies on, if no other is near enough to be meant
    near: list[Asset]


class AssetIndex:
    """Of the assets as they are when it is first asked."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def find(self, position: list[float], *, is_driving: bool = False, heading_deg: float | None = None) -> Whereabouts:
        """A vehicle is on no asset that it crosses, and within its receiver's error of the one that it drives along."""
        ids, boxes = self._boxes
        candidates = Asset.objects.filter(pk__in=[ids[index] for index in boxes.query(shapely.Point(position))])
        claims = {asset: _claim(asset, position, is_driving, heading_deg) for asset in candidates}
        near = [asset for asset, claim in claims.items() if claim is not None]
        return Whereabouts(near[0] if len(near) == 1 and claims[near[0]] else None, near)

    @cached_property
    def _boxes(self) -> tuple[list[int], shapely.STRtree]:
        assets = self.network.assets.filter(geometry__isnull=False).order_by("pk")
        return _build(tuple(assets.values_list("pk", "length_m", "width_m", Cast("geometry", TextField()))))


@lru_cache(maxsize=2)
def _build(outlines: Outlines) -> tuple[list[int], shapely.STRtree]:
    """Keyed by all that it is built from, so it is never out of date."""
    if not outlines:
        return [], shapely.STRtree([])
    ids, lengths_m, widths_m, texts = zip(*outlines, strict=True)
    west, south, east, north = shapely.bounds(shapely.from_geojson(texts, on_invalid="ignore")).T
    is_point = (west == east) & (south == north)
    up = (BESIDE_BRIDGE_M + np.array(widths_m) / 2 + is_point * np.array(lengths_m) / 2) / DEGREE_M
    across = np.where(east - west > 180, 360, up / np.cos(np.radians(np.maximum(abs(south), abs(north)))))
    return list(ids), shapely.STRtree(shapely.box(west - across, south - up, east + across, north + up))


def _claim(asset: Asset, position: list[float], is_driving: bool, heading_deg: float | None) -> bool | None:
    """True if the position is on the asset, False if it only may be, and None if it is not."""
    points, spot = geography.positions(asset.geometry), geography.locate(asset.geometry, position)
    is_bridge = asset.kind == Kind.BRIDGE
    if spot:
        beyond_m = abs(spot.offset_m) - asset.width_m / 2
    elif len(points) == 1 or (points and is_bridge and not is_driving):
        ways = (geography.from_positions([position, end]) for end in (points[0], points[-1]))
        beyond_m = min(map(geography.length_m, ways)) - asset.width_m / 2
    else:
        return None
    if len(points) == 1:  # which way it runs from there is not known
        is_near = beyond_m <= BESIDE_BRIDGE_M + is_bridge * asset.length_m / 2
        return (is_bridge and not is_driving and beyond_m <= BESIDE_BRIDGE_M) if is_near else None
    if is_driving and spot and heading_deg is not None and placing.runs_with(heading_deg, spot) is None:
        return None
    if is_bridge and not is_driving:
        return True if beyond_m <= BESIDE_BRIDGE_M else None
    return (is_driving or beyond_m <= 0) if beyond_m <= placing.RECEIVER_ERROR_M else None
