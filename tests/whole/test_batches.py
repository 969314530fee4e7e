from datetime import datetime

import numpy as np
from playwright.sync_api import expect

from detection.synthetic import to_jpeg


def test_a_vans_folder_goes_in_by_page(signed_in, tmp_path):
    page, folder = signed_in, tmp_path / "Run 4"
    (folder / "front").mkdir(parents=True)
    for second in (1, 2):
        frame = to_jpeg(np.full((96, 128, 3), 120, np.uint8), taken_at=datetime(2024, 5, 13, 10, 0, second))
        (folder / "front" / f"{second}.jpg").write_bytes(frame)
    (folder / "front.mp4").write_bytes(b"film")
    (folder / "gps.csv").write_text("time,lat,lon\n2024-05-13T08:00:00Z,60,10\n2024-05-13T08:00:04Z,60.0004,10")

    page.goto("/networks/1/batches/")
    page.set_input_files("[name=folder]", folder)
    page.get_by_label("The camera's clock is ahead").fill("2:00:00")
    page.get_by_role("button", name="Store the photos").click()
    expect(page.locator("#stage")).to_have_text("Finished")
    expect(page.locator(".outcomes a")).to_have_text(["Stored: 2", "Refused: 1", "Read: 1"])
    expect(page.get_by_role("row", name="front/2.jpg")).to_contain_text("on no asset")
