"""An engineer takes a survey from the review queue to its signature, mostly by keyboard."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.server import wait_for
from detection.synthetic import Line, Look, draw_cracks, meander, surface, to_jpeg

SIZE = (1200, 800)


def cracked(seed, width_px):
    image = surface("concrete", SIZE[1], SIZE[0], seed=seed)
    way = meander(np.random.default_rng(seed), (100, 300), (1100, 300), leg_px=10, sway=0.004)
    draw_cracks(image, [Line.of(way, width_px)], Look(darkness=0.8, ragged=0.4))
    return to_jpeg(image)


def test_from_the_queue_to_a_signed_survey_and_its_revision(server, signed_in, on_photo):
    page = signed_in
    server.api("POST", "assets/", json={"network": 1, "kind": "bridge", "name": "B", "length_m": 30, "width_m": 9})
    server.api("POST", "surveys/", json={"asset": 1, "date": "2025-06-01"})
    for seed, width_px in enumerate([16, 7]):
        server.results(server.upload(f"deck-{seed}.jpg", cracked(seed, width_px), survey=1, mm_per_px=0.1))
    wait_for(lambda: server.api("GET", "analyses/?method=vgg16&state=done")["count"] == 2)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def click(*points):
        press("0")
        page.wait_for_timeout(600)
        for point in points:
            page.mouse.click(*on_photo(SIZE, *point))

    page.goto("/photos/1/")
    page.wait_for_function("() => document.querySelector('photo-viewer').isShowing")
    rows, title = page.locator("[data-crack]"), page.locator("h1")
    press("j", "x")
    expect(title).to_contain_text("No cracks found")
    press("u", "4")
    expect(title).to_contain_text("CS4")
    press("4", "t")
    expect(page.locator(".selected-crack")).to_contain_text("soundly sealed, so CS1")
    press("u")
    press("s")
    click((600, 300))
    expect(rows).to_have_count(2)
    press("Shift+J", "m")
    expect(rows).to_have_count(1)
    press("g")
    expect(page.get_by_label("Width by gauge")).to_be_focused()
    page.keyboard.type("9")
    press("Escape", "g")
    expect(page.get_by_label("Width by gauge")).to_be_focused()
    expect(page.get_by_label("Width by gauge")).to_have_value("")
    page.keyboard.type("0.5\n")
    expect(title).to_contain_text("CS2")

    press("d")
    click((200, 600), (500, 620))
    press("Enter")
    expect(rows).to_have_count(2)
    press("e")
    click((100, 500), (700, 500), (700, 750), (100, 750))
    press("Enter")
    expect(rows.last).to_contain_text("Not counted here")

    press("h")
    page.wait_for_function("() => document.querySelector('photo-viewer').overlay.heat.naturalWidth")
    press("b")
    expect(page.locator(".hint")).to_contain_text("Drag a box")
    page.mouse.move(*on_photo(SIZE, 400, 200))
    page.mouse.down()
    page.mouse.move(*on_photo(SIZE, 600, 400), steps=4)
    page.mouse.up()
    expect(page.locator(".hint")).to_contain_text("likely to hold a defect")

    press("Escape", "Space")
    expect(title).to_contain_text("deck-1.jpg")
    page.wait_for_function("() => document.querySelector('photo-viewer').isShowing")
    press("Space")
    page.get_by_role("button", name="Sign off").click()
    expect(page.locator("#sign-off")).to_contain_text("with 2 of 2 photos reviewed")
    expect(page.locator("photo-drop")).to_have_count(0)
    page.get_by_text("Correct this survey").click()
    page.get_by_label("Why it must be corrected").fill("A second gauge reading")
    page.get_by_role("button", name="Open a revision").click()
    expect(page.locator("#conditions")).to_contain_text("Provisional")

    page.goto("/photos/2/")
    page.get_by_role("button", name="Compare all methods").click()
    expect(page.locator("img.found")).to_have_count(6)
