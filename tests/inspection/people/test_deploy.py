"""Django's checks for a public server, and the headers that go with them."""

import os
import subprocess
import sys

from django.urls import reverse

from inspection.middleware import VIEWER_STYLE

SERVED = """
from django.core.management import call_command
from django.test import Client
call_command("migrate", verbosity=0)
client = Client(headers={"host": "127.0.0.1"})
print(client.get("/sign-in/").status_code, client.get("/healthz").status_code in (200, 503))
print(client.get("/", secure=True)["Strict-Transport-Security"])
"""


def run_behind_https(settings, folder, *arguments):
    command = [sys.executable, settings.PACKAGE_DIR.parent / "manage.py", *arguments]
    variables = os.environ | {"CRACKLINE_HTTPS": "true", "CRACKLINE_DATA_DIR": str(folder)}
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def test_check_deploy_is_clean(settings, tmp_path):
    checked = run_behind_https(settings, tmp_path, "check", "--deploy", "--fail-level", "WARNING")
    assert checked.stdout == "System check identified no issues (3 silenced).\n", checked.stderr


def test_only_the_health_check_is_answered_without_https(settings, tmp_path):
    served = run_behind_https(settings, tmp_path, "shell", "--verbosity", "0", "--command", SERVED)
    assert served.stdout.split() == ["301", "True", "max-age=15552000"], served.stderr


def test_the_one_allowed_style_is_still_the_viewers(settings):
    assert VIEWER_STYLE in (settings.PAGES_DIR / "static/vendor/openseadragon/openseadragon.min.js").read_bytes()


def test_pages_allow_no_inline_script_or_style(make, engineer):
    for url in (make.network.get_absolute_url(), reverse("sign-in"), "/nothing/"):
        policy = engineer.get(url)["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
