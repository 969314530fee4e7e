import numpy as np
from playwright.sync_api import expect

from detection.synthetic import to_jpeg


def test_a_large_networks_map_counts_every_asset_in_rings_and_a_photo_finds_its_own_among_them(
    server, signed_in, tmp_path
):
    page, file = signed_in, tmp_path / "bridges.csv"
    rows = (f"B{n},20,8,{50 + n % 7 / 1e4},{8 + n // 350 + n % 350 / 1e5}" for n in range(700))
    file.write_text("\n".join(["bridge id,length_m,width_m,lat,lon", *rows]))
    network = server.api("GET", "networks/")["results"][0]["name"]
    assert server.command("import_assets", str(file), "--network", network).returncode == 0

    page.goto("/networks/1/")
    rings = page.locator("network-map .cluster")
    expect(rings.first).to_be_visible()
    assert sum(map(int, rings.all_inner_texts())) == 700
    rings.first.click()
    expect(rings).to_have_count(0)

    server.results(server.upload("a.jpg", to_jpeg(np.full((200, 200, 3), 120, np.uint8)), network=1))
    page.goto("/networks/1/unfiled/")
    page.get_by_label("Select all 1").check()
    find, asset = page.get_by_label("Find by name or code"), page.get_by_label("Asset", exact=True)
    find.fill("B1")
    expect(asset.locator("option:checked")).to_have_text("111: type more")
    find.fill("b654")
    expect(asset.locator("option:checked")).to_contain_text("B654")
    expect(page.get_by_label("Section", exact=True)).to_contain_text("Deck")
    page.evaluate("async () => (await import('/static/js/live.js')).refresh()")
    page.get_by_role("button", name="File", exact=True).click()
    expect(page.locator(".heading")).to_contain_text("B654")
