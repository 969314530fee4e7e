import hashlib
import signal

import pytest
from playwright.sync_api import expect

from benchmarks.field import hand_in, open_section, originals, phone, sign_in, until, write_photos
from benchmarks.field_link import Link
from benchmarks.server import PASSWORD

SAFE = "All photos are safe on the server"
KEPT = "async () => (await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()))).flat().map((kept) => kept.url)"  # noqa: E501


@pytest.fixture
def link(server):
    with Link(server.port) as relay:
        yield relay


@pytest.fixture
def page(server, link):
    """A phone at a bridge's first span, ready for use offline."""
    with phone(link.url) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        open_section(server, page)
        loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        needed = {f"{link.url}/networks/1/field/", *(url for url in loaded if url.endswith((".js", ".css")))}
        until(page, lambda: needed <= set(page.evaluate(KEPT)))
        yield page
    assert errors == []


def digests(paths):
    return sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)


def shoot_offline(page, link, photos):
    link.cut()
    page.set_input_files("#choose", photos)
    expect(page.locator(".outbox-why")).to_contain_text("No connection")


def test_a_hundred_photos_arrive_once_each_through_five_cuts_and_a_reload(server, tmp_path):
    photos = write_photos(tmp_path, 100, megapixels=0.03)
    for path in photos:  # several pieces each, yet quick to analyse
        path.write_bytes(path.read_bytes() + bytes(400_000))
    got = hand_in(server, photos)
    assert (len(set(got.sent)), got.cuts, got.surveys) == (100, 5, 1)
    assert got.held == got.sent


def test_the_page_opens_offline_and_an_upload_goes_on_after_the_server_is_killed(server, link, page, tmp_path):
    photos = write_photos(tmp_path, 2, megapixels=0.03)
    photos[0].write_bytes(photos[0].read_bytes() + bytes(size := 8_000_000))
    shoot_offline(page, link, photos[:1])
    page.goto("/networks/1/field/")
    expect(page.locator(".outbox-count")).to_have_text("1 not yet on the server")
    page.get_by_role("link", name="Mill Bridge").tap()
    page.locator("#visit .choices a").nth(1).tap()
    page.set_input_files(".shutter .camera input", photos[1])
    expect(page.locator(".standing")).to_contain_text("1 on this phone")

    link.is_up = True
    until(page, lambda: link.bytes_sent > size / 2 and (link.cut() or True))
    children = server.descendants()
    for process in (server.process, *children):
        process.send_signal(signal.SIGKILL)
    server.process.wait()
    assert 0 < max(part.stat().st_size for part in server.data.glob("uploads/*.part")) < size
    server.__enter__()
    link.is_up = True
    expect(page.locator(".outbox-count")).to_have_text(SAFE)
    assert originals(server) == digests(photos)
    assert link.bytes_sent < 1.3 * size
    sections = {photo["name"]: photo["section"] for photo in server.api("GET", "photos/")["results"]}
    assert sections == {photos[0].name: 1, photos[1].name: 2}
    expect(page.locator(".advice")).to_contain_text("Needs a scale")
    page.set_input_files("#choose", photos[1])
    expect(page.locator(".outbox-why")).to_contain_text("1 had been uploaded before")


def test_unsent_photos_outlast_the_session_and_go_only_as_their_owner(server, link, page, tmp_path):
    script = f"from inspection.models import User; User.objects.create_superuser('other', password={PASSWORD!r})"
    assert server.command("shell", "-c", script).returncode == 0
    photos = write_photos(tmp_path, 1, megapixels=0.03)
    shoot_offline(page, link, photos)
    page.context.clear_cookies()
    link.is_up = True
    page.reload()
    expect(page.locator("#outbox")).to_contain_text("1 not yet on the server")
    expect(page.locator("#outbox")).to_contain_text("You are signed out")

    page.get_by_role("link", name="Sign in again").tap()
    sign_in(page, "other")
    expect(page.locator(".outbox-others")).to_contain_text("1 taken by engineer")
    expect(page.locator(".standing")).to_contain_text("Not covered yet")
    page.locator(".person summary").tap()
    page.get_by_role("button", name="Sign out").tap()
    page.wait_for_url("**/sign-in/")
    assert [url for url in page.evaluate(KEPT) if "/static/" not in url] == []
    assert server.api("GET", "photos/")["count"] == 0

    page.goto("/networks/1/field/")
    sign_in(page)
    expect(page.locator(".outbox-count")).to_have_text(SAFE)
    assert originals(server) == digests(photos)


def test_a_refused_photo_stays_with_its_cause_and_one_that_the_phone_cannot_store_is_said_so(
    server, link, page, tmp_path
):
    cut, orphan, unstored = write_photos(tmp_path, 3, megapixels=0.03)
    cut.write_bytes(cut.read_bytes()[:3000])
    page.set_input_files("#choose", cut)
    expect(page.locator(".outbox-refused")).to_contain_text("truncated")
    page.reload()
    with page.expect_download() as saved:
        page.locator(".outbox-refused").get_by_role("button", name="Save").tap()
    assert saved.value.path().read_bytes() == cut.read_bytes()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove").tap()

    shoot_offline(page, link, orphan)
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') } }")
    page.locator(".back").tap()
    page.locator("#visit .choices a").nth(1).tap()
    page.set_input_files("#choose", unstored)
    expect(page.get_by_role("alert")).to_contain_text("could not store 1")
    server.session.delete(f"{server.url}/api/v1/sections/1/", headers=server._csrf()).raise_for_status()
    link.is_up = True
    page.get_by_role("button", name="Send without its asset").tap()
    expect(page.locator(".outbox-count")).to_have_text(SAFE)
    assert originals(server) == digests([orphan, unstored])
