"""The ratings that came with an inventory."""

from django.utils.translation import gettext_lazy as _

from inspection.exports.columns import DAY, Column, Group, figure, labelled
from inspection.exports.lists import common
from inspection.exports.scope import each
from inspection.exports.tables import Listing
from inspection.models.inventories import Rating

PRECISIONS = {"day": _("day"), "month": _("month"), "year": _("year")}
_ORDER = "asset__name", "asset", "series", "day"

RATINGS = Listing(
    _("Imported ratings"),
    lambda scope: each(scope.its(Rating).order_by(*_ORDER).prefetch_related("asset")),
    [
        Group("asset", common.ASSET),
        Group(
            "",
            [
                Column(_("Series"), labelled("series")),
                Column(_("Rating"), "value", figure(2)),
                Column(_("Out of"), lambda rating: 100 if rating.series == Rating.Series.PCI else 9, figure(0)),
                Column(_("Date"), "day", DAY),
                Column(_("Date known to the"), lambda rating: rating.day and PRECISIONS[rating.precision]),
            ],
        ),
    ],
    [_("Other people's ratings. They are never mixed with the grades from photos.")],
)
