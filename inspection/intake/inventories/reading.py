"""A file's rows as entries: one each, whatever is wrong with it."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from inspection.intake.inventories import columns, mapped, nbi, ourairports, places, sources
from inspection.intake.inventories.layers import LayerError, Source
from inspection.intake.inventories.records import Entry, Options, Summary

Reader = mapped.Reader | nbi.Reader | ourairports.Reader


def read(content: bytes, options: Options) -> tuple[Summary, list[Entry]]:
    """Raises if the file cannot be read at all. What other options could settle is the summary's `problem`."""
    try:
        source = sources.read(content, options.layer)
    except LayerError as error:
        return Summary(problem=" ".join(error.messages), layers=error.layers), []
    summary = Summary(format=source.format, layers=source.layers)
    try:
        reader = _reader(source, options, summary)
    except ValidationError as error:
        summary.problem = " ".join(error.messages)
        return summary, []
    if not source.table.rows:
        raise ValidationError(_("The file has a header, but no rows."))
    summary.format = reader.format
    entries = [Entry(row.line) for row in source.table.rows]
    for entry, row in zip(entries, source.table.rows, strict=True):
        try:
            reader.read(entry, row)
        except ValidationError as error:
            entry.rejected = " ".join(error.messages)
    source.table.rows.clear()  # the table and its columns hold each other, so it would outlive this call
    if isinstance(reader, mapped.Reader):
        places.flag_strays(entries)
    _fold_repeats(entries)
    return summary, entries


def identity(entry: Entry) -> tuple[str, str, float]:
    """Its code; or without one, its name and chainage."""
    values = entry.values
    if "code" in values:
        return values["code"], "", 0
    return "", values.get("name") or values.get("designator", ""), values.get("start_m", 0)


def _reader(source: Source, options: Options, summary: Summary) -> Reader:
    """A format that is known is read as such, unless the person has mapped its columns."""
    table = source.table
    if not options.columns:
        if all(map(table.column, nbi.NEEDED)):
            return nbi.Reader(table)
        if all(map(table.column, ourairports.NEEDED)):
            return ourairports.Reader(table)
    summary.header = [name for name in table.header if name]
    mapping = columns.match(table, options)
    summary.columns, summary.units = {name: column.name for name, column in mapping.columns.items()}, mapping.units
    mapping.check()
    return mapped.Reader(source, mapping, options.kind)


def _fold_repeats(entries: list[Entry]) -> None:
    """A row that agrees with an earlier one on its asset may add ratings. One that disagrees is rejected."""
    firsts: dict[object, Entry] = {}
    for entry in entries:
        if entry.skipped or entry.rejected:
            continue
        if not any((key := identity(entry))[:2]):
            entry.rejected = _("It has neither a code nor a name.")
            continue
        first = firsts.setdefault(key, entry)
        ratings = entry.ratings if first is entry else first.ratings + entry.ratings
        if len({rated[:2] for rated in ratings}) < len(set(ratings)):
            entry.rejected = _("It gives another rating for a date that line %(line)d has.") % {"line": first.line}
        elif first is entry:
            continue
        elif all(first.values.get(name) == value for name, value in entry.values.items()):
            first.ratings, entry.skipped = ratings, _("repeats an earlier row's asset")
        else:
            same = _("Line %(line)d has the same code, with other values.")
            nameless = _("Line %(line)d has the same name, with other values. Give each a code.")
            entry.rejected = (same if key[0] else nameless) % {"line": first.line}
