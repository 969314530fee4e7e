from datetime import date

from playwright.sync_api import expect

from detection.synthetic import Site, render_site, to_jpeg


def test_a_manager_makes_steers_copies_and_compares_a_plan(server, signed_in):
    page, year = signed_in, date.today().year
    page.goto("/networks/1/plans/")
    expect(page.locator(".blank")).to_contain_text("No plan yet")
    road = {"network": 1, "kind": "road", "name": "Road", "length_m": 100, "width_m": 7}
    survey = server.api("POST", "surveys/", json={"asset": server.api("POST", "assets/", json=road)["id"]})["id"]
    jpeg = to_jpeg(render_site(Site("road_asphalt", "mixed", 2, 400, 400), age=1, visit=0).image)
    server.results(server.upload("a.jpg", jpeg, survey=survey, section=1, mm_per_px=2))

    page.get_by_role("link", name="New plan").click()
    page.fill("[name=road_0]", "500,000")
    page.get_by_role("button", name="Work it out").click()
    works = page.locator("#works tbody")
    expect(page.locator("plan-chart canvas")).to_be_visible()

    def change(name):
        works.locator("summary").click()
        works.get_by_role("button", name=name).click()

    change(f"Force into {year + 3}")
    expect(works).to_contain_text("Forced")
    page.get_by_role("button", name="Save as a copy").click()
    expect(page.locator("h1")).to_have_text("Plan 1 (copy)")
    page.get_by_role("link", name="Decided").click()
    page.wait_for_url("**show=decided")
    change("Exclude")
    expect(works).to_contain_text("Excluded")

    page.goto("/networks/1/plans/?compare=1")
    page.get_by_label("Compare Plan 1 (copy)").click()
    expect(page.get_by_role("row", name="Works 1 0", exact=True)).to_be_visible()
