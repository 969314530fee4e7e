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
    slider = page.url
    changes = page.get_by_role("link", name="Changes", exact=True).get_attribute("href")
    page.goto(network + "worse/")
    expect(page.locator("tbody")).to_contain_text("Demo Highway")
    expect(page.locator("tbody")).not_to_contain_text("Demo Mill Lane")

    page.set_viewport_size({"width": 375, "height": 700})
    lists = ("", "assets/", "priorities/", "unfiled/", "review/", "models/", "settings/", "assets/new/road/")
    repairs = ("worse/", "history/", "work-orders/", "assumptions/", "plans/new/", "plans/?compare=1&compare=2")
    for url in [
        *(network + name for name in lists + repairs),
        slider,
        changes,
        "/plans/1/",
        f"/work-orders/{checked['id']}/",
        f"/sections/{checked['section']}/",
        f"/sections/{checked['section']}/work-orders/new/",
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
