"""Keeps the ids of deleted rows from being given out again."""

from typing import Any

from django.apps import apps
from django.db import connections

from inspection.models.trail import KeptPart


def reserve(using: str, **signal: Any) -> None:
    """After each `migrate`: one that rebuilds a table sets its counter back to the highest live id."""
    connection = connections[using]
    if KeptPart._meta.db_table not in connection.introspection.table_names():
        return
    tables = {model._meta.label: model._meta.db_table for model in apps.get_models()}
    highest: dict[str, int] = {}
    for ids in KeptPart.objects.using(using).values_list("highest_ids", flat=True):
        highest |= {label: max(pk, highest.get(label, 0)) for label, pk in ids.items() if pk and label in tables}
    with connection.cursor() as cursor:
        for label, pk in highest.items():
            for statement in STATEMENTS[connection.vendor]:
                cursor.execute(statement, {"table": tables[label], "id": pk})


STATEMENTS = {
    "sqlite": [
        "UPDATE sqlite_sequence SET seq = %(id)s WHERE name = %(table)s AND seq < %(id)s",
        "INSERT INTO sqlite_sequence SELECT %(table)s, %(id)s"
        " WHERE %(table)s NOT IN (SELECT name FROM sqlite_sequence)",
    ],
    "postgresql": [
        "SELECT setval(counter, %(id)s) FROM (SELECT pg_get_serial_sequence(%(table)s, 'id')::regclass AS counter) AS c"
        " WHERE COALESCE(pg_sequence_last_value(counter), 0) < %(id)s"
    ],
}
