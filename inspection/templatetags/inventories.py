"""What an inventory said of an asset."""

from typing import Any

from django import template

from inspection.models import Asset
from inspection.wording import ratings

register = template.Library()
register.filter("rating", ratings.rating)


@register.inclusion_tag("parts/inventory_ratings.html")
def imported_ratings(asset: Asset) -> dict[str, Any]:
    series = ratings.by_series(asset)
    has_earlier = any(earlier for _latest, earlier in series)
    return {"series": series, "has_earlier": has_earlier, "remarks": (asset.remarks or {}).values()}
