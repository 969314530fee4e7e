"""Django's checks for a public server, and the headers that go with them."""

import os
import subprocess
import sys

from django.urls import reverse

from inspection.middleware import VIEWER_STYLE

SERVED = """
from django.test import Client
client = Client(headers={"host": "127.0.0.1"})
print(client.get("/sign-in/").status_code, client.get("/healthz").status_code != 301)
print(client.get("/", secure=True)["Strict-Transport-Security"])
"""


def run_behind_https(settings, *arguments):
    command = [sys.executable, settings.PACKAGE_DIR.parent / "manage.py", *arguments]
    return subprocess.run(command, env=os.environ | {"CRACKLINE_HTTPS": "true"}, capture_output=True, text=True)


def test_check_deploy_is_clean(settings):
    checked = run_behind_https(settings, "check", "--deploy", "--fail-level", "WARNING")
    assert checked.stdout == "System check identified no issues (3 silenced).\n", checked.stderr


def test_only_the_health_check_is_answered_without_https(settings):
    served = run_behind_https(settings, "shell", "--verbosity", "0", "--command", SERVED)
    assert served.stdout.split() == ["301", "True", "max-age=15552000"], served.stderr


def test_the_one_allowed_style_is_still_the_viewers(settings):
    assert VIEWER_STYLE in (settings.PAGES_DIR / "static/vendor/openseadragon/openseadragon.min.js").read_bytes()


def test_pages_allow_no_inline_script_or_style(make, engineer):
    for url in (make.network.get_absolute_url(), reverse("sign-in"), "/nothing/"):
        policy = engineer.get(url)["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
