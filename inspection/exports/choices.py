"""The filter and the order of a list's page, which its download keeps."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django_filters import FilterSet
from django_tables2 import Table

from inspection.exports.scope import Scope


class Choice:
    """For a list that has none."""

    def fields(self) -> dict[str, forms.Field]:
        return {}

    def sorts(self) -> list[str]:
        return []

    def fits(self, scope: Scope) -> bool:
        """False if a filter names something that this record does not have."""
        return True

    def kept(self, query: QueryDict) -> QueryDict:
        """Not the page's number: a download covers them all."""
        kept = QueryDict(mutable=True)
        for name in [*self.fields(), *["sort"] * bool(self.sorts())]:
            if query.get(name):
                kept.setlist(name, query.getlist(name))
        return kept


class Filtered(Choice):
    def __init__(self, filters: type[FilterSet], table: type[Table] | None = None) -> None:
        self.filters, self.table = filters, table

    def fields(self) -> dict[str, forms.Field]:
        return {name: each.field for name, each in self.filters.base_filters.items()}

    def sorts(self) -> list[str]:
        return [column.name for column in self.table([]).columns.iterorderable()] if self.table else []

    def of(self, scope: Scope, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = self.filters(scope.query, rows).qs
        return self.table(rows, order_by=scope.query.getlist("sort") or None).data.data if self.table else rows
