"""A new user takes a runway from an inventory file and drone photos to a PCI, on rendered photos."""

from collections import Counter
from datetime import datetime

import pytest
from playwright.sync_api import expect

from detection.synthetic import Site, render_site, to_jpeg
from inspection.condition import curves, pci_from_deducts
from tests.whole.using import click, figure_in, file, import_assets, open_survey, wait_for_viewer

RUNWAYS = """\
id,airport_ident,length_ft,width_ft,surface,le_ident,le_latitude_deg,le_longitude_deg,he_ident,he_latitude_deg,\
he_longitude_deg
1,XMPL,3283,100,ASP,36,40,-100,18,40.009,-100
2,XMPL,2000,80,TURF,09,,,27,,
"""
MM_PER_PX, SIZE = 2, (1200, 900)
SEEN_M2 = SIZE[0] * SIZE[1] * (MM_PER_PX / 1000) ** 2
LINEAR_CRACKING, LOW, MEDIUM, LOW_TO_MM = 48, 1, 2, 6


def flown(name, distress, seed, latitude):
    """Straight down from 3 m, heading north. Also its true metres of cracking by severity."""
    shot = render_site(Site("runway_asphalt", distress, seed, *SIZE, MM_PER_PX, 14), age=0.6, visit=1)
    camera = {"focal_px": 3000 / MM_PER_PX, "altitude_m": 3, "tilt_deg": 0, "heading_deg": 0}
    jpeg = to_jpeg(shot.image, taken_at=datetime(2025, 6, 1, 10), position=(latitude, -100), **camera)
    lengths_m = Counter()
    for line in shot.cracks:
        lengths_m[MEDIUM if line.mean_width_px * MM_PER_PX > LOW_TO_MM else LOW] += line.length_px * MM_PER_PX / 1000
    return file(name, jpeg), lengths_m


def test_a_runway_from_drone_photos_to_a_pci(signed_in):
    page = signed_in
    import_assets(page, RUNWAYS, count=1, then_open="XMPL 36/18")
    open_survey(page)
    cracked, lengths_m = flown("south.jpg", "transverse", 1, 40.001)
    sound, elsewhere = flown("middle.jpg", "none", 2, 40.0045)[0], flown("elsewhere.jpg", "none", 3, 41)[0]
    page.get_by_label("Choose photos").set_input_files([cracked, sound, elsewhere])
    expect(page.locator("#steps")).to_contain_text("3 of 3 analysed")

    expect(page.locator("#strays")).to_contain_text("1 photo was taken far from this asset")
    click(page, "Move to Unfiled")
    expect(page.locator(".photo")).to_have_count(2)
    click(page, "Use the drone's altitude")

    def row(name):
        return page.locator("#conditions tr", has_text=name)

    index = r"(\d+) \(\d+–\d+\)"
    deducts = [
        curves.deduct("airfield_ac", LINEAR_CRACKING, rank, 30.48 * m / SEEN_M2) for rank, m in lengths_m.items()
    ]
    by_hand = pci_from_deducts(deducts, family="airfield_ac")
    pci = figure_in(row("36 end"), index)
    assert pci == pytest.approx(by_hand, abs=4)
    assert figure_in(row("36 end"), r"([\d.]+)\sm²") == pytest.approx(SEEN_M2, rel=0.01)
    assert figure_in(row("Middle third"), index) == 100
    assert figure_in(row("2 of 3 sections"), index) == pytest.approx((pci + 100) / 2, abs=1)
    expect(row("36 end")).to_contain_text("Less than a sample unit was seen")
    expect(row("18 end")).to_contain_text("Not photographed")

    row("36 end").get_by_role("link", name="Worksheet").click()
    expect(page.locator("#units h2")).to_have_text(f"PCI (cracking only): {pci:.0f}")
    assert figure_in(page.locator("#quantities"), r"Medium\s*([\d.]+)\sm") == pytest.approx(lengths_m[MEDIUM], rel=0.15)

    held = []
    page.route("**/lines.json", lambda route: held.append(route))
    click(page, "south.jpg")
    page.wait_for_function("() => document.querySelector('photo-viewer')?.hasPixels")
    page.keyboard.press("j")  # before the cracks have come
    expect(page.locator(".selected-crack")).to_contain_text("Medium")
    held[0].continue_()
    wait_for_viewer(page)
    expect(page.locator("#placement")).to_contain_text("36 end, 111 m, from the camera's position")

    click(page, "Photos")
    page.get_by_label("Select all 1").check()
    page.get_by_label("Asset", exact=True).select_option(label="XMPL 36/18 (OA-1)")
    click(page, "File")
    expect(page.locator("#strays")).to_contain_text("elsewhere.jpg")
