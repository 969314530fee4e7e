"""Filters shared by the pages and the API."""

import re
from datetime import timedelta
from typing import Any

import django_filters as filters
from django.db.models import Exists, F, Func, IntegerField, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspection.grading.queue import Reason, orders_for
from inspection.models import Asset, Band, Condition, Gap, Kind, Network, Photo, WorkOrder
from inspection.models.conditions import WORSE
from inspection.models.surveys import SAME_VISIT
from inspection.wording.priorities import TIERS

SOON = timedelta(days=90)
MOST_WORDS = 12


class AssetSearch(filters.CharFilter):
    """Each word must be in the name, code, route or designator of the asset that `through` leads to, or in `also`."""

    def __init__(self, through: str = "", *, also: tuple[str, ...] = (), label: Any = None) -> None:
        super().__init__(label=label or _("Name, code or route"))
        self.columns = (*(through + name for name in ("name", "code", "route", "designator")), *also)

    def filter(self, rows: QuerySet[Any], text: str | None) -> QuerySet[Any]:
        for word in (text or "").split()[:MOST_WORDS]:
            # SQLite's LIKE knows the two cases of ASCII letters only.
            lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
            rows = rows.filter(Q(*((f"{column}__{lookup}", value) for column in self.columns), _connector=Q.OR))
        return rows


def needing_attention(assets: QuerySet[Asset]) -> QuerySet[Asset]:
    """Assets whose place in the ranking cannot be trusted, or that have none."""
    return assets.filter(~Q(gap__in=("", Gap.WAITING)) | Q(due_on__lt=timezone.localdate()))


def with_open_orders(conditions: QuerySet[Condition]) -> QuerySet[Condition]:
    orders = Prefetch("section__work_orders", WorkOrder.objects.filter(done_on=None), to_attr="open_orders")
    return conditions.prefetch_related(orders)


def got_worse(network: Network) -> QuerySet[Condition]:
    """A section once: by the survey that it stands at if the index fell there, or else by its latest."""
    place = Coalesce("section", 0, output_field=IntegerField())
    alike = Condition.objects.alias(place=place).filter(
        survey__asset__surveys=OuterRef("survey"), place=OuterRef("place")
    )
    gives_way = Q(Exists(alike.filter(fall__isnull=False)), is_current=False) | Q(
        Exists(alike.filter(is_latest=True, growing__gt=0)), is_latest=False, fall=None
    )
    is_both = Q(is_current=True, is_latest=True)  # as nearly all are, and these need no second look
    rows = network.conditions.annotate(place=place).filter(WORSE, is_both | ~gives_way)
    rows = rows.select_related("section", "survey__asset")
    return rows.order_by(F("fall").desc(nulls_last=True), "-growing", "pk")


class AssetFilter(filters.FilterSet):
    q = AssetSearch()
    kind = filters.ChoiceFilter(choices=Kind.choices, empty_label=_("Any kind"))
    band = filters.ChoiceFilter(label=_("Condition"), choices=Band.choices, empty_label=_("Any condition"))
    needs = filters.ChoiceFilter(
        label=_("Attention"),
        choices=[
            ("attention", _("Needs attention")),
            ("inspection", _("Inspection overdue")),
            ("soon", _("Inspection due within 90 days")),
        ],
        empty_label=_("All assets"),
        method="needing",
    )

    def needing(self, assets: QuerySet[Asset], name: str, what: str) -> QuerySet[Asset]:
        if what == "attention":
            return needing_attention(assets)
        return assets.filter(due_on__lt=timezone.localdate() + (SOON if what == "soon" else timedelta()))


class PriorityFilter(filters.FilterSet):
    q = AssetSearch("survey__asset__")
    kind = filters.ChoiceFilter("survey__asset__kind", label=_("Kind"), choices=Kind.choices, empty_label=_("Any kind"))
    tier = filters.ChoiceFilter(
        label=_("Urgency"), choices=[(tier.value, name) for tier, name in TIERS.items()], empty_label=_("Any urgency")
    )


class WorseFilter(filters.FilterSet):
    q = AssetSearch("survey__asset__")


