"""Prints, as JSON, what the installation in CRACKLINE_DATA_DIR holds and shows, after migrating it as `serve` does.

python -m tests.upgrade.figures
"""

import hashlib
import html
import json
import os
import re

import django


def digest(values):
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=plain).encode()).hexdigest()[:16]


def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def rows():
    """A digest of each column, so that a later version may add tables and columns."""
    from django.apps import apps

    found = {}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.app_label in ("inspection", "knox") and model._meta.model_name != "worker":
            names = [field.attname for field in model._meta.concrete_fields]
            table = sorted(model._base_manager.values("pk", *names), key=lambda row: str(row["pk"]))
            for name in names if table else ():
                found[f"{model._meta.model_name}.{name}"] = f"{len(table)}:{digest([row[name] for row in table])}"
    return found


def files():
    from django.core.files.storage import default_storage

    from inspection.backups import stored

    found = {}
    for path in (path for folder in default_storage.listdir("")[0] for path in stored.walk(folder)):
        with default_storage.open(path) as file:
            found[path] = hashlib.sha256(file.read()).hexdigest()
    return found


def grades():
    from inspection.grading.cracks import graded_cracks
    from inspection.models import Condition, Photo

    found = {f"condition {each.pk}": [each.band, each.gap, each.index] for each in Condition.objects.all()}
    for photo in Photo.objects.exclude(analysis=None):
        found[f"photo {photo.pk}"] = [
            [each.crack.number, each.status, each.severity and each.severity.level.rank]
            for each in graded_cracks(photo)
        ]
    return found


def signed():
    from inspection.models import Revision

    return {f"revision {each.pk}": [str(each.signed_by), each.figures] for each in Revision.objects.all()}


def pages(password):
    """Each main page's heading, to each account that signs in with the password."""
    from django.test import Client
    from django.urls import reverse

    from inspection.models import Asset, Condition, Network, Photo, Section, Survey, User, WorkOrder
    from inspection.models.plans import Plan

    names = {
        Network: ("overview", "assets", "history", "priorities", "work-orders", "plans"),
        Asset: ("asset",),
        Section: ("section",),
        Survey: ("survey", "survey-growth"),
        Condition: ("condition",),
        Photo: ("photo",),
        WorkOrder: ("work-order",),
        Plan: ("plan",),
    }
    found = {}
    for user in User.objects.filter(is_active=True):
        client = Client(headers={"host": "localhost"})
        assert client.post(reverse("sign-in"), {"username": user.username, "password": password}).status_code == 302
        for model, routes in names.items() if user.is_superuser else [(Network, ["overview"])]:
            for url in (reverse(route, args=[each.pk]) for each in model.objects.all() for route in routes):
                response = client.get(url)
                heading = re.search("<h1.*?</h1>", response.text, re.DOTALL)
                words = html.unescape(re.sub("<.*?>", " ", heading[0])).split() if heading else []
                found[f"{user} {url}"] = [response.status_code, " ".join(words)]
    return found


def main(password):
    os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
    django.setup()
    django.core.management.call_command("migrate", verbosity=0)
    found = {"rows": rows(), "files": files(), "grades": grades(), "signed": signed()}
    return found | {"pages": pages(password)} if password else found


if __name__ == "__main__":
    print(json.dumps(main(os.environ.get("STORED_PASSWORD")), indent=1, sort_keys=True))
