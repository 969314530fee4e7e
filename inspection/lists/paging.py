"""Pages of long lists."""

from typing import Any

from django.core import paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django_tables2 import RequestConfig, Table
from django_tables2.data import TableQuerysetData

SORTED_UP_TO = 20_000  # rows


def _order_of(rows: QuerySet[Any]) -> tuple[Any, ...]:
    return tuple(rows.query.order_by or rows.model._meta.ordering)


def _part(rows: QuerySet[Any], part: slice) -> QuerySet[Any]:
    """Finds the keys first, so that the database sorts and skips keys, not whole rows.

    Equals go by their keys, or else one could show on two pages and another on none.
    """
    rows = rows.order_by(*_order_of(rows), "pk")
    keys = rows[part].values("pk")  # a subquery, so that no row can change between the two
    rows.query.clear_where()  # the keys have passed it, and SQLite might start from its indexes again
    return rows.filter(pk__in=keys)


class Paginator(paginator.Paginator):
    def page(self, number: Any) -> paginator.Page:
        page = super().page(number)
        if self.count and isinstance(self.object_list, QuerySet):
            rows = self.object_list
            if self.count < SORTED_UP_TO and _order_of(rows) == ("pk",):
                rows = rows.order_by(F("pk") + 0)  # or PostgreSQL may walk the whole table by its key to find them
            page.object_list = _part(rows, slice(page.start_index() - 1, page.end_index()))
        return page


class _Rows(TableQuerysetData):
    def __getitem__(self, part: Any) -> Any:
        return _part(self.data, part) if isinstance(part, slice) else self.data[part]


def page_of(request: HttpRequest, rows: Any, per_page: int, *, by: str = "page", default: int = 1) -> paginator.Page:
    return Paginator(rows, per_page).get_page(request.GET.get(by, default))


def first_of(rows: QuerySet[Any], count: int) -> QuerySet[Any]:
    return _part(rows, slice(count))


def table_of(request: HttpRequest, table: type[Table], rows: QuerySet[Any], per_page: int) -> Table:
    """Sorted and paged as the address says."""
    return RequestConfig(request, paginate={"per_page": per_page}).configure(table(_Rows(rows)))
