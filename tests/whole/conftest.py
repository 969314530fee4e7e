"""These tests run the real `crackline serve`, with its workers, broker and scheduler."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import PASSWORD, USERNAME, Server
from detection.synthetic import to_jpeg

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

        def note(said):
            if said.type == "error" and "422" not in said.text:
                errors.append(f"{said.location['url']}: {said.text}")

        page.on("console", note)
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


@pytest.fixture
def survey(page):
    """Find an asset from the keyboard, open a survey of it, hand in a rendered photo and give its scale."""

    def carry_out(words, image, *, mm_per_px, day=None):
        page.keyboard.press("/")
        page.keyboard.type(words)
        expect(page.locator("asset-search").get_by_role("link")).to_have_count(1)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="New survey").click()
        page.get_by_label("Date").fill(str(day or ""))
        page.get_by_role("button", name="Open the survey").click()
        page.wait_for_url(re.compile(r"/surveys/\d+/$"))
        photo = {"name": f"{day or words}.jpg", "mimeType": "image/jpeg", "buffer": to_jpeg(image)}
        page.get_by_label("Choose photos").set_input_files(photo)
        expect(page.locator("#conditions")).to_contain_text("needs a scale")
        page.get_by_label("Millimetres per pixel").fill(str(mm_per_px))
        page.get_by_role("button", name="Set the scale").click()
        expect(page.locator("#conditions")).to_contain_text("PCI")

    return carry_out
