"""What the trail records: every field of every record in a network, unless it is said here to be the machine's."""

from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any

from django.db.models import Field, Model

WORKED_OUT = {"condition", "crack", "comparison", "crackchange", "comparing", "matching", "regrade"}
BOOKKEEPING = {"entry", "deletion", "upload", "batchfile", "demosite"}
PLUMBING = {
    *("id", "key", "network", "revision", "stale", "progress", "activity", "error", "queue", "urgency", "attempts"),
    *("lease", "lease_ends_at", "worker", "queued_at", "finished_at"),
}
SECRET = ("password", "token", "secret")
SCALE = "mm_per_px homography scale_source scale_uncertainty spacing_m lane_m"
PLACE = "station_m offset_m rotation_deg"


@dataclass(frozen=True)
class Watch:
    name: str = ""  # a format of lookups
    only: str | None = None
    but: str = ""
    comes_with: str = ""  # rows that are added along with this parent go without saying
    is_seeded: bool = False  # rows that are added in bulk are the defaults, and nobody's doing
    is_given: bool = False  # all its rows are, and people only change them
    network: str = ""  # for a model that has no `network_path`


WATCHES = {
    "analysis": Watch("{photo__name}: {method}", only="state", comes_with="photo"),
    "asset": Watch(but="remarks band gap grade index surveyed_on due_on ranked_on"),
    "assumptions": Watch("{kind}", is_given=True),
    "authtoken": Watch("{user__username}", only=""),
    "batch": Watch(but="name found path uploaded_by"),
    "defect": Watch("{photo__name}", but="photo step by at"),
    "exclusion": Watch("{photo__name}", only="outline ended"),
    "inventory": Watch(only="options imported_at"),
    "membership": Watch("{user__username}", only="role"),
    "modelversion": Watch("{method} {pk}", only="state in_use"),
    "offer": Watch("{photo__name}", only="answer"),
    "overruling": Watch("{photo__name} #{number}", only="since", network="photo__network"),
    "photo": Watch(only=f"survey section {SCALE} outline outline_by {PLACE} reviewed takes_proposals overlapping"),
    "plan": Watch(only="name money decided version"),
    "rating": Watch("{asset__name}", but="asset precision", comes_with="asset"),
    "reanalysis": Watch(only="state kind search methods only_unseen"),
    "report": Watch("{survey__asset__name}, {survey__date}", only="state"),
    "review": Watch("{photo__name} #{number}", only="verdict gauge_width_mm judged_rank distress state ended"),
    "revision": Watch("{survey__asset__name}, {survey__date}", only="number reason signed_by"),
    "schedule": Watch(but="next_at models_key"),
    "section": Watch("{asset__name}, {name}", but="asset", comes_with="asset"),
    "skippedfile": Watch(only="cause"),
    "survey": Watch("{asset__name}, {date}", but="asset matched_key dated_by"),
    "treatment": Watch(is_seeded=True),
    "user": Watch("{username}", only="username email password is_active is_superuser units wants_mail"),
    "workorder": Watch("{section__asset__name}, {section__name}", but="section before after ordered_by ordered_at"),
}


def is_watched(model: type[Model]) -> bool:
    return model._meta.model_name not in WORKED_OUT | BOOKKEEPING


def watch_of(model: type[Model]) -> Watch:
    return WATCHES.get(model._meta.model_name or "", Watch())


@cache
def fields_of(model: type[Model]) -> list["Field[Any, Any]"]:
    watch, fields = watch_of(model), [each for each in model._meta.fields if each.get_internal_type() != "BinaryField"]
    if watch.only is not None:
        return [each for each in fields if each.name in watch.only.split()]
    return [each for each in fields if each.name not in PLUMBING and each.name not in watch.but.split()]


@cache
def naming_of(model: type[Model], prefix: str = "") -> tuple[str, list[str]]:
    """The format of a row's name, and the lookups in it, as seen through a relation if there is a `prefix`."""
    name = (watch_of(model).name or ("{name}" if hasattr(model, "name") else "#{pk}")).replace("{", "{" + prefix)
    return name, [lookup for _text, lookup, *_how in Formatter().parse(name) if lookup]


def network_path_of(model: type[Model]) -> str:
    return getattr(model, "network_path", watch_of(model).network)


def is_secret(name: str) -> bool:
    return any(word in name for word in SECRET)
