import contextlib

import pytest

from tests.support.programs import Stage


@pytest.fixture
def stage():
    with contextlib.ExitStack() as stack:
        yield Stage(stack)
