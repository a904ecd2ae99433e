"""Plays one game of sheep between the two example bots, over real sockets.

Our engine is the XML server, and each bot has an `xml_proxy` of its own.
"""

import re
import subprocess
import sys
from typing import IO

_TURNWIRE = [sys.executable, "-m", "turnwire.gateway"]
_XML_PROXY = [sys.executable, "-m", "turnwire.gateway.commands.xml_proxy"]


def main() -> int:
    started: list[subprocess.Popen[str]] = []

    def start(label: str, command: list[str], shown: str) -> tuple[IO[str], str]:
        """Start a program, and wait for the first thing it says."""
        print(f"$ {shown}", flush=True)
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace")
        started.append(process)
        assert process.stderr
        first_line = process.stderr.readline()
        print(f"  [{label}] {first_line}", end="", flush=True)
        return process.stderr, first_line

    try:
        serve = ["serve", "sheep", "--listen", "0"]
        _, greeting = start("server", _TURNWIRE + serve, f"turnwire {' '.join(serve)}")
        address = re.search(r"listening on \S+:(\d+)", greeting)
        if not address:
            return 1
        logs = {}
        for bot in ("sheep_bot", "random_bot"):
            flags, module = ["-p", address[1], "--"], ["-m", f"turnwire.examples.{bot}"]
            command = [*_XML_PROXY, *flags, sys.executable, *module]
            logs[bot], _ = start(bot, command, " ".join(["xml_proxy", *flags, "python", *module]))
        print("\nResult:")
        for bot, log in logs.items():
            for line in log:
                print(f"  [{bot}] {line}", end="")
        return 1 if any(proxy.wait() for proxy in started[1:]) else 0
    finally:
        for process in started:
            process.terminate()
            process.communicate()


if __name__ == "__main__":
    sys.exit(main())
