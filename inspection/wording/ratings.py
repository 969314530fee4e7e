"""An inventory's ratings, in words."""

from itertools import groupby

from django.db.models import F
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspection.models import Asset
from inspection.models.inventories import Rating

DAY_FORMATS = {"day": "DATE_FORMAT", "month": "M Y", "year": "Y"}
NBI_WORDS = (
    gettext_lazy("failed"),
    gettext_lazy("imminent failure"),
    gettext_lazy("critical"),
    gettext_lazy("serious"),
    gettext_lazy("poor"),
    gettext_lazy("fair"),
    gettext_lazy("satisfactory"),
    gettext_lazy("good"),
    gettext_lazy("very good"),
    gettext_lazy("excellent"),
)


def by_series(asset: Asset) -> list[tuple[Rating, list[Rating]]]:
    """The latest and the earlier. A rating with no date cannot be put in order, so it is a latest one of its own."""
    rows = asset.ratings.order_by("series", F("day").desc(nulls_last=True))
    groups = (list(group) for _key, group in groupby(rows, lambda row: (row.series, row.day is None)))
    return [(group[0], group[1:]) for group in groups]


def rating(row: Rating) -> str:
    said = {"value": row.value, "day": date_format(row.day, DAY_FORMATS[row.precision]) if row.day else _("no date")}
    if row.value is None:
        return _("Not applicable (%(day)s)") % said
    if row.series == Rating.Series.PCI:
        return _("%(value)g of 100 (%(day)s)") % said
    return _("%(value)g of 9, %(word)s (%(day)s)") % {**said, "word": NBI_WORDS[int(row.value)]}
