import re

import cv2
import numpy as np
from playwright.sync_api import expect

from detection.synthetic import Site, render_site, to_jpeg


def test_the_slider_lays_the_earlier_photo_exactly_over_the_later(server, signed_in):
    page, site = signed_in, Site("road_asphalt", "longitudinal", 3, 1200, 900, 2)
    road = server.api(
        "POST", "assets/", json={"network": 1, "kind": "road", "name": "Road", "length_m": 100, "width_m": 7}
    )
    turned = np.rot90(render_site(site, age=0.3, visit=0).image).copy()
    for day, image in ("2023-05-01", render_site(site, age=1, visit=1).image), ("2022-05-01", turned):
        survey = server.api("POST", "surveys/", json={"asset": road["id"], "date": day})["id"]
        server.upload(f"{day}.jpg", to_jpeg(image), survey=survey, section=1, mm_per_px=2)

    page.goto("/surveys/1/")
    page.locator("#growth").get_by_role("link", name="Grown 1").click()
    page.get_by_role("link", name="2023-05-01.jpg").last.click()
    expect(page.locator("[data-crack='1']")).to_contain_text(re.compile("Grown.*longer", re.DOTALL))

    slider, box = page.get_by_role("slider"), page.locator("before-after").bounding_box()
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value("55")
    page.mouse.move(box["x"] + 0.55 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert abs(page.locator(".earlier").bounding_box()["width"] - box["width"] / 4) < 3

    def flipped():
        page.keyboard.press("f")
        page.wait_for_timeout(1000)
        shot = np.frombuffer(page.locator("before-after").screenshot(), np.uint8)
        return cv2.imdecode(shot, cv2.IMREAD_GRAYSCALE)[100:-100, 100:-100].astype(np.float32)

    page.keyboard.press("c")
    page.keyboard.press("+")
    then, now = flipped(), flipped()
    shift_px, response = cv2.phaseCorrelate(then, now)
    assert np.abs(then - now).mean() > 1
    assert (np.hypot(*shift_px) < 1.5, response > 0.2) == (True, True)

    page.get_by_role("button", name="Not growth").first.click()
    expect(page.locator("#changes")).to_contain_text("Not growth, says engineer.")
