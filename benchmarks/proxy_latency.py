"""Times one message through `turnwire proxy`, against socat and against mitmproxy.

The messages are those of real captures, each way as they passed. The relays take turns.
"""

import argparse
import contextlib
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.recording.reader import read_entries

from .rig import CAPTURES, Command, Rig, add_baseline, on_python, open_rig, socat, turnwire
from .table import Row, print_table, times_row

_CAPTURES = {"kierki": "kierki/wrong", "gomoku": "gomoku/win"}
_SMALL = 200


class Passage(NamedTuple):
    from_server: bool
    native: bytes
    pipe: bytes


def _passages(name: str) -> list[Passage]:
    protocol, found = plugins.protocol(name), []
    native, pipe = (plugins.format(f, protocol, Limits()).codec for f in ("native", "pipe"))
    for entry in read_entries(str(CAPTURES / f"{_CAPTURES[name]}.jsonl.gz")):
        for line in entry.content.splitlines(keepends=True):
            if line.endswith(b"\n") and len(line) <= _SMALL:
                [message] = native.decoder(protocol.catalogue, Limits(), print).feed(line)
                in_pipe = pipe.encoder(protocol.catalogue, print).encode(message)
                found.append(Passage(entry.sender == "server", line, in_pipe))
    return found


def _mitmproxy(program: str, folder: str) -> Command:
    return lambda client, server: [
        *(program, "--quiet", "--set", f"confdir={folder}", "--listen-host", "127.0.0.1"),
        *("--listen-port", str(client), "--mode", f"reverse:tcp://127.0.0.1:{server}"),
    ]


def _time(rig: Rig, passage: Passage, translates: bool) -> float:
    source, sink = (rig.server, rig.bot) if passage.from_server else (rig.bot, rig.server)
    start = time.perf_counter()
    source.sendall(passage.pipe if translates and not passage.from_server else passage.native)
    while not (data := sink.recv(65536)).endswith(b"\n"):
        if not data:
            raise ConnectionError("the relay closed")
    return time.perf_counter() - start


def rows(
    rounds: int = 40, mitmdump: str = "mitmdump", baseline: str | None = None
) -> Iterator[Row]:
    has_mitmproxy = shutil.which(mitmdump) is not None
    for name in _CAPTURES:
        passages = _passages(name)
        times: dict[str, list[float]] = defaultdict(list)
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            recording = ["--format", "native", "--record", str(Path(folder, "tap.jsonl"))]
            relays = {
                "socat": socat,
                "translated": turnwire("proxy", name),
                "tap": turnwire("proxy", name, *recording),
            } | ({"mitmproxy": _mitmproxy(mitmdump, folder)} if has_mitmproxy else {})
            if baseline:
                relays["baseline"] = on_python(baseline, relays["translated"])
            rigs = {relay: stack.enter_context(open_rig(relays[relay])) for relay in relays}
            for _ in range(rounds):
                for relay, rig in rigs.items():
                    translates = relay in ("translated", "baseline")
                    times[relay] += [_time(rig, p, translates) for p in passages]
        what = f"A {'small ' * (name != 'kierki')}{name} message through proxy"
        yield times_row(what, times["translated"], "socat", times["socat"])
        if baseline:
            row = times_row("  translated", times["translated"], "the baseline", times["baseline"])
            yield row.at_most(1.3)
        what = "  untranslated, and recorded"
        if has_mitmproxy:
            yield times_row(what, times["tap"], "mitmproxy", times["mitmproxy"]).at_most(1)
        else:
            yield times_row(what, times["tap"], "socat (no mitmdump)", times["socat"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help="of each capture (%(default)s)")
    parser.add_argument("--mitmdump", default="mitmdump", help="mitmproxy's program (%(default)s)")
    add_baseline(parser)
    options = parser.parse_args()
    print_table(rows(options.rounds, options.mitmdump, options.baseline))


if __name__ == "__main__":
    main()
