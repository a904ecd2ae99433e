"""Shows that below the limits, ten times the input costs about ten times the processor time."""

import argparse
import functools
import json
import time
from collections.abc import Callable, Iterator

from turnwire.adapters import HostOptions, conversation
from turnwire.codecs import Limits, Message
from turnwire.gateway import plugins
from turnwire.gateway.review.timeline import Timeline
from turnwire.gateway.review.verification import verify
from turnwire.gateway.source import Source

from .table import Row, print_table

Job = Callable[[], None]

_STREAM = "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"
_DEAL = "IAMN\r\n", "DEAL1N2C3C4C5C6C7C8C9C10CJCQCKCAC\r\n"
_TRICKLE = 16
_WHOLE = 2**20


def _ignore(warning: str) -> None:
    pass


def _decoding(format: str, start: str, part: str, end: str, read: int, count: int) -> Job:
    """A `{}` in the part is its number. Pipe lines are read as a bot's, which is more work."""
    codec = plugins.codec(format)
    protocol = plugins.protocol(codec.only_for or "socha")
    catalogue = conversation.FROM_BOT if format == "pipe" else protocol.catalogue
    data = (start + "".join(part.replace("{}", str(n)) for n in range(count)) + end).encode()

    def job() -> None:
        decoder = codec.decoder(catalogue, Limits(), _ignore)
        for offset in range(0, len(data), read):
            list(decoder.feed(data[offset : offset + read]))
            list(decoder.pause())

    return job


def _hosting(game: str, request: Message, count: int) -> Job:
    """So many clients connect, and each makes the request."""
    new_host = plugins.game(game).host

    def job() -> None:
        assert new_host
        host = new_host(HostOptions(1, None, time.time))
        for connection in range(count):
            host.opened(connection, None, "here")
            host.received(connection, request)

    return job


def _verifying(count: int) -> Job:
    """So many kierki tables, all open at once."""
    entries = [
        {"t": 0, "conn": number, "from": side, "text": text}
        for number in range(count)
        for side, text in zip(("client", "server"), _DEAL, strict=True)
    ]
    lines = [{"recording": 1, "protocol": "kierki"}, *entries]
    data = "".join(json.dumps(line) + "\n" for line in lines).encode()

    def job() -> None:
        verify(Timeline(Source("games", iter([data])), Limits(), _ignore))

    return job


def _cases() -> list[tuple[str, int, Callable[[int], Job]]]:
    streams = [
        ("pipe: a slow line", 900_000, "pipe", "MOVE|a:", "x", "\n", _TRICKLE),
        ("pipe: fields", 30_000, "pipe", "MOVE|", "a.k{}:1;", "\n", _WHOLE),
        ("pipe: repeated fields", 30_000, "pipe", "MOVE|", "a.b:1;", "\n", _WHOLE),
        ("pipe: lines", 30_000, "pipe", "", "MOVE|x:1\n", "", _WHOLE),
        ("json: a slow line", 900_000, "json", '{"type":"', "x", '"}\n', _TRICKLE),
        ("json: lines", 30_000, "json", "", '{"type":"A"}\n', "", _WHOLE),
        ("kierki: a slow line", 900_000, "kierki", "", "\r", "\n", _TRICKLE),
        ("kierki: lines", 30_000, "kierki", "", "TRICK12C\r\n", "", _WHOLE),
        ("xml: a slow attribute", 500_000, "xml", '<protocol><room a="', "x", '"/>', _TRICKLE),
        ("xml: slow children", 30_000, "xml", "<protocol><room>", "<a/>", "</room>", _TRICKLE),
        ("xml: messages", 30_000, "xml", "<protocol>", "<join/>", "", _WHOLE),
        ("xmpp: a slow stanza", 500_000, "poker", _STREAM + "<a>", "x", "</a>", _TRICKLE),
        ("xmpp: a slow opening", 500_000, "poker", "<stream:stream a='", "x", "", _TRICKLE),
        ("xmpp: stanzas", 10_000, "poker", _STREAM, "<presence/>", "", _WHOLE),
    ]
    return [
        *((row[0], row[1], functools.partial(_decoding, *row[2:])) for row in streams),
        ("gomoku: rooms", 5000, functools.partial(_hosting, "gomoku", Message("CREATE_ROOM"))),
        ("sheep: players", 1000, functools.partial(_hosting, "sheep", Message("join"))),
        ("jaipur: players", 1000, functools.partial(_hosting, "jaipur", Message("JOIN"))),
        ("verify: open tables", 5000, _verifying),
    ]


def _best_of_three(job: Job) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return max(min(times), 1e-6)


def rows(scale: float = 1) -> Iterator[Row]:
    for name, most, prepare in _cases():
        count = max(10, round(most * scale))
        tenth, whole = (_best_of_three(prepare(size)) for size in (count // 10, count))
        ours, theirs = (f"{seconds * 1000:.1f} ms" for seconds in (whole, tenth))
        yield Row(
            f"Growth: {name} ({count:,})", ours, "a tenth of it", theirs, whole / tenth
        ).at_most(15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the inputs, up to 1")
    print_table(rows(min(1, parser.parse_args().scale)))


if __name__ == "__main__":
    main()
