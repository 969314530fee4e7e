"""Turns writes into entries, in the writes' own transaction.

It works beneath `save`, `delete`, `update` and `bulk_create`, so the code that edits needs to know nothing of it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Field, Model, QuerySet

from inspection.trail import actors, watched

ROWS_PER_ENTRY = 200
MOST_ROWS_WITH_VALUES = 20  # of those added or deleted at once; a change always has its values


@dataclass
class Row:
    network: int | None
    name: str
    values: dict[str, Any]


Changes = dict[str, list[Any]]


def is_on(model: type[Model]) -> bool:
    return actors.current.get() is not None and watched.is_watched(model)


@contextmanager
def changing(model: type[Model], which: Any, names: Collection[str] | None = None) -> Iterator[None]:
    """`which` holds the keys of the rows, and `names` are the fields that may change."""
    fields = [each for each in watched.fields_of(model) if names is None or {each.name, each.attname} & set(names)]
    if not (fields and is_on(model)):
        yield
        return
    with transaction.atomic(savepoint=False):
        before = _read(model, which, fields)
        yield
        found = []
        for pk, row in _read(model, list(before), fields).items():
            old = before[pk].values
            if changes := {name: [old[name], new] for name, new in row.values.items() if not _same(old[name], new)}:
                found.append((pk, row, changes))
        _write("changed", model, found)


@contextmanager
def adding(model: type[Model], records: Sequence[Model]) -> Iterator[None]:
    if not (records and is_on(model)):
        yield
        return
    with transaction.atomic(savepoint=False):
        yield
        added(model, records)


def saving(record: Model, names: Collection[str] | None) -> AbstractContextManager[None]:
    """A fresh instance that was given a row's key overwrites that row."""
    model, is_new = type(record), record.pk is None
    if record._state.adding and not is_new and is_on(model):
        is_new = not model._base_manager.filter(pk=record.pk).exists()
    return adding(model, [record]) if is_new else changing(model, [record.pk], names)


@contextmanager
def deleting(model: type[Model], which: Any) -> Iterator[None]:
    """What goes with the rows is not listed."""
    if not is_on(model):
        yield
        return
    with transaction.atomic():
        deleted(model, which)
        yield


def deleted(model: type[Model], which: Any) -> None:
    """Call it while the rows are still there."""
    rows = _whole(model, which)
    _write("deleted", model, [(pk, row, {name: [old, None] for name, old in row.values.items()}) for pk, row in rows])


def added(model: type[Model], records: Sequence[Any]) -> None:
    if not records or (actor := actors.current.get()) is None or watched.watch_of(model).is_given:
        return
    actor.just_added[model] = {record.pk for record in records}
    if parent := watched.watch_of(model).comes_with:
        new_parents = actor.just_added.get(getattr(model, parent).field.related_model, set())
        records = [record for record in records if getattr(record, f"{parent}_id") not in new_parents]
    rows = _whole(model, [record.pk for record in records])
    _write("added", model, [(pk, row, {name: [None, new] for name, new in row.values.items()}) for pk, row in rows])


def note(action: str, record: Model) -> None:
    """For what is more than a write to one table."""
    if actors.current.get():
        _write(action, type(record), [(pk, row, {}) for pk, row in _read(type(record), [record.pk], []).items()])


def _whole(model: type[Model], which: Any) -> Iterator[tuple[Any, Row]]:
    """Each row with those of its values that are not the default."""
    keys = list(which.values_list("pk", flat=True)) if isinstance(which, QuerySet) else which
    fields = watched.fields_of(model) if len(keys) <= MOST_ROWS_WITH_VALUES else []
    defaults = {each.name: each.get_default() for each in fields if not watched.is_secret(each.name)}
    for pk, row in _read(model, keys, fields).items():
        row.values = {name: row.values[name] for name, default in defaults.items() if row.values[name] != default}
        yield pk, row


def _same(old: Any, new: Any) -> bool:
    """A related record is the same under a new name."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys() == {"id", "name"}:
        return bool(old["id"] == new["id"])
    return bool(old == new)


def _read(model: type[Model], which: Any, fields: Sequence["Field[Any, Any]"]) -> dict[Any, Row]:
    network = watched.network_path_of(model)
    related = {each.name: each.related_model for each in fields if isinstance(each.related_model, type)}
    lookups = {"pk", network or "pk", *watched.naming_of(model)[1], *(each.name for each in fields)}
    lookups |= {f"{name}__{lookup}" for name, other in related.items() for lookup in watched.naming_of(other)[1]}
    rows = {}
    for found in model._base_manager.filter(pk__in=which).order_by("pk").values(*lookups):
        values = {each.name: found[each.name] for each in fields}
        for name, other in related.items():
            values[name] = found[name] and {"id": found[name], "name": _name(other, found, f"{name}__")}
        rows[found["pk"]] = Row(found.get(network), _name(model, found), values)
    return rows


def _name(model: type[Model], found: dict[str, Any], prefix: str = "") -> str:
    name, lookups = watched.naming_of(model)
    return name.format_map({lookup: found[prefix + lookup] for lookup in lookups})


def _write(action: str, model: type[Model], found: Sequence[tuple[Any, Row, Changes]]) -> None:
    if not (found and (actor := actors.current.get())):
        return
    by_network: defaultdict[int | None, list[dict[str, Any]]] = defaultdict(list)
    for pk, row, changes in found:
        told = {name: [None, None] if watched.is_secret(name) else pair for name, pair in changes.items()}
        # A token's key is its digest, so only serial numbers are kept.
        by_network[row.network].append({"id": pk if isinstance(pk, int) else None, "name": row.name, "changes": told})
    for network, rows in by_network.items():
        for start in range(0, len(rows), ROWS_PER_ENTRY):
            some = rows[start : start + ROWS_PER_ENTRY]
            apps.get_model("inspection", "Entry").objects.create(
                network_id=network,
                who=actors.who(),
                via=actor.via,
                action=action,
                kind=model._meta.model_name or "",
                names="\n".join(row["name"] for row in some),
                records=some,
            )
