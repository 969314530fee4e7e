"""The main job in a real browser, on rendered photos."""

from datetime import datetime

from playwright.sync_api import expect

from benchmarks.server import PASSWORD, USERNAME
from detection.synthetic import Site, render_site, to_jpeg

DECK = Site("bridge_concrete", "longitudinal", 5, width_px=1500, height_px=1100, mm_per_px=0.1, worst_width_mm=1.8)
SIZE = DECK.width_px, DECK.height_px


def photo(year, age):
    jpeg = to_jpeg(render_site(DECK, age=age, visit=year).image, taken_at=datetime(year, 6, 1, 10))
    return {"name": f"deck-{year}.jpg", "mimeType": "image/jpeg", "buffer": jpeg}


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(page.get_by_role("button", name=name, exact=True)).first.click()


def test_from_first_account_to_ranking(server, page, on_photo):
    page.goto(server.first_account_link)
    for name, text in {"username": USERNAME, "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", text)
    click(page, "Create the account")

    page.get_by_text("Add an asset", exact=True).click()
    click(page, "Bridge")
    for label, text in {"Name": "Mill Bridge", "Length (m)": "30", "Width (m)": "9"}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.locator("place-picker .leaflet-control-scale").wait_for()
    page.locator("place-picker").click()
    click(page, "Save")

    click(page, "New survey")
    click(page, "Open the survey")
    recent = photo(2025, 1)
    broken = recent | {"name": "cut.jpg", "buffer": recent["buffer"][:9000]}
    page.set_input_files("[type=file]", [broken, recent, recent | {"name": "copy.jpg"}])
    expect(page.locator("photo-drop .summary")).to_have_text("1 of 3 stored, 1 already here, 1 refused")
    expect(page.locator("photo-drop .refused")).to_contain_text("truncated")
    expect(page.locator(".photo")).to_contain_text("Cracks found, needs a scale")
    expect(page.locator("h1")).to_have_text("Survey of 1 Jun 2025")

    page.locator(".photo a").click()
    expect(page.locator("#crack-1")).to_contain_text("px")
    page.wait_for_function("() => document.querySelector('photo-viewer').isShowing")
    click(page, "Click two points")
    page.mouse.click(*on_photo(SIZE, 200, 500))
    page.mouse.click(*on_photo(SIZE, 1200, 500))
    page.get_by_label("Distance between the points (mm)").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator("#crack-1")).to_contain_text("CS3")
    assert abs(float(page.input_value("[name=mm_per_px]")) - 0.1) < 0.001

    truth = render_site(DECK, age=1, visit=2025).cracks[0].points
    page.mouse.click(*on_photo(SIZE, *min(truth, key=lambda point: abs(point[1] - 550))))
    expect(page.locator(".selected-crack")).to_contain_text("is over 1.27 mm, so CS3")
    expect(page.locator("tr[aria-current]")).to_contain_text("CS3")
    for key, word in ("x", "Rejected"), ("u", "CS3"):
        page.keyboard.press(key)
        expect(page.locator("tr[aria-current]")).to_contain_text(word)

    click(page, "Overview")
    page.set_input_files("[type=file]", photo(2022, 0.2))
    expect(page.locator("#unfiled .photo")).to_contain_text("Cracks found, needs a scale")
    click(page, "File them")
    page.get_by_label("Select all 1").check()
    page.get_by_label("Asset").select_option(label="Mill Bridge")
    click(page, "File")
    expect(page.locator("h1")).to_have_text("Survey of 1 Jun 2022")
    page.get_by_label("Millimetres per pixel").fill("0.1")
    click(page, "Set the scale")
    expect(page.locator("#conditions")).to_contain_text("CS2")

    click(page, "Mill Bridge")
    expect(page.locator("#history tbody tr td:nth-child(2)")).to_contain_text(["CS3", "CS2"])
    expect(page.locator("history-chart canvas")).to_have_count(2)
    page.locator("[data-place]").click()
    page.locator("crack-map").click()
    expect(page.locator("crack-map .picture path.tone-3")).to_be_visible()
    assert abs(server_photo(page)["station_m"] - 15) < 0.5

    click(page, "Overview")
    expect(page.locator("#priorities li")).to_contain_text(["CS3 cracking seen"])
    expect(page.locator("network-map .label")).to_contain_text("Mill Bridge")


def server_photo(page):
    return page.request.get("/api/v1/photos/?sort=taken").json()["results"][-1]
