"""A road network from its import to next year's budget, by what a new user sees."""

from datetime import date

from playwright.sync_api import expect

from detection.synthetic import Site, render_site
from tests.whole.using import click, file

SITE = Site("road_asphalt", "longitudinal", 3, 1200, 900, 2)  # its PCI is a little over 70
ROADS = b"""Road ID,Road name,Route,Length (m),Width (m),Surface,AADT
R1,Mill Lane,C12,400,6,asphalt,900
R2,Station Road,B1049,300,7,asphalt,10000
R3,Fen Drove,C14,200,5,asphalt,200
"""


def test_a_road_network_goes_from_import_to_next_years_budget(signed_in, survey):
    page, year = signed_in, date.today().year
    totals, works = page.locator("#totals dd"), page.locator("#works tbody tr")

    def follow(name):
        click(page, name)
        page.wait_for_load_state()

    def change(name):
        works.locator("summary").first.click()
        works.get_by_role("button", name=name).click()

    follow("Import your inventory")
    page.locator("[type=file]").set_input_files(file("roads.csv", ROADS))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import 3 assets").click()
    expect(page.locator("main")).to_contain_text("Imported")
    image = render_site(SITE, age=1, visit=1).image
    for words, photo in ("mill", image), ("b1049", image[::-1].copy()):
        survey(words, photo, mm_per_px=2)

    follow("Repairs")
    follow("Costs and curves")
    follow("Patch and seal the surface")
    page.get_by_label("Unit cost").fill("6")
    page.get_by_role("button", name="Save").click()
    follow("Priorities")
    station, mill = 300 * 7 * 6 + 3000, 400 * 6 * 6 + 3000
    expect(page.locator("[data-figure=cost]")).to_have_text([f"{station:,} USD", f"{mill:,} USD"])

    follow("Budgets")
    follow("New plan")
    expect(page.locator("main")).to_contain_text("1 asset is not graded")
    page.get_by_label(str(year)).fill("0")
    page.get_by_label(str(year + 1)).fill("20,000")
    page.get_by_label(str(year + 2)).fill("0")
    page.get_by_role("button", name="Work it out").click()
    expect(totals.nth(1)).to_have_text(f"{station:,} USDof 20,000 USD")
    expect(works).to_contain_text(["Station Road"])
    expect(totals.last).to_contain_text(f"{mill:,} USD and whatever the 1 asset left out needs")
    expect(page.locator("#heading")).to_contain_text("2 sections' grades are provisional")
    expect(page.locator("plan-chart canvas")).to_be_visible()
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert str(station) in download.value.path().read_text().splitlines()[1]

    page.get_by_role("button", name="Save as a copy").click()
    expect(page.locator("h1")).to_have_text("Plan 1 (copy)")
    follow("Unfunded 1")
    expect(works).to_contain_text(["Mill Lane"])
    change(f"Force into {year + 1}")
    expect(totals.nth(1)).to_contain_text(f"{mill:,} USD")
    follow("Decided 1")
    expect(works).to_contain_text(["Forced"])
    change("Exclude")
    expect(totals.nth(1)).to_contain_text(f"{station:,} USD")

    page.goto("/networks/1/plans/?compare=1")
    page.get_by_label("Compare Plan 1 (copy)").click()
    expect(page.get_by_role("row", name="Forced, deferred or excluded 0 1")).to_be_visible()
