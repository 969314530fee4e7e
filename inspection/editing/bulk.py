"""Writing many rows at once. `bulk_create` spends ten times as long on each value as the database does."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

from inspection.trail import recording

Row = Mapping[str, Any]
Field: TypeAlias = "models.Field[Any, Any]"
PLAIN_TYPES = {str, int, float, bool, type(None)}  # which every database takes as they are


def insert(
    model: type[models.Model], rows: Sequence[Row], *, unique: Sequence[str] = (), update: Collection[str] = ()
) -> list[int]:
    """Returns the ids. Rows are by column, and a missing one takes its default; `auto_now` is not applied.

    Where a stored row has the same `unique` columns, its `update` columns are overwritten instead.
    """
    stored = model._base_manager.filter(**{f"{unique[0]}__in": {row[unique[0]] for row in rows}}) if unique else None
    known = set() if stored is None else set(stored.values_list("pk", flat=True))
    fields = [field for field in model._meta.fields if not field.primary_key]
    with recording.changing(model, known, update) if known else transaction.atomic(savepoint=False):
        ids = _write(model, rows, fields, unique, update)
        recording.inserted(model, {pk: row for pk, row in zip(ids, rows, strict=True) if pk not in known})
    return ids


def overwrite(model: type[models.Model], rows: Sequence[Row], update: Collection[str]) -> None:
    """Those columns of stored rows, each given whole with its id. `bulk_update` takes ten times as long."""
    fields = [field for field in model._meta.fields if field.attname in update or not field.null]
    with recording.changing(model, [row["id"] for row in rows], update):
        _write(model, rows, fields, ["id"], update)


def _write(
    model: type[models.Model], rows: Sequence[Row], fields: list[Field], unique: Sequence[str], update: Collection[str]
) -> list[int]:
    database = connections[DEFAULT_DB_ALIAS]
    quote = database.ops.quote_name
    columns = {field: _column(field, rows) for field in fields}
    fields = [field for field in fields if columns[field].count(None) < len(rows)]  # the rest are null unasked
    values = list(zip(*(columns[field] for field in fields), strict=True))
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(field.attname) for field in fields)}) VALUES"
    changes = ", ".join(f"{quote(name)} = EXCLUDED.{quote(name)}" for name in update)
    conflict = f"ON CONFLICT ({', '.join(map(quote, unique))}) DO UPDATE SET {changes}" if unique else ""
    marks, size = f"({','.join(['%s'] * len(fields))})", database.ops.bulk_batch_size(fields, values) or 1
    ids = []
    with database.cursor() as cursor:
        for batch in (values[start : start + size] for start in range(0, len(values), size)):
            cursor.execute(f"{head} {','.join([marks] * len(batch))} {conflict} RETURNING id", [*chain(*batch)])
            ids += [pk for (pk,) in cursor.fetchall()]
    return ids


def _column(field: Field, rows: Sequence[Row]) -> list[Any]:
    database, name, default = connections[DEFAULT_DB_ALIAS], field.attname, field.get_default()
    plain = {type(None)} if isinstance(field, models.JSONField) else PLAIN_TYPES
    values = [row.get(name, default) for row in rows]
    if plain.issuperset(map(type, values)):
        return values
    return [value if type(value) in plain else field.get_db_prep_save(value, database) for value in values]
