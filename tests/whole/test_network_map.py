from playwright.sync_api import expect


def test_a_large_networks_map_counts_every_asset_in_rings_that_open(server, signed_in, tmp_path):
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
