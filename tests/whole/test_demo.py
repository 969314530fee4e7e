from playwright.sync_api import expect

from tests.whole.walking import faults_on, pages_of, records_around


def test_the_demo_loads_shows_growth_has_no_faulty_page_and_goes_again(server, signed_in):
    page = signed_in
    page.get_by_role("button", name="Load the demo network").click()
    expect(page.locator(".demo-strip")).to_contain_text("made up")
    assert "is ready" in server.command("demo").stdout
    expect(page.locator("#priorities li").first).to_contain_text("Safety")
    expect(page.locator("#attention")).to_contain_text("Cracks found, needs a scale")

    assets = {asset["code"]: asset for asset in server.api("GET", "assets/")["results"]}
    assert {asset["band"] for asset in assets.values()} == {"good", "fair", "poor", "unknown"}
    for code in ("DEMO-B1", "DEMO-RW1", "DEMO-R1"):
        lengths = {}
        for condition in server.api("GET", f"conditions/?asset={assets[code]['id']}")["results"]:
            lengths.setdefault(condition["date"], []).extend(row["length_m"] for row in condition["quantities"])
        first, *_, last = map(sum, lengths.values())
        assert last > 1.2 * first, code

    photos = [photo for page_number in (1, 2) for photo in server.api("GET", f"photos/?page={page_number}")["results"]]
    assert {"typed", "card", "rig", ""} == {photo["scale_source"] for photo in photos}
    assert {"person", "position"} == {photo["placed_by"] for photo in photos}
    assert {survey["is_signed"] for survey in server.api("GET", "surveys/")["results"]} == {True, False}

    expect(page.locator("#worse")).to_contain_text("new or have grown")
    expect(page.locator("#due")).to_contain_text("overdue")
    (checked,) = [work for work in server.api("GET", "work-orders/")["results"] if work["after"]]
    assert checked["seals"] and checked["has_helped"]
    plans = server.api("GET", "plans/")["results"]
    assert len(plans) == 2 and all(plan["summary"]["works"] for plan in plans)
    assert not any(server.api("GET", f"plans/{plan['id']}/")["is_outdated"] for plan in plans)

    network = page.url.removeprefix(server.url)
    page.locator("#worse").get_by_role("link", name="Before and after").first.click()
    page.locator("#pairs .stretched-link").first.click()
    expect(page.locator("#changes")).to_contain_text("Grown")
    photo = page.url.split("/")[-3]
    page.goto(network + "worse/")
    expect(page.locator("tbody")).to_contain_text("Demo Highway")
    expect(page.locator("tbody")).not_to_contain_text("Demo Mill Lane")

    urls = list(pages_of(server, records_around(server, page, server.api("GET", f"photos/{photo}/"))))
    assert {"/api/v1/docs/", "/operations/", f"/photos/{photo}/growth/"} < set(urls)
    states = [f"{network}plans/?compare=1&compare=2", f"/work-orders/{checked['id']}/", f"/photos/{photo}/?crack=1"]
    assert faults_on(page, [*urls, *states, "/search/?q=demo", "/networks/1/"]) == []

    page.goto(network)
    page.get_by_role("link", name="Remove the demo").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#welcome")).to_be_visible()
    assert server.api("GET", "photos/")["count"] == 0
    assert not list((server.data / "files").rglob("*.jpg"))
