import contextlib

import pytest

from tests.support.browser import Pages, open_chromium


# Not for the whole session: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="package")
def chromium():
    with open_chromium() as running:
        yield running


@pytest.fixture
def pages(chromium, stage):
    """A test fails if a page of it had an error. Pages close before their servers stop."""
    with contextlib.closing(Pages(chromium)) as opened:
        yield opened
    assert opened.errors == []
