"""Reading one moment of the database, and copying all rows from one database to another of either kind."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models.functions import Cast
from django.db.utils import ConnectionHandler

from inspection.backups.archive import BackupError
from inspection.editing.bulk import PLAIN_TYPES

FILE_ALIAS = ATTACHED = "backup"
ROWS_AT_ONCE = 200


def tables() -> list[type[models.Model]]:
    return [each for each in apps.get_models(include_auto_created=True) if each._meta.managed and not each._meta.proxy]


def check_current() -> None:
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        place = "the database" if settings.IS_TEAM else settings.DATA_DIR
        raise BackupError(f"There is no Crackline data in {place}. Is CRACKLINE_DATA_DIR set?")
    if is_newer(DEFAULT_DB_ALIAS) or executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise BackupError("Another version of Crackline last served this data. Use that version.")


def is_newer(alias: str) -> bool:
    loader = MigrationExecutor(connections[alias]).loader
    squashed = {name for each in loader.disk_migrations.values() for name in each.replaces}
    applied = {name for name in loader.applied_migrations if name[0] in loader.migrated_apps}
    return bool(applied - loader.disk_migrations.keys() - squashed)


def migrate(alias: str) -> None:
    call_command("migrate", database=alias, verbosity=0)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the same moment. Unlike `atomic`, it holds up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")
            cursor.execute("SELECT count(*) FROM sqlite_master")  # the first read fixes the moment
        else:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', '0', true)")
    try:
        yield
    finally:
        connection.connection.rollback()


@contextmanager
def opened(path: Path) -> Iterator[str]:
    """An SQLite file as a database of Django's. Gives its alias."""
    handler = ConnectionHandler({DEFAULT_DB_ALIAS: {}, FILE_ALIAS: {**settings.SQLITE, "NAME": path, "OPTIONS": {}}})
    connections[FILE_ALIAS] = handler[FILE_ALIAS]
    try:
        yield FILE_ALIAS
    finally:
        connections[FILE_ALIAS].close()
        del connections[FILE_ALIAS]


def export(path: Path) -> None:
    """Write the open snapshot to a new SQLite file."""
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        return
    with opened(path) as alias:
        migrate(alias)
        with copying(DEFAULT_DB_ALIAS, alias):
            replace_rows(DEFAULT_DB_ALIAS, alias)


@contextmanager
def copying(source: str, target: str) -> Iterator[None]:
    """A transaction of the target, at whose end the foreign keys are checked. SQLite reads SQLite by itself."""
    with ExitStack() as stack:
        if connections[source].vendor == connections[target].vendor == "sqlite":
            cursor = stack.enter_context(connections[target].cursor())
            cursor.execute(f"ATTACH %s AS {ATTACHED}", [str(connections[source].settings_dict["NAME"])])
            stack.callback(cursor.execute, f"DETACH {ATTACHED}")
        with transaction.atomic(target):
            yield


def replace_rows(source: str, target: str) -> None:
    """Call it while `copying`."""
    for model in tables():
        try:
            _copy_table(model, connections[source], connections[target])
        except DatabaseError as error:
            raise BackupError(f"The table {model._meta.db_table} could not be copied: {error}") from error
        # Not the highest id left: a deleted record may come back under its own, and old links must not find another.
        if model._meta.auto_field and (last := _last_id(model, connections[source])):
            _set_last_id(model, connections[target], last)


def _copy_table(model: type[models.Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """In plain SQL, since saving would renew time stamps."""
    fields, quote = [each for each in model._meta.local_concrete_fields if not each.generated], target.ops.quote_name
    table, columns = quote(model._meta.db_table), ", ".join(quote(str(each.column)) for each in fields)
    with target.cursor() as cursor, target.wrap_database_errors:
        cursor.execute(f"DELETE FROM {table}")
        if source.vendor == target.vendor == "sqlite":
            cursor.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {ATTACHED}.{table}")
        elif target.vendor == "sqlite":
            insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
            rows = _rows(model, fields, source, target)
            while some := list(islice(rows, ROWS_AT_ONCE)):  # Django would keep all that an iterator gave it
                cursor.executemany(insert, some)
        else:
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in _rows(model, fields, source, target):
                    copy.write_row(row)


def _rows(
    model: type[models.Model], fields: list[Any], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> Iterator[list[Any]]:
    """JSON travels as text, which keeps its null from SQL's."""
    text: Any = models.TextField()
    read = [Cast(each.attname, text) if isinstance(each, models.JSONField) else each.attname for each in fields]
    for row in models.QuerySet(model, using=source.alias).order_by().values_list(*read).iterator(ROWS_AT_ONCE):
        yield [
            value if type(value) in PLAIN_TYPES else field.get_db_prep_save(value, target)
            for field, value in zip(fields, row, strict=True)
        ]


def _last_id(model: type[models.Model], database: BaseDatabaseWrapper) -> int | None:
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [table, model._meta.pk.column])
        last: int | None = cursor.fetchone()[0]
    return last


def _set_last_id(model: type[models.Model], database: BaseDatabaseWrapper, last: int) -> None:
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])
