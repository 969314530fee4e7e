"""Takes rows out of the database with all that depends on them, and puts them back as they were."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, models
from django.db.models.deletion import Collector
from django.utils.translation import gettext as _

from inspection.models.trail import Deletion, KeptPart

Tables = dict[type[models.Model], list[Any]]


class Packed(msgspec.Struct):
    rows: dict[str, list[dict[str, Any]]]  # by model
    links: list[tuple[str, str, Any, Any]]  # model, column, key and value, of the rows that stayed and lost a reference


def take(records: models.QuerySet[Any], deletion: Deletion) -> None:
    """Inside a transaction. Django's own collector says what goes, so a new model needs no mention here."""
    collector = Collector(DEFAULT_DB_ALIAS)
    collector.collect(records)
    keys: defaultdict[type[models.Model], set[Any]] = defaultdict(set)
    for model, instances in collector.data.items():
        keys[model] |= {each.pk for each in instances}
    for doomed in collector.fast_deletes:
        keys[doomed.model] |= set(doomed.values_list("pk", flat=True))
    rows = {model: list(model._base_manager.filter(pk__in=pks).values()) for model, pks in keys.items() if pks}
    links = [
        (field.model._meta.label, field.attname, pk, value)
        for (field, _blank), groups in collector.field_updates.items()
        for group in groups
        for pk, value in field.model._base_manager.filter(pk__in=group).values_list("pk", field.attname)
        if pk not in keys[field.model]
    ]
    packed = Packed({model._meta.label: each for model, each in rows.items()}, links)
    deletion.parts.create(
        packed=zlib.compress(msgspec.msgpack.encode(packed), 1),
        folders=[folder for model in rows for folder in _folders(model, rows[model])],
        highest_ids=_highest_ids(rows),
    )
    collector.delete()


def unpack(part: KeptPart) -> tuple[Tables, Packed]:
    packed = msgspec.msgpack.decode(zlib.decompress(part.packed), type=Packed)
    try:
        kinds = {apps.get_model(label): rows for label, rows in packed.rows.items()}
    except LookupError:
        raise _too_old() from None
    return {model: list(_instances(model, rows)) for model, rows in kinds.items()}, packed


def leave_out_orphans(tables: Tables) -> None:
    """A row whose parent has been deleted meanwhile ends as it would have then: unlinked, or gone."""
    is_settled = False
    while not is_settled:
        is_settled = True
        for model in tables:
            for field in _references(model):
                if not (lost := _lost(tables, field)):
                    continue
                is_settled, orphans = False, {row for row in tables[model] if getattr(row, field.attname) in lost}
                if field.null and field.remote_field.on_delete is not models.CASCADE:
                    for row in orphans:
                        setattr(row, field.attname, None)
                else:
                    tables[model] = [row for row in tables[model] if row not in orphans]


def put_back(tables: Tables, packed: Packed) -> None:
    """Inside a transaction, at whose end the references are checked."""
    for model, rows in tables.items():
        if any(getattr(each, "auto_now", False) or getattr(each, "auto_now_add", False) for each in model._meta.fields):
            for row in rows:
                row.save_base(raw=True, force_insert=True)  # raw keeps the times
        else:
            model._base_manager.bulk_create(rows, batch_size=500)
    back = {model: {row.pk for row in rows} for model, rows in tables.items()}
    known = {(model._meta.label, field.attname): field for model in apps.get_models() for field in _references(model)}
    holders = defaultdict(list)
    for label, column, pk, value in packed.links:
        if (field := known.get((label, column))) and value in back.get(_target(field), ()):
            holders[field, value].append(pk)
    for (field, value), pks in holders.items():
        field.model._base_manager.filter(pk__in=pks, **{field.attname: None}).update(**{field.attname: value})


def _instances(model: type[models.Model], rows: list[dict[str, Any]]) -> Iterator[models.Model]:
    """A column that is new takes its default, and one that is gone is dropped. Both at once may be a renaming."""
    fields = {each.attname: each for each in model._meta.fields}
    new, gone = fields.keys() - rows[0].keys(), rows[0].keys() - fields.keys()
    if new and (gone or any(not fields[name].null and fields[name].get_default() is None for name in new)):
        raise _too_old()
    for row in rows:
        yield model(**{name: fields[name].to_python(value) for name, value in row.items() if name in fields})


def _too_old() -> ValidationError:
    message = _(
        "An upgrade has changed how these records are stored. Only a backup from before it can bring them back."
    )
    return ValidationError(message, code="conflict")


def _references(model: type[models.Model]) -> list["models.ForeignKey[Any, Any]"]:
    return [field for field in model._meta.fields if isinstance(field, models.ForeignKey)]


def _target(field: "models.ForeignKey[Any, Any]") -> type[models.Model]:
    return field.target_field.model


def _lost(tables: Tables, field: "models.ForeignKey[Any, Any]") -> set[Any]:
    """The keys that cannot be referred to: gone, or taken where only one row may."""
    target = _target(field)
    outside = {getattr(row, field.attname) for row in tables[field.model]} - {None}
    outside -= {row.pk for row in tables.get(target, ())}
    lost = outside - set(target._base_manager.filter(pk__in=outside).values_list("pk", flat=True))
    if field.one_to_one:
        holders = field.model._base_manager.filter(**{f"{field.attname}__in": outside})
        lost |= set(holders.values_list(field.attname, flat=True))
    return lost


def _highest_ids(tables: Tables) -> dict[str, int]:
    highest: dict[str, int] = {}
    for model, rows in tables.items():
        columns = {model._meta.pk.attname: model} | {each.attname: _target(each) for each in _references(model)}
        for column, owner in columns.items():
            if isinstance(owner._meta.pk, models.AutoField):
                ids = [row[column] or 0 for row in rows]
                highest[owner._meta.label] = max(highest.get(owner._meta.label, 0), *ids)
    return highest


def _folders(model: Any, rows: list[dict[str, Any]]) -> list[str]:
    return [model(**row).folder for row in rows] if hasattr(model, "folder") else []
