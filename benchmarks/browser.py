import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.server import Server


@contextmanager
def desktop(server: Server) -> Iterator[Page]:
    """Chromium, signed in as the server's client is."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
        page.context.add_cookies(
            [{"name": each.name, "value": each.value or "", "url": server.url} for each in server.session.cookies]
        )
        yield page
