"""Turns writes into entries, in the writes' own transaction.

It works beneath `save`, `delete`, `update` and `bulk_create`, so the code that edits needs to know nothing of it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Field, Model, QuerySet

from inspection.trail import actors, watched

ROWS_PER_ENTRY = 200
MOST_ROWS_WITH_VALUES = 20  # of those added or deleted at once; a change always has its values


Found = dict[str, Any]  # a row, by lookup
Changes = dict[str, list[Any]]
Fields = Sequence["Field[Any, Any]"]
Namings = dict[str, tuple[str, list[str]]]  # by field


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
        before = {found["pk"]: found for found in _values(model, which, fields)}
        yield
        changed, columns, related = [], [each.name for each in fields], _related(fields)
        for found in _values(model, list(before), fields, named=True):
            old = before[found["pk"]]
            if differing := [name for name in columns if old[name] != found[name]]:
                changes = {name: [_told(old, name, related), _told(found, name, related)] for name in differing}
                changed.append((found, changes))
        _write("changed", model, changed)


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
    _write("deleted", model, [(found, {name: [old, None] for name, old in values.items()}) for found, values in rows])


def added(model: type[Model], records: Sequence[Model]) -> None:
    inserted(model, {record.pk: vars(record) for record in records})


def inserted(model: type[Model], rows: Mapping[Any, Mapping[str, Any]]) -> None:
    """The new rows by their keys, each with its values by column."""
    if not rows or (actor := actors.current.get()) is None or watched.watch_of(model).is_given:
        return
    actor.just_added[model], keys = set(rows), list(rows)
    if parent := watched.watch_of(model).comes_with:
        field = getattr(model, parent).field
        new_parents = actor.just_added.get(field.related_model, set())
        keys = [key for key, row in rows.items() if row[field.attname] not in new_parents]
    whole = _whole(model, keys)
    _write("added", model, [(found, {name: [None, new] for name, new in values.items()}) for found, values in whole])


def note(action: str, record: Model) -> None:
    """For what is more than a write to one table."""
    if actors.current.get():
        _write(action, type(record), [(found, {}) for found in _values(type(record), [record.pk], [], named=True)])


def _whole(model: type[Model], which: Any) -> Iterator[tuple[Found, dict[str, Any]]]:
    """Each row with those of its values that are not the default."""
    keys = list(which.values_list("pk", flat=True)) if isinstance(which, QuerySet) else which
    fields = watched.fields_of(model) if len(keys) <= MOST_ROWS_WITH_VALUES else []
    defaults = {each.name: each.get_default() for each in fields if not watched.is_secret(each.name)}
    related = _related(fields)
    for found in _values(model, keys, fields, named=True) if keys else ():
        yield found, {name: told for name in defaults if (told := _told(found, name, related)) != defaults[name]}


def _related(fields: Fields) -> Namings:
    return {
        each.name: watched.naming_of(each.related_model, f"{each.name}__")
        for each in fields
        if isinstance(each.related_model, type)
    }


def _values(model: type[Model], which: Any, fields: Fields, *, named: bool = False) -> Iterable[Found]:
    """`named` rows also have their network, and all that their name is made of."""
    lookups = {"pk", *(each.name for each in fields)}
    lookups.update(*(naming for _name, naming in _related(fields).values()))
    if named:
        lookups.update([watched.network_path_of(model) or "pk", *watched.naming_of(model)[1]])
    return model._base_manager.filter(pk__in=which).order_by("pk").values(*lookups)


def _told(found: Found, name: str, related: Namings) -> Any:
    """A related record is told by its id and its name."""
    value = found[name]
    return {"id": value, "name": related[name][0].format_map(found)} if value and name in related else value


def _write(action: str, model: type[Model], written: Sequence[tuple[Found, Changes]]) -> None:
    if not (written and (actor := actors.current.get())):
        return
    by_network: defaultdict[int | None, list[dict[str, Any]]] = defaultdict(list)
    path, name_of = watched.network_path_of(model), watched.naming_of(model)[0].format_map
    secrets = {each.name for each in watched.fields_of(model) if watched.is_secret(each.name)}
    for found, changes in written:
        told = changes | {name: [None, None] for name in secrets & changes.keys()} if secrets else changes
        pk = found["pk"] if isinstance(found["pk"], int) else None  # a token's key is its digest, which is not kept
        by_network[found.get(path)].append({"id": pk, "name": name_of(found), "changes": told})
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
