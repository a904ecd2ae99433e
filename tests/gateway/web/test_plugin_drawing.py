"""The example plugin's drawing, from an installed package."""

from playwright.sync_api import expect

from tests.end_to_end.test_plugin_example import env, release  # noqa: F401
from tests.support.browser import url_of


def test_nim_is_played_by_clicking(stage, pages, env, release):  # noqa: F811
    name, sticks = ("drawn-nim", 17) if release == "today" else ("nim", 16)
    game = stage.turnwire("play", name, "--human", "--web", 0, "--seed", 1, env=env)
    page = pages.open(url_of(game))
    expect(page.get_by_label(f"{sticks} sticks").locator("rect")).to_have_count(sticks)
    about = ["Take the last stick."] if release == "today" else []
    expect(page.locator("#about p:first-of-type")).to_have_text(about)
    page.get_by_role("button", name="Take 3").click()
    expect(page.locator(".counter")).to_have_text("3 / 3")
    page.get_by_label("Previous position").click()
    expect(page.get_by_label(f"{sticks - 3} sticks")).to_be_visible()
