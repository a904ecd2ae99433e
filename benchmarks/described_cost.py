"""The cost of a described message, against that of the same message in Gomoku's plugin.

A captured game of Gomoku goes from the wire to pipe lines and back, in this process, so that no
socket hides the difference. The description reads the same bytes, and the two take turns.
"""

import argparse
import time
from collections.abc import Callable, Iterator

from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.recording.reader import read_entries

from .rig import CAPTURES
from .table import Row, print_table, times_row

_SMALL = 200


def _round_trip(protocol: GameProtocol) -> Callable[[bytes], float]:
    """A function that translates one line both ways, and returns the time for one way."""
    formats = [plugins.format(name, protocol, Limits()) for name in ("native", "pipe")]
    decoders = [format.decoder(protocol.catalogue) for format in formats]
    encoders = [format.encoder(protocol.catalogue) for format in reversed(formats)]

    def translate(data: bytes) -> float:
        start = time.perf_counter()
        for decoder, encoder in zip(decoders, encoders, strict=True):
            [message] = decoder.feed(data)
            data = encoder.encode(message)
        return (time.perf_counter() - start) / 2

    return translate


def rows(rounds: int = 30) -> Iterator[Row]:
    entries = read_entries(str(CAPTURES / "gomoku/win.jsonl.gz"))
    lines = [line for entry in entries for line in entry.content.splitlines(keepends=True)]
    lines = [line for line in lines if line.startswith(b'{"type"') and line.endswith(b"}\n")]
    described = _round_trip(plugins.any_protocol({"type": "type", "data": "data"}))
    plugin = _round_trip(plugins.protocol("gomoku"))
    for size, is_small in (("small", True), ("with a board", False)):
        chosen = [line for line in lines if (len(line) <= _SMALL if is_small else b"[[" in line)]
        ours, theirs = zip(
            *((described(line), plugin(line)) for line in chosen * rounds), strict=True
        )
        yield times_row(f"A described message, {size}", ours, "Gomoku's plugin", theirs).at_most(
            1.5
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    print_table(rows(parser.parse_args().rounds))