class WorkFilter(filters.FilterSet):
    q = AssetSearch("section__asset__", also=("treatment", "assigned_to"), label=_("Asset, work or assignee"))
    state = filters.ChoiceFilter(
        label=_("State"),
        choices=[
            ("open", _("Open")),
            ("soon", _("Due within 90 days")),
            ("overdue", _("Overdue")),
            ("unchecked", _("Finished, awaiting a survey")),
            ("checked", _("Checked by a survey")),
        ],
        empty_label=_("Any state"),
        method="in_state",
    )

    def in_state(self, works: QuerySet[WorkOrder], name: str, state: str) -> QuerySet[WorkOrder]:
        states = {
            "open": Q(done_on=None),
            "soon": Q(done_on=None, due_on__lt=timezone.localdate() + SOON),
            "overdue": Q(done_on=None, due_on__lt=timezone.localdate()),
            "unchecked": Q(done_on__isnull=False, after=None),
            "checked": Q(after__isnull=False),
        }
        return works.filter(states[state])


class _DaysBetween(Func):
    """On SQLite, Django's own subtraction of dates calls Python for each row."""

    template, arg_joiner, output_field = "ABS(%(expressions)s)", " - ", IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        julian = {"template": "ABS(JULIANDAY(%(expressions)s))", "arg_joiner": ") - JULIANDAY("}
        return self.as_sql(compiler, connection, **julian | context)


OTHER_DAY = Q(GreaterThan(_DaysBetween("taken_on", "survey__date"), SAME_VISIT.days))
SHOWN = {
    "cracked": (_("With cracks"), Q(crack_count__gt=0)),
    "check": (_("With cracks to check"), Q(to_check__gt=0)),
    "unreviewed": (_("Not reviewed"), Q(reviewed="")),
    "clash": (_("That may overlap"), Q(gap=Gap.CLASH)),
    "unplaced": (_("Not placed"), Q(station_m=None)),
    "unscaled": (_("Without a scale"), Q(mm_per_px=None)),
    "loose": (_("Without a section"), Q(section=None)),
    "retake": (_("To retake"), Q(gap__in=(Gap.RETAKE, Gap.COARSE))),
    "dates": (_("From another week"), OTHER_DAY),
    "failed": (_("Failed"), Q(gap=Gap.FAILED)),
}
ORDERS = {
    "worst": (_("Worst first"), ("-worst_rank", "-crack_count", "pk")),
    "name": (_("By name"), ("name", "pk")),
    "taken": (_("By camera time"), ("taken_on", "taken_time", "pk")),
}


class PhotoFilter(filters.FilterSet):
    show = filters.ChoiceFilter(
        label=_("Show"),
        choices=[(key, label) for key, (label, _query) in SHOWN.items()],
        empty_label=_("All photos"),
        method="showing",
    )
    sort = filters.ChoiceFilter(
        label=_("Order"),
        choices=[(key, label) for key, (label, _fields) in ORDERS.items()],
        empty_label=_("As uploaded"),
        method="ordered",
    )

    def showing(self, photos: QuerySet[Photo], name: str, key: str) -> QuerySet[Photo]:
        return photos.filter(SHOWN[key][1])

    def ordered(self, photos: QuerySet[Photo], name: str, key: str) -> QuerySet[Photo]:
        return photos.order_by(*ORDERS[key][1])


class QueueFilter(filters.FilterSet):
    q = AssetSearch("survey__asset__")
    why = filters.ChoiceFilter(
        label=_("Reason"),
        choices=[
            (Reason.DISPUTED.value, _("The methods disagree")),
            (Reason.DOUBTFUL.value, _("Cracks to check")),
            (Reason.SEVERE.value, _("Above the lowest severity")),
            (Reason.ROUTINE.value, _("Nothing flagged")),
        ],
        empty_label=_("Any reason"),
        method="because",
    )

    def because(self, photos: QuerySet[Photo], name: str, reason: str) -> QuerySet[Photo]:
        return photos.filter(review_order__range=orders_for(int(reason)))
