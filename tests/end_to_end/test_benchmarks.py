"""Only that they run; their figures are for people to judge."""

import sys

import pytest

from tests.support.programs import ROOT, needs, posix_only, run


@needs("socat")
@pytest.mark.parametrize(
    ("words", "rows"),
    [
        (["move_latency", "--games", 1], 6),
        (["proxy_latency", "--rounds", 1, "--mitmdump", "none"], 4),
        (["start_up", "--runs", 2], 1),
        (["web_latency", "--games", 1], 3),
    ],
)
def test_latencies(words, rows):
    done = run([sys.executable, "-m", f"benchmarks.{words[0]}", *words[1:]], cwd=ROOT)
    assert [line.count(" ms ") for line in done.stdout.splitlines()[1:]] == [2] * rows


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_endless_stream():
    done = run([sys.executable, "-m", "benchmarks.endless_stream", "--messages", 50], cwd=ROOT)
    assert done.stdout.count(" MB") == 8


@posix_only
def test_large_recording():
    done = run([sys.executable, "-m", "benchmarks.large_recording", "--megabytes", 0.5], cwd=ROOT)
    assert done.stdout.count(" MB, ") == 6
