"""The model and the query set whose every write passes the trail."""

from collections.abc import Iterable
from typing import Any, TypeVar

from django.db import models

from inspection.trail import recording, watched

Row = TypeVar("Row", bound=models.Model)


class RecordedQuerySet(models.QuerySet[Row]):
    def update(self, **values: Any) -> int:
        with recording.changing(self.model, self.values("pk"), values):
            return super().update(**values)

    def bulk_create(self, objs: Iterable[Row], *args: Any, **options: Any) -> list[Row]:
        rows = list(objs)
        known = [row.pk for row in rows if row.pk]
        new = [] if watched.watch_of(self.model).is_seeded else [row for row in rows if not row.pk]
        with recording.adding(self.model, new), recording.changing(self.model, known, options.get("update_fields", ())):
            return super().bulk_create(rows, *args, **options)

    def delete(self) -> tuple[int, dict[str, int]]:
        with recording.deleting(self.model, self):
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]


class Recorded(models.Model):
    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        with recording.saving(self, options.get("update_fields")):
            super().save(**options)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with recording.deleting(type(self), [self.pk]):
            return super().delete(*args, **options)
