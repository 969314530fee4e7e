"""schemathesis against every operation, on real records. `API_EXAMPLES=100` makes it a longer run."""

import os
import re

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from knox.models import AuthToken
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from inspection.models import User

EXAMPLES = int(os.environ.get("API_EXAMPLES", 2))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
schemathesis.openapi.media_type("application/offset+octet-stream", st.binary(max_size=9))
NOUNS = {
    **{name: f"{name}s" for name in ("network", "asset", "section", "survey", "photo")},
    "from_treatment": "treatments",
}


@pytest.fixture
def headers(db):
    for signal in signals.request_started, signals.request_finished:
        signal.disconnect(close_old_connections)
    yield {"Authorization": f"Token {AuthToken.objects.create(User.objects.create_superuser('tester'))[1]}"}
    for signal in signals.request_started, signals.request_finished:
        signal.connect(close_old_connections)


def aim(case, records):
    """Whole ids become those of real records, so that a request gets past the first lookup."""
    if "id" in (case.path_parameters or {}):
        case.path_parameters["id"] = records[re.search(r"([\w-]+)/\{id\}", case.path)[1]].pk
    for name in NOUNS.keys() & case.body if isinstance(case.body, dict) else ():
        if type(case.body[name]) is int:
            case.body[name] = records[NOUNS[name]].pk


def test_no_operation_breaks_or_strays_from_the_schema(records, headers, monkeypatch):
    monkeypatch.setattr("django.core.files.storage.FileSystemStorage.delete", lambda *_: None)  # rows are rolled back
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers=headers)
    failures, statuses = {}, []
    for operation in (result.ok() for result in schema.get_all_operations()):
        for mode in GenerationMode:
            try:
                statuses += fuzz(operation, mode, records, headers)
            except BaseException as error:
                if not type(error).__name__.startswith(("Skip", "Unsatisfiable")):  # nothing to get wrong
                    failures[operation.label] = "\n".join(map(str, getattr(error, "exceptions", [error])))
    assert not failures, "\n\n".join(f"{label}: {text}" for label, text in failures.items())
    assert sum(status < 300 for status in statuses) > len(statuses) / 5


def fuzz(operation, mode, records, headers):
    statuses = []

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=HealthCheck,
    )
    @given(operation.as_strategy(generation_mode=mode))
    def one(case):
        aim(case, records)
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        statuses.append(response.status_code)
        case.validate_response(response, checks=CHECKS)

    one()
    return statuses
