"""A second survey, its growth and a finished work order, by what a new user sees."""

import re
from datetime import date, timedelta

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from detection.synthetic import Site, render_site
from tests.whole.using import figure_in

MM_PER_PX = 2


def check_that_the_slider_lays_one_photo_exactly_over_the_other(page):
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


def test_a_second_survey_shows_growth_and_leads_to_a_finished_work_order(server, signed_in, survey):
    page, site, today = signed_in, Site("road_asphalt", "longitudinal", 3, 1200, 900, MM_PER_PX), date.today()
    server.api("POST", "assets/", json={"network": 1, "kind": "road", "name": "Lane", "length_m": 100, "width_m": 7})
    then, now = render_site(site, age=0.3, visit=0), render_site(site, age=1, visit=1)
    expect(page.get_by_role("link", name="Choose an asset to survey")).to_be_visible()
    survey("lane", np.rot90(then.image).copy(), mm_per_px=MM_PER_PX, day=today - timedelta(400))
    survey("lane", now.image, mm_per_px=MM_PER_PX, day=today - timedelta(30))
    expect(page.locator("#growth").get_by_role("link", name="Grown 1")).to_be_visible()

    page.get_by_role("link", name="Overview").click()
    page.locator("#worse").get_by_role("link", name="Before and after").click()
    page.locator("#pairs").get_by_role("link", name=".jpg").click()
    crack = page.locator("[data-crack='1']")
    expect(crack).to_contain_text("Grown")
    added_m = (now.cracks[0].length_px - then.cracks[0].length_px) * MM_PER_PX / 1000
    assert 0.6 * added_m < figure_in(crack, r"At least ([\d.]+)\smm") / 1000 < 1.1 * added_m
    check_that_the_slider_lays_one_photo_exactly_over_the_other(page)
    crack.get_by_role("button", name="Not growth").click()
    expect(page.locator("#changes")).to_contain_text("Not growth, says engineer.")
    page.get_by_role("button", name="Take back").click()
    expect(crack).to_contain_text("Grown")

    page.get_by_role("link", name="What to repair").click()
    drawn_m = sum(line.length_px for line in now.cracks) * MM_PER_PX / 1000
    seen_m = figure_in(page.locator("#priority"), r"From ([\d.]+)\sm in the 4.32\sm² seen")
    to_seal_m = figure_in(page.locator("#priority"), r"About (\d+)\sm in the section")
    assert (seen_m, to_seal_m) == (pytest.approx(drawn_m, rel=0.2), pytest.approx(seen_m * 700 / 4.32, rel=0.01))
    page.get_by_role("row", name="Seal the cracks").get_by_role("link", name="Order").click()
    page.get_by_label("Assigned to").fill("Sealing crew")
    page.get_by_label("Due").fill(str(today + timedelta(20)))
    page.get_by_role("button", name="Order it").click()
    expect(page.get_by_role("row", name="Sealing crew")).to_contain_text(f"{3 * to_seal_m + 1000:,.0f} USD")
    page.get_by_role("link", name="Overview").click()
    page.locator("#due").get_by_role("link", name="Lane").click()
    page.get_by_label("Actual cost").fill("2,450")
    page.get_by_role("button", name="Mark as finished").click()
    expect(page.get_by_role("row", name="Sealing crew")).to_contain_text(re.compile(r"2,450\sUSD.*Finished", re.DOTALL))

    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#worse")).to_contain_text("It has been repaired since.")
    expect(page.locator("#priorities")).to_contain_text("Nothing is ranked")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("row", name=str(today.year))).to_contain_text("1 work · 2,450 USD")
