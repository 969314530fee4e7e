import io
import json

import pytest
from django.core.management import call_command

from inspection.jobs import processes


@pytest.fixture
def run(make, tmp_path, monkeypatch):
    """Imports a file into the network by the command, and returns its JSON."""
    monkeypatch.setattr(processes, "is_served", lambda: True)

    def run(content, *options):
        (path := tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_assets", path, "--network", "ours", "--json", *options, stdout=(out := io.StringIO()))
        receipt = json.loads(out.getvalue())
        assert receipt["rows"] == sum(receipt[n] for n in ("created", "updated", "unchanged", "skipped", "rejected"))
        return receipt | {"said": {each["line"]: " ".join(each["notes"]) for each in receipt["problems"]}}

    return run
