"""Only that they run; their figures are for people to judge."""

import socket
import sys

import pytest

from benchmarks.ports import reserved_port
from benchmarks.rig import open_rig, xml_proxy
from tests.support.programs import benchmark, needs, posix_only

pytestmark = pytest.mark.benchmark


@needs("socat")
@pytest.mark.parametrize(
    ("words", "rows"),
    [
        (["move_latency", "--games", 1, "--baseline", sys.executable], 10),
        (["proxy_latency", "--rounds", 1, "--mitmdump", "none", "--baseline", sys.executable], 6),
        (["web_latency", "--games", 1], 3),
    ],
)
def test_latencies(words, rows):
    assert [line.count(" ms ") for line in benchmark(*words).splitlines()[1:]] == [2] * rows


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_endless_stream():
    assert benchmark("endless_stream", "--messages", 50).count(" MB") == 6


@posix_only
def test_large_recording():
    assert benchmark("large_recording", "--megabytes", 0.5).count(" MB, ") == 6


def test_a_relay_that_does_not_start_is_quoted():
    with pytest.raises(ConnectionError, match="--no-such-flag"):
        open_rig(xml_proxy("--no-such-flag")).__enter__()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold a port for a server")
def test_a_reserved_port_goes_to_nobody_else():
    def any_port():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    with reserved_port() as port:
        # Linux picks among some 7,000, so a free one would come up several times.
        assert port not in {any_port() for _ in range(50_000)}
        socket.create_server(("127.0.0.1", port)).close()
