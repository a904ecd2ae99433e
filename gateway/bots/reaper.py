"""Ends a bot's processes on POSIX, even if the gateway is killed.

Run as a script, it is told a process group on stdin and acts when stdin closes, which happens
however the gateway ends. It imports nothing of ours, so that it starts fast and stays small.
"""

import os
import signal
import sys

MARK = "TURNWIRE_BOT"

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
        """The mark is in the bot's environment, which its descendants inherit."""
        found = []
        for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else []):
            try:
                with open(f"/proc/{name}/environ", "rb") as environment:
                    if f"{MARK}={mark}".encode() in environment.read():
                        found.append(int(name))
            except OSError:
                continue
        return found

    if __name__ == "__main__":
        kill_tree(int(sys.stdin.read() or 0), sys.argv[1])
