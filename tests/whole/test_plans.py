from datetime import date

from playwright.sync_api import expect

FIVE_SECTIONS = """
import random
from benchmarks.budgets import fill
fill(Network.objects.get(), None, sections=5, kinds=["road"], draw=random.Random(1))
"""


def test_a_manager_makes_steers_copies_and_compares_a_plan(server, signed_in):
    page, year = signed_in, date.today().year
    page.goto("/networks/1/plans/")
    expect(page.locator(".blank")).to_contain_text("No plan yet")
    assert server.command("shell", "-c", FIVE_SECTIONS).returncode == 0

    page.get_by_role("link", name="New plan").click()
    page.fill("[name=road_0]", "5,000,000")
    page.get_by_role("button", name="Work it out").click()
    works = page.locator("#works tbody")
    expect(page.locator("plan-chart canvas")).to_be_visible()

    def change(name):
        works.locator("summary").first.click()
        works.get_by_role("button", name=name).click()

    change(f"Force into {year + 3}")
    expect(works).to_contain_text("Forced")
    page.get_by_role("button", name="Save as a copy").click()
    expect(page.locator("h1")).to_have_text("Plan 1 (copy)")
    page.get_by_role("link", name="Decided").click()
    page.wait_for_url("**show=decided")
    change("Exclude")
    expect(works).to_contain_text("Excluded")

    page.goto("/networks/1/plans/?compare=1")
    page.get_by_label("Compare Plan 1 (copy)").click()
    expect(page.get_by_role("row", name="Forced, deferred or excluded 1 1")).to_be_visible()
