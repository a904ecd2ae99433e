"""Shows that xml_proxy's memory stays flat on one long connection. Linux only."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from .move_latency import recorded_steps
from .rig import open_rig, read_through, resident_bytes, xml_proxy
from .table import Row, print_table

_STAGES = 5


def rows(messages: int = 100_000) -> Iterator[Row]:
    if not Path("/proc/self/status").exists():
        sys.exit("this benchmark reads memory from /proc, which this system does not have")
    for game, capture in (("sheep", "sheep/hunt-1"), ("blokus", "socha/blokus-random")):
        opening, recorded = recorded_steps(capture)
        steps = itertools.cycle(recorded)
        a_step = sum(1 + bool(step.xml_move) for step in recorded) / len(recorded)
        memory = []
        with open_rig(xml_proxy()) as rig:
            rig.server.sendall(opening)
            for count in (len(recorded), *[round(messages / a_step / _STAGES)] * _STAGES):
                for question, _, move in itertools.islice(steps, count):
                    rig.server.sendall(question)
                    read_through(rig.bot, b"MOVE_REQUEST|" if move else b"END|GameState")
                    if move:
                        rig.bot.sendall(move)
                        read_through(rig.server, b"</room>")
                memory.append(resident_bytes(rig.pid) / 2**20)
        in_game, early, last = memory[0], memory[1], memory[-1]
        yield Row(f"Memory of xml_proxy after a game of {game}", f"{in_game:.1f} MB")
        yield Row(
            f"  after {messages:,} messages",
            f"{last:.1f} MB",
            "after a fifth",
            f"{early:.1f} MB",
            last / early,
        ).at_most(1.02)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000, help="(%(default)s)")
    print_table(rows(parser.parse_args().messages))


if __name__ == "__main__":
    main()
