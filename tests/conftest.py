import contextlib
import importlib.util
import os
import signal
import threading

import pytest
import trio.testing
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

# A shell ignores these in a background job, and the programs under test would inherit that.
if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

# The bots that use chance play the same moves in every run.
os.environ["TURNWIRE_SEED"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TURNWIRE_EXAMPLES", 200)),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test is a failure")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs_package"):
        if not importlib.util.find_spec(marker.args[0]):
            pytest.skip(f"the package {marker.args[0]} is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report


@pytest.fixture
def clock():
    """Virtual time that jumps only once real sockets have had a moment to deliver."""
    return trio.testing.MockClock(autojump_threshold=0.05)


@pytest.fixture
def stage():
    from tests.support.programs import Stage  # after register_assert_rewrite

    with contextlib.ExitStack() as stack:
        yield Stage(stack)
