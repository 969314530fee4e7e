from playwright.sync_api import expect

from benchmarks.server import wait_for
from detection.synthetic import Site, render_site, to_jpeg


def test_an_open_page_takes_a_colleagues_change_and_keeps_what_is_being_typed(server, page):
    server.create_account()
    page.context.add_cookies([{"name": c.name, "value": c.value, "url": server.url} for c in server.session.cookies])
    road = {"network": 1, "kind": "road", "name": "Road", "length_m": 1000, "width_m": 7}
    survey = server.api("POST", "surveys/", json={"asset": server.api("POST", "assets/", json=road)["id"]})["id"]
    jpeg = to_jpeg(render_site(Site("road_asphalt", "mixed", 2, 400, 400), age=1, visit=0).image)
    server.results(server.upload("a.jpg", jpeg, survey=survey, section=1, mm_per_px=2))

    page.goto("/photos/1/")
    page.locator("#placement summary").click()
    page.fill("[name=rotation_deg]", "90")
    server.api("PATCH", "photos/1/", json={"section": 2, "station_m": 700})
    expect(page.locator("[name=station_m]")).to_have_value("700")
    page.get_by_role("button", name="Save the place").click()
    wait_for(lambda: server.api("GET", "photos/1/")["rotation_deg"] == 90)
    assert (server.api("GET", "photos/1/")["section"], server.api("GET", "photos/1/")["station_m"]) == (2, 700)

    page.goto("/assets/1/")
    page.on("dialog", lambda question: question.accept() if "Section 2 to Section 1" in question.message else None)
    page.locator("crack-map .picture").hover()
    page.mouse.down()
    page.mouse.move(400, page.locator("crack-map .picture").bounding_box()["y"] + 40, steps=5)
    page.mouse.up()
    assert wait_for(lambda: page.wait_for_timeout(50) or server.api("GET", "photos/1/")["section"] == 1, seconds=20)
