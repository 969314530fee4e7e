"""Materials as files spell them."""

import re
from functools import lru_cache

from django.utils.translation import gettext as _

from inspection.intake.inventories.records import Entry
from inspection.models import Material

_MATERIALS = frozenset(Material.values)
# The first word that is known decides: "ASPH-GRVL" is asphalt, and "TURF/ASPH" is turf.
_WORDS = re.compile(
    r"""\b(?:(?P<prestressed>pre.?stress|post.?tension|psc\b)
    |(?P<asphalt>as[pf]|bit|tar|hma|blacktop|macadam|flexible|a[ap]?c\b)
    |(?P<concrete>con|pcc|beton|cement|rigid|r\.?c\b|jpcp|jrcp|crcp)
    |(?P<steel>steel)|(?P<timber>timber|wood)|(?P<masonry>masonry)
    |(?P<water>wat)|(?P<turf>turf|gras|grs|gre\b|sod\b|g\b)
    |(?P<unpaved>grav|grv|gvl|dirt|earth|soil|sand|san\b|clay|cla\b|coral|ice\b|snow|lat\b|laterite|unpaved|unsealed)
    |(?P<paved>pem\b|cop\b|com\b|composite|per\b|paved|sealed))""",
    re.IGNORECASE | re.VERBOSE,
)


@lru_cache(1000)
def meaning(text: str) -> str:
    """A material; or "water", "turf" or "unpaved"; "paved" if no more is said; "" if nothing is understood."""
    found = _WORDS.search(text.replace("_", " "))
    return (found and found.lastgroup) or ""


def read(entry: Entry, text: str) -> None:
    found = meaning(text)
    if found in _MATERIALS:
        entry.give(material=found)
    elif found in ("water", "turf", "unpaved"):
        entry.skipped = _("water") if found == "water" else _("turf") if found == "turf" else _("unpaved")
    elif text:
        entry.remarks["material"] = _("“%(text)s” is not one known material: check it.") % {"text": text[:40]}
