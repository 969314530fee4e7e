"""What an inventory said of an asset."""

from itertools import groupby
from typing import Any

from django import template
from django.db.models import F
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from inspection.models import Asset
from inspection.models.inventories import Rating

DAY_FORMATS = {"day": "DATE_FORMAT", "month": "M Y", "year": "Y"}

register = template.Library()


@register.inclusion_tag("parts/inventory_ratings.html")
def imported_ratings(asset: Asset) -> dict[str, Any]:
    """A rating with no date cannot be put in order, so it stands as a latest one of its own."""
    rows = asset.ratings.order_by("series", F("day").desc(nulls_last=True))
    groups = (list(group) for _key, group in groupby(rows, lambda row: (row.series, row.day is None)))
    return {"series": [(group[0], group[1:]) for group in groups], "remarks": (asset.remarks or {}).values()}


@register.filter
def rating(row: Rating) -> str:
    day = date_format(row.day, DAY_FORMATS[row.precision]) if row.day else _("no date")
    if row.value is None:
        return _("Not applicable (%(day)s)") % {"day": day}
    top = 100 if row.series == Rating.Series.PCI else 9
    return _("%(value)g of %(top)d (%(day)s)") % {"value": row.value, "top": top, "day": day}
