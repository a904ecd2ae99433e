import contextlib

import pytest

from tests.support.browser import Pages, open_chromium, url_of
from tests.support.programs import Program, python_bot

# The first page has no --seed, and no test may depend on the deal.
SEEDED_VIEW = """
from turnwire.gateway.commands import common, turnwire
assert common.seed_of
common.seed_of = lambda options: 3
turnwire.main(["view", "--no-browser"])
"""


# Not for the whole session: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="package")
def chromium():
    with open_chromium() as running:
        yield running


@pytest.fixture(scope="package")
def first_page():
    """The address of one `turnwire view`, which starts any number of games, all with seed 3."""
    with contextlib.closing(Program(python_bot(SEEDED_VIEW))) as program:
        yield url_of(program)


@pytest.fixture
def pages(chromium, stage):
    """A test fails if a page of it had an error. Pages close before their servers stop."""
    with contextlib.closing(Pages(chromium)) as opened:
        yield opened
    assert opened.errors == []
