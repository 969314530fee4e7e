"""These tests run the real `crackline serve`, with its workers, broker and scheduler."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import PASSWORD, USERNAME, Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
expect.set_options(timeout=60_000)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, lease_seconds=4, workers=2) as running:
        yield running
    log = running.log.read_text()
    assert not [line for line in log.splitlines() if re.search("ERROR|CRITICAL", line)], log


@pytest.fixture
def page(server):
    """A browser page whose console must stay free of errors."""
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, "The browser tests need Chromium or Chrome on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page, errors = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900}), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda said: said.type == "error" and "422" not in said.text and errors.append(said.text))
        yield page
        browser.close()
    assert errors == []


@pytest.fixture
def signed_in(server, page):
    """The page, as the first account, which the server's API client has too."""
    server.create_account()
    page.goto("/")
    page.fill("[name=username]", USERNAME)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    return page


@pytest.fixture
def on_photo(page):
    """Where a pixel of a photo is on the screen, while the whole photo is fitted and centred."""

    def where(size_px, x, y):
        box, (width, height) = page.locator("photo-viewer").bounding_box(), size_px
        zoom = min(box["width"] / width, box["height"] / height)
        return box["x"] + box["width"] / 2 + (x - width / 2) * zoom, box["y"] + box["height"] / 2 + (
            y - height / 2
        ) * zoom

    return where
