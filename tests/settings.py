"""The real settings, on a data folder of the tests' own. TEST_DATABASE_URL puts their records in PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("CRACKLINE_")]:
    del os.environ[name]
os.environ["CRACKLINE_DATA_DIR"] = tempfile.mkdtemp(prefix="crackline-tests-")
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["CRACKLINE_DATABASE_URL"] = url
atexit.register(shutil.rmtree, os.environ["CRACKLINE_DATA_DIR"], ignore_errors=True)

from inspection.settings import *  # noqa: E402, F403

os.environ.pop("CRACKLINE_DATABASE_URL", None)  # servers that tests start have their own
if not url:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "tests.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
