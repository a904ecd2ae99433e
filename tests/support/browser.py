"""Real Chromium, driven by Playwright. tests/gateway/web/conftest.py has these as fixtures."""

import contextlib
import shutil

import pytest

from .programs import TIMEOUT

# The first has no windows to set up, so a page costs half as much.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
WIDE, PHONE = {"width": 1360, "height": 860}, {"width": 375, "height": 740}
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_FLAGS = [*_OFFLINE, "--disable-gpu"]  # an emulated GPU is much slower than none


@contextlib.contextmanager
def open_chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    playwright.expect.set_options(timeout=TIMEOUT * 1000)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        with contextlib.closing(chromium):
            yield chromium


class Pages:
    """Opens pages that share no storage, and collects what goes wrong in them."""

    def __init__(self, chromium):
        self.errors = []
        self._chromium = chromium
        self._contexts = []

    def open(self, url, viewport=WIDE, script=None, **options):
        """`script` runs before the page's own. `options` are those of Playwright's new_context."""
        context = self._chromium.new_context(viewport=viewport, **options)
        self._contexts.append(context)
        context.set_default_timeout(TIMEOUT * 1000)
        context.on("console", self._hear)
        context.on("weberror", lambda error: self.errors.append(error.error.stack))
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.goto(url)
        return page

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} at {message.location.get('url')}")

    def close(self):
        for context in self._contexts:
            context.close()


def url_of(program, verb="(?:open|play at|watch at)"):
    """The first address that `view` or `--web` printed, or that after this verb."""
    return program.says(rf"{verb} (http://\S+)")[1]


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
