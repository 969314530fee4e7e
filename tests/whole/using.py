"""What a user does on the pages, by the words that they show."""

import re

from playwright.sync_api import expect


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(page.get_by_role("button", name=name, exact=True)).first.click()


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def figure_in(where, pattern):
    """The number that the pattern's group finds, in a text or in a part of the page once that shows it."""
    if not isinstance(where, str):
        expect(where).to_contain_text(re.compile(pattern))
        where = where.inner_text()
    return float(re.search(pattern, where)[1].replace(",", ""))


def import_assets(page, text, *, count, then_open):
    page.get_by_text("Add an asset", exact=True).first.click()
    click(page, "Import from a file")
    page.get_by_label("File", exact=True).set_input_files(file("inventory.csv", text.encode()))
    click(page, "Preview")
    page.get_by_role("button", name=f"Import {count} asset").click()
    click(page, then_open)
    expect(page.locator("h1")).to_contain_text(then_open)


def open_survey(page):
    click(page, "New survey")
    click(page, "Open the survey")
    page.wait_for_url(re.compile(r"/surveys/\d+/$"))


def wait_for_viewer(page):
    page.wait_for_function("() => document.querySelector('photo-viewer')?.isShowing")
