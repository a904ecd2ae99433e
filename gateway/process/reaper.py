"""Finds and ends a child's processes on POSIX, even if the gateway is killed.

Run as a script, it reads process groups from stdin, one a line; a negative one is forgotten again.
It acts when stdin closes, which happens however the gateway ends. It imports nothing of ours, so
that it starts fast and stays small.
"""

import os
import signal
import sys

_FEW_PROCESSES = 200

if sys.platform != "win32":

    def signal_all(leader: int | None, mark: str, number: int) -> bool:
        """Signal the group, and on Linux all that left it. True if a marked process was found."""
        pids = _started_since(leader)
        marked = [pid for pid in pids if mark.encode() in _read(f"/proc/{pid}/environ")]
        for target in [-leader, *marked] if leader else marked:
            try:  # noqa: SIM105
                os.kill(target, number)
            except OSError:
                pass  # it has ended already
        return bool(marked)

    def kill_all(leader: int | None, mark: str) -> None:
        # Repeated, because a process can fork between our search and our signal.
        for _ in range(100):
            if not signal_all(leader, mark, signal.SIGKILL):
                return

    def _started_since(leader: int | None) -> list[int]:
        """Process IDs count up, so after a short game only a few can be descendants.

        If the IDs have come full circle, one may be missed until the reaper's final search.
        """
        newest = int(_read("/proc/sys/kernel/ns_last_pid") or 0)
        if leader and leader <= newest < leader + _FEW_PROCESSES:
            return list(range(leader + 1, newest + 1))
        names = os.listdir("/proc") if os.path.isdir("/proc") else []
        return [int(name) for name in names if name.isdigit() and int(name) != leader]

    def _read(path: str) -> bytes:
        try:
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except OSError:
            return b""

    def _watch(mark: str) -> None:
        groups: set[int] = set()
        for number in map(int, sys.stdin.buffer):
            groups.add(number) if number > 0 else groups.discard(-number)
        for leader in [*groups, None]:
            kill_all(leader, mark)

    if __name__ == "__main__":
        _watch(sys.argv[1])
