"""Ends bots' processes on POSIX, even if the gateway is killed.

Run as a script, it reads process groups from stdin, one a line; a negative one is forgotten again.
It acts when stdin closes, which happens however the gateway ends. It imports nothing of ours, so
that it starts fast and stays small.
"""

import os
import signal
import sys


def new_mark() -> str:
    """The name of a variable for a bot's environment, which its descendants inherit.

    A name and not a value, so that a bot that is itself a gateway adds its mark to ours.
    """
    return f"TURNWIRE_BOT_{os.urandom(16).hex()}"


def command(mark: str) -> list[str]:
    return [sys.executable, "-I", "-S", __file__, mark]


if sys.platform != "win32":

    def signal_tree(group: int | None, mark: str, number: int) -> bool:
        """Signal the group, and on Linux all that left it. True if a marked process was found."""
        marked = _marked(mark)
        for target in [-group, *marked] if group else marked:
            try:  # noqa: SIM105
                os.kill(target, number)
            except OSError:
                pass  # it has ended already
        return bool(marked)

    def kill_tree(group: int | None, mark: str) -> None:
        # Again and again, because a process can fork between our look and our signal.
        for _ in range(100):
            if not signal_tree(group, mark, signal.SIGKILL):
                return

    def _marked(mark: str) -> list[int]:
        found = []
        for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else []):
            try:
                with open(f"/proc/{name}/environ", "rb") as environment:
                    if mark.encode() in environment.read():
                        found.append(int(name))
            except OSError:
                continue
        return found

    def _watch(mark: str) -> None:
        groups: set[int] = set()
        for number in map(int, sys.stdin.buffer):
            groups.add(number) if number > 0 else groups.discard(-number)
        for group in groups or [0]:
            kill_tree(group, mark)

    if __name__ == "__main__":
        _watch(sys.argv[1])
