"""Times xml_proxy until it listens, against a Python that only imports trio and lxml."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from .rig import XML_PROXY
from .table import Row, print_table, times_row

_BASELINE = "import trio, lxml.etree"


def _seconds(command: list[str], environment: dict[str, str]) -> float:
    """Until its first line on stderr, or its end."""
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as program:
        assert program.stderr
        line = program.stderr.readline()
        seconds = time.perf_counter() - start
        program.kill()
    if line and b"listening" not in line:
        sys.exit(line.decode())
    return seconds


def rows(runs: int = 40) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        # Both get compiled modules, as they have after pip install.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        commands = [*XML_PROXY, "--pp", "0"], [sys.executable, "-c", _BASELINE]
        pairs = [[_seconds(command, environment) for command in commands] for _ in range(runs + 1)]
    ours, theirs = zip(*pairs[1:], strict=True)
    yield times_row(
        "Start of xml_proxy, until it listens", ours, "import trio, lxml", theirs
    ).at_most(1.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40, help="(%(default)s)")
    print_table(rows(parser.parse_args().runs))


if __name__ == "__main__":
    main()
