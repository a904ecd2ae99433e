import contextlib

import pytest

from tests.support.timed import FarEnd


@pytest.fixture
def far_end():
    with contextlib.ExitStack() as stack:
        yield lambda: FarEnd(stack)
