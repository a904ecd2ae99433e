"""The example plugin's drawing, from an installed package."""

from playwright.sync_api import expect

from tests.end_to_end.test_plugin_example import env  # noqa: F401
from tests.support.browser import url_of


def test_nim_is_played_by_clicking(stage, pages, env):  # noqa: F811
    game = stage.turnwire("play", "nim", "--human", "--web", 0, "--seed", 1, env=env)
    page = pages.open(url_of(game))
    expect(page.get_by_label("16 sticks").locator("rect")).to_have_count(16)
    page.get_by_role("button", name="Take 3").click()
    expect(page.locator(".counter")).to_have_text("3 / 3")
    page.get_by_label("Previous position").click()
    expect(page.get_by_label("13 sticks")).to_be_visible()
