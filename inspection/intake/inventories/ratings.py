"""Which of a file's ratings an asset does not hold yet."""

from collections import defaultdict
from datetime import date

from inspection.editing import bulk
from inspection.intake.inventories.records import Rated
from inspection.models import Asset
from inspection.models.inventories import Rating

Held = dict[tuple[str, date | None], float | None]


def held_by(assets: list[Asset]) -> dict[int, Held]:
    held: dict[int, Held] = defaultdict(dict)
    rows = Rating.objects.filter(asset__in=[asset.pk for asset in assets])
    for asset, series, day, value in rows.values_list("asset", "series", "day", "value"):
        held[asset][series, day] = value
    return held


def fresh(given: list[Rated], held: Held) -> list[Rated]:
    """“Not applicable” is kept only where it ends a series, as when a culvert replaces a bridge."""
    begun = {series for series, _day in held}
    return [
        rated
        for key, rated in {rated[:2]: rated for rated in given}.items()
        if held.get(key, -1) != rated.value and (rated.value is not None or rated.series in begun)
    ]


def store(ratings: list[tuple[Asset, Rated]]) -> None:
    """A series has at most one rating with no date, which no constraint can see to."""
    for series in {rated.series for _asset, rated in ratings if rated.day is None}:
        undated = [asset.pk for asset, rated in ratings if rated[:2] == (series, None)]
        Rating.objects.filter(asset__in=undated, series=series, day=None).delete()
    rows = [{"asset_id": asset.pk, **rated._asdict()} for asset, rated in ratings]
    bulk.insert(Rating, rows, unique=["asset_id", "series", "day"], update=["precision", "value"])
