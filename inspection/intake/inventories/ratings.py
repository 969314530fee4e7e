"""Which of a file's ratings an asset does not hold yet."""

from collections import defaultdict
from datetime import date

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


def fresh(asset: Asset, given: list[Rated], held: Held) -> list[Rating]:
    """“Not applicable” is kept only where it ends a series, as when a culvert replaces a bridge."""
    begun = {series for series, _day in held}
    return [
        Rating(asset=asset, series=series, day=day, precision=precision, value=value)
        for (series, day), (precision, value) in {rated[:2]: rated[2:] for rated in given}.items()
        if held.get((series, day), -1) != value and (value is not None or series in begun)
    ]


def store(ratings: list[Rating]) -> None:
    """A series has at most one rating with no date, which no constraint can see to."""
    for series in Rating.Series.values:
        if undated := [rating.asset.pk for rating in ratings if rating.day is None and rating.series == series]:
            Rating.objects.filter(asset__in=undated, series=series, day=None).delete()
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["asset", "series", "day"], update_fields=["precision", "value"]
    )
