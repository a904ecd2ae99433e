"""Shows that xml_proxy's memory and speed stay flat on one long connection. Linux only."""

import argparse
import itertools
import re
import sys
import time
from pathlib import Path

from .rig import open_rig, read_through, recorded_game, xml_proxy

_STAGES = 5


def _resident_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=50_000, help="two messages each (%(default)s)")
    per_stage = parser.parse_args().moves // _STAGES
    if not Path("/proc/self/status").exists():
        sys.exit("this benchmark reads memory from /proc, which this system does not have")
    opening, recorded = recorded_game()
    turns = itertools.cycle(recorded)
    stages = []
    with open_rig(xml_proxy()) as rig:
        rig.server.sendall(opening)
        for _ in range(_STAGES):
            start = time.perf_counter()
            for turn in itertools.islice(turns, per_stage):
                rig.server.sendall(turn.question)
                read_through(rig.bot, b"MOVE_REQUEST|")
                rig.bot.sendall(turn.pipe_move)
                read_through(rig.server, b"</room>")
            stages.append((_resident_megabytes(rig.pid), time.perf_counter() - start))
    print(f"{'server messages':>15} {'memory':>9} {'x first':>8} {'time x first':>13}")
    for number, (memory, seconds) in enumerate(stages, 1):
        ratios = f"{memory / stages[0][0]:8.2f} {seconds / stages[0][1]:13.2f}"
        print(f"{2 * number * per_stage:15} {memory:6.1f} MB {ratios}")


if __name__ == "__main__":
    main()
