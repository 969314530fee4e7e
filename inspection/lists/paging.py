from typing import Any

from django.core import paginator
from django.db.models import QuerySet
from django.http import HttpRequest


class Paginator(paginator.Paginator):
    """Finds a page's keys first, and then its rows, so that the database sorts and skips keys, not whole rows."""

    def page(self, number: Any) -> paginator.Page:
        page, rows = super().page(number), self.object_list
        if self.num_pages > 1 and isinstance(rows, QuerySet) and isinstance(page.object_list, QuerySet):
            keys, rows = list(page.object_list.values_list("pk", flat=True)), rows.all()
            rows.query.clear_where()  # the keys have passed it, and SQLite might start from its indexes again
            page.object_list = rows.filter(pk__in=keys)
        return page


def page_of(request: HttpRequest, rows: Any, per_page: int) -> paginator.Page:
    return Paginator(rows, per_page).get_page(request.GET.get("page"))
