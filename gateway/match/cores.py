"""How many games can run at once without bots taking each other's time."""

import os
import sys
from pathlib import Path


def free_cores(root: Path = Path("/sys")) -> int:
    """One bot thinks at a time, so a game needs a core. Two threads of a core count as one."""
    if sys.platform == "linux":
        cores = {_siblings(root, cpu) for cpu in os.sched_getaffinity(0)}
        return max(1, min(len(cores), _quota(root) or len(cores)))
    else:  # noqa: RET505
        return max(1, (os.cpu_count() or 1) // 2)


def _siblings(root: Path, cpu: int) -> str:
    try:
        return (root / f"devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()
    except OSError:
        return str(cpu)


def _quota(root: Path) -> int | None:
    """A container's share, in whole cores."""
    try:
        allowed, period = map(int, (root / "fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return None
    return max(1, allowed // period)
