"""What every page must pass in a browser, at desktop and at phone width."""

from axe_playwright_python.sync_playwright import Axe

WIDTHS = {1440: 900, 375: 812}
OVERFLOW_PX = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def faults_of(page, widths=WIDTHS):
    """axe-core's serious and critical findings on the open page, and any sideways scrolling of the whole of it."""
    found, before = [], page.viewport_size
    for width in widths:
        page.set_viewport_size({"width": width, "height": WIDTHS[width]})
        for each in Axe().run(page).response["violations"]:
            if each["impact"] in ("serious", "critical"):
                found.append(f"{page.url} at {width} px: {each['id']} in {each['nodes'][0]['html'][:200]}")
        if (overflow_px := page.evaluate(OVERFLOW_PX)) > 0:
            found.append(f"{page.url} at {width} px: {overflow_px} px too wide")
    page.set_viewport_size(before)
    return found
