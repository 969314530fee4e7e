"""Every route in the URL table, as an address. Tests and benchmarks walk it, so that none can be left out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.urls import URLResolver, get_resolver


def routes(patterns: list[Any] | None = None, prefix: str = "/") -> Iterator[tuple[str, str]]:
    """The name and the pattern of each."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield str(each.name), f"{prefix}{each.pattern}"


def address(pattern: str, records: Mapping[str, Any]) -> str:
    """`records` are by the noun that stands before an id. A missing one raises KeyError."""
    if pattern == "/api/v1/changes/":
        return f"{pattern}?survey={records['surveys'].pk}"
    pattern = re.sub(r"([\w-]+)/<(\w+:)?pk>", lambda found: f"{found[1]}/{records[found[1]].pk}", pattern)
    return re.sub("<.*?>", "0", pattern.replace("<kind>", "bridge"))
