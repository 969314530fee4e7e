from playwright.sync_api import expect


def test_the_demo_loads_shows_growth_fits_a_phone_and_goes_again(server, signed_in):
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

    page.set_viewport_size({"width": 375, "height": 700})
    network = page.url.removeprefix(server.url)
    lists = [
        network + name
        for name in ("", "assets/", "priorities/", "unfiled/", "review/", "models/", "settings/", "assets/new/road/")
    ]
    for url in [
        *lists,
        "/assets/6/",
        "/surveys/24/",
        "/photos/1/?crack=1",
        "/conditions/1/",
        "/photos/1/methods/",
        "/account/",
    ]:
        assert page.goto(url, wait_until="load").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, url

    page.goto(network)
    page.get_by_role("link", name="Remove the demo").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#welcome")).to_be_visible()
    assert server.api("GET", "photos/")["count"] == 0
    assert not list((server.data / "files").rglob("*.jpg"))
