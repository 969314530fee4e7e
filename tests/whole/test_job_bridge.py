"""A new user takes a bridge from an inventory file to a signed report, on rendered photos."""

from datetime import datetime

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from benchmarks.server import PASSWORD, USERNAME
from detection.synthetic import Site, render_site, to_jpeg
from tests.whole.using import click, figure_in, file, import_assets, open_survey, wait_for_viewer

NBI = """\
STATE_CODE_001,STRUCTURE_NUMBER_008,FEATURES_DESC_006A,FACILITY_CARRIED_007,LAT_016,LONG_017,MAIN_UNIT_SPANS_045,\
STRUCTURE_LEN_MT_049,DECK_WIDTH_MT_052,DECK_COND_058,SUBSTRUCTURE_COND_060,DATE_OF_INSPECT_090,DECK_STRUCTURE_TYPE_107
02,9001,'MILL CREEK','NORTH ROAD',61120000,149540000,1,30,9,6,4,718,1
02,9002,'SALT RIVER','SOUTH ROAD',61130000,149550000,2,60,9,8,8,718,1
"""
BRIDGE = "NORTH ROAD over MILL CREEK"
DECK = Site("bridge_concrete", "longitudinal", 5, width_px=1500, height_px=1100, mm_per_px=0.1, worst_width_mm=1.8)
SIZE = DECK.width_px, DECK.height_px


def test_a_bridge_from_inventory_to_signed_report(server, page, on_photo):
    page.goto(server.first_account_link)
    for name, text in {"username": USERNAME, "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", text)
    click(page, "Create the account")

    import_assets(page, NBI, count=2, then_open=BRIDGE)
    expect(page.locator("#ratings")).to_contain_text("6 of 9, satisfactory (Jul 2018)")
    open_survey(page)
    expect(page.locator("#advice")).to_contain_text("needs 0.102 mm/px or finer")
    step = page.locator("#steps [aria-current]")

    deck = render_site(DECK, age=1, visit=2025)
    jpeg = to_jpeg(deck.image, taken_at=datetime(2025, 6, 1, 10))
    files = [file("cut.jpg", jpeg[:9000]), file("deck.jpg", jpeg), file("copy.jpg", jpeg)]
    page.get_by_label("Choose photos").set_input_files(files)
    expect(page.locator("photo-drop .summary")).to_have_text("1 of 3 stored, 1 already here, 1 refused")
    expect(page.locator("photo-drop .refused")).to_contain_text("truncated")
    expect(page.locator(".photo")).to_contain_text("Cracks found, needs a scale")
    expect(page.locator("h1")).to_have_text("Survey of 1 Jun 2025")
    expect(step).to_contain_text("0 of 1 scaled")

    click(page, "Open it")
    expect(page.locator("#crack-1")).to_contain_text("px")
    wait_for_viewer(page)
    click(page, "Click two points")
    page.mouse.click(*on_photo(SIZE, 200, 500))
    page.mouse.click(*on_photo(SIZE, 1200, 500))
    page.get_by_label("Distance between the points (mm)").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator("#crack-1")).to_contain_text("CS3")
    assert float(page.input_value("[name=mm_per_px]")) == pytest.approx(DECK.mm_per_px, rel=0.01)

    page.mouse.click(*on_photo(SIZE, *min(deck.cracks[0].points, key=lambda point: abs(point[1] - 550))))
    expect(page.locator(".selected-crack")).to_contain_text("is over 1.27 mm, so CS3")
    for key, word in ("x", "Rejected"), ("u", "CS3"):
        page.keyboard.press(key)
        expect(page.locator("tr[aria-current]")).to_contain_text(word)
    page.get_by_role("button", name="All is right").click()
    expect(step).to_contain_text("Sign-off")

    click(page, "Crack map and history")
    page.get_by_role("button", name="Place").click()
    page.locator("crack-map").click()
    expect(page.locator("crack-map .picture path.tone-3")).to_be_visible()
    click(page, "Its photos and report")

    row = page.locator("#conditions tbody tr")
    widest_mm = figure_in(row, r"([\d.]+)\smm\s*Widest crack")
    assert widest_mm == pytest.approx(DECK.mm_per_px * max(line.max_width_px for line in deck.cracks), rel=0.2)
    assert figure_in(row, r"([\d.]+)\sm²") == pytest.approx(0.15 * 0.11, rel=0.03)
    click(page, "Sign off")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the PDF").click(timeout=60_000)
    expect(step).to_have_count(0)

    text = " ".join(" ".join(each.extract_text() for each in PdfReader(download.value.path()).pages).split())
    assert "rovisional" not in text
    for said in (
        BRIDGE,
        f"Revision 1, signed by {USERNAME}",
        "The worst grade is “CS3”, in Deck.",
        f"{widest_mm:g} mm Widest crack",
        "NBI substructure 4 of 9, poor (Jul 2018)",
    ):
        assert said in text
    assert figure_in(text, r"station ([\d.]+)\sm") == pytest.approx(15, abs=0.5)

    click(page, "Assets")
    page.get_by_text("Add an asset", exact=True).click()
    click(page, "Bridge")
    for label, typed in {"Name": "Not in the inventory", "Length (m)": "30", "Width (m)": "9"}.items():
        page.get_by_label(label, exact=True).fill(typed)
    page.locator("place-picker .leaflet-control-scale").wait_for()
    page.locator("place-picker").click()
    click(page, "Save")
    expect(page.locator("h1")).to_contain_text("Not surveyed")

    click(page, "Overview")
    expect(page.locator("network-map .label", has_text="Not in the inventory")).to_be_visible()
    expect(page.locator("#priorities")).to_contain_text("CS3 cracking seen")
