"""Checks that ten times the input costs about ten times the processor time.

The exit status is 1 if a row grows faster. Quadratic work shows as a ratio near 100.
"""

import argparse
import contextlib
import functools
import itertools
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator

from turnwire.adapters import HostOptions, conversation
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError, documents
from turnwire.codecs.masking import FieldMask
from turnwire.gateway import plugins
from turnwire.gateway.recording.source import Source
from turnwire.gateway.review.timeline import Timeline
from turnwire.gateway.review.verification import verify

from .table import Row, print_table

Job = Callable[[], object]
Case = tuple[str, int, Callable[[int], Job]]
"""A name, the largest count, and a function that prepares the job for a count."""

_MOST_GROWTH = 25
_SHORTEST_TIME = 0.002  # anything quicker is mostly noise

_STREAM = "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"
_DEAL = "IAMN\r\n", "DEAL1N2C3C4C5C6C7C8C9C10CJCQCKCAC\r\n"
_TRICKLE = 16
_WHOLE = 2**20


def _ignore(warning: str) -> None:
    pass


def _text(template: str, count: int) -> bytes:
    """Each `«part»` of the template is repeated `count` times, with its number in place of `§`."""
    parts = template.replace("»", "«").split("«")
    parts[1::2] = ["".join(p.replace("§", str(n)) for n in range(count)) for p in parts[1::2]]
    return "".join(parts).encode()


def _catalogue(format: str) -> Catalogue:
    return plugins.protocol(plugins.codec(format).only_for or "socha").catalogue


def _decoding(source: str, template: str, read: int, count: int) -> Job:
    """The source is a format, or `bot` and a format. A refusal must be quick too."""
    format, data = source.removeprefix("bot "), _text(template, count)
    catalogue = _catalogue(format) if format == source else conversation.FROM_BOT

    def job() -> None:
        decoder = plugins.codec(format).decoder(catalogue, Limits(), _ignore)
        with contextlib.suppress(ProtocolError):
            for offset in range(0, len(data), read):
                list(decoder.feed(data[offset : offset + read]))
                list(decoder.pause())
            list(decoder.finish())

    return job


def _encoding(format: str, data: str, count: int) -> Job:
    """The template is that of a message's data, in JSON."""
    message = Message("TIED", json.loads(_text(data, count)))
    return lambda: plugins.codec(format).encoder(_catalogue(format), _ignore).encode(message)


def _masking(format: str, template: str, count: int) -> Job:
    syntax, data = plugins.codec(format).secrets, _text(template, count)
    assert syntax
    return lambda: FieldMask(syntax, ["password"]).apply(data)


def _converting(template: str, count: int) -> Job:
    convert = documents.xml_to_json if template.startswith("<") else documents.json_to_xml
    return functools.partial(convert, _text(template, count), Limits(), _ignore)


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


_ROOM = "<protocol><room>"
_STREAMS = [
    ("bot pipe", "a slow line", 900_000, "MOVE|a:«x»\n", _TRICKLE),
    ("bot pipe", "dotted keys", 30_000, "MOVE|«a.k§:1;»\n", _WHOLE),
    ("bot pipe", "repeated fields", 30_000, "MOVE|«a.b:1;»\n", _WHOLE),
    ("bot pipe", "a long dotted key", 100_000, "MOVE|«a.»a:1\n", _WHOLE),
    ("bot pipe", "a list", 100_000, "MOVE|a:«x , »\n", _WHOLE),
    ("bot pipe", "escapes", 100_000, "MOVE|a:«%3B%»\n", _WHOLE),
    ("bot pipe", "lines", 30_000, "«MOVE|x:1\n»", _WHOLE),
    ("pipe", "a slow block", 30_000, "BEGIN|A\n«B|x:1\r»END|A\n", _TRICKLE),
    ("json", "a slow line", 900_000, '{"type":"«x»"}\n', _TRICKLE),
    ("json", "lines", 30_000, '«{"type":"A"}\n»', _WHOLE),
    ("json", "lines that end in CR", 30_000, '«{"type":"A"}\r»', _WHOLE),
    ("bot json", "keys", 50_000, '{"type":"A","data":{«"k§":1,»"k":1}}\n', _WHOLE),
    ("bot json", "a long number", 900_000, '{"type":"A","data":{"k":«1»}}\n', _WHOLE),
    ("kierki", "a slow line", 900_000, "«\r»\n", _TRICKLE),
    ("kierki", "lines", 30_000, "«TRICK12C\r\n»", _WHOLE),
    ("poker", "names", 100_000, "TIED «a, »,\n", _WHOLE),
    ("poker", "a long number", 500_000, "«0»x\n", _WHOLE),
    ("xml", "a slow attribute", 500_000, _ROOM + '<a b="«x»"/></room>', _TRICKLE),
    ("xml", "slow children", 30_000, _ROOM + "«<a/>»</room>", _TRICKLE),
    ("xml", "too many attributes", 45_000, _ROOM + '<a« a§=""»/></room>', _WHOLE),
    ("xml", "attributes", 4000, _ROOM + '<a« a§=""»/>' * 20 + "</room>", _WHOLE),
    ("xml", "namespaces", 4000, '<protocol><a« xmlns:n§="u"»>' + "«<b/>»" * 20 + "</a>", _WHOLE),
    ("xml", "a long name", 30_000, "<protocol><«aaaaaaaaaa»>«<b/>»", _WHOLE),
    ("xml", "references", 100_000, _ROOM + "«&amp;&#x1;»</room>", _WHOLE),
    ("xml", "comments in a text", 50_000, _ROOM + "«text<!---->»</room>", _WHOLE),
    ("xml", "messages", 30_000, "<protocol>«<join/>»", _WHOLE),
    ("xml", "end tags with a space", 30_000, "<protocol>«<a></a >»", _WHOLE),
    ("bot xml", "broken lines", 5000, "«<MOVE><!--\n»-->«<a/>»<>", _WHOLE),
    ("poker", "a slow stanza", 500_000, _STREAM + "<a>«x»</a>", _TRICKLE),
    ("poker", "a slow opening", 500_000, "<stream:stream a='«x»", _TRICKLE),
    ("poker", "stanzas", 10_000, _STREAM + "«<presence/>»", _WHOLE),
    ("poker", "a stanza's attributes", 45_000, _STREAM + '<a« a§=""»/>', _WHOLE),
]
_DATA = [
    ("fields", 20_000, '{«"k§":"1",»"k":1}'),
    ("a record under a long key", 5000, '{"«kkkkkkkkkk»":{«"k§":"1",»"k":1}}'),
    ("a list to escape", 20_000, '{"players":[«"<%;",»"a"]}'),
]
_SECRETS = [
    ("xml", "secrets", '«<a password="x"/>»'),
    ("xml", "text like a secret", "<a b='« password=\"»'/>"),
    ("pipe", "secrets", "A|«password:x;»\n"),
    ("json", "secrets", '{«"password":"x",»}\n'),
]
_DOCUMENTS = [
    ("XML attributes", '<a« a§=""»/>'),
    ("XML siblings", "<a>«<b/>x<c§/>»</a>"),
    ("JSON keys", '{"a":{«"@k§":"1","c§":"1",»"b":"1"}}'),
]


def _cases() -> list[Case]:
    return [
        *(
            (f"{source}: {name}", most, functools.partial(_decoding, source, template, read))
            for source, name, most, template, read in _STREAMS
        ),
        *(
            (f"to {format}: {name}", most, functools.partial(_encoding, format, data))
            for format in ("pipe", "json", "xml", "kierki", "poker")
            for name, most, data in _DATA
        ),
        *(
            (f"masking {format}: {name}", 20_000, functools.partial(_masking, format, template))
            for format, name, template in _SECRETS
        ),
        *(
            (f"document: {name}", 20_000, functools.partial(_converting, template))
            for name, template in _DOCUMENTS
        ),
        ("gomoku: rooms", 5000, functools.partial(_hosting, "gomoku", Message("CREATE_ROOM"))),
        ("sheep: players", 1000, functools.partial(_hosting, "sheep", Message("join"))),
        ("jaipur: players", 1000, functools.partial(_hosting, "jaipur", Message("JOIN"))),
        ("verify: open tables", 5000, _verifying),
    ]


def _best_of_three(job: Job, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(3):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def measure(case: Case, scale: float = 1, clock: Callable[[], float] = time.process_time) -> Row:
    name, most, prepare = case
    count = max(10, round(most * scale))
    tenth, whole = (_best_of_three(prepare(size), clock) for size in (count // 10, count))
    ours, theirs = (f"{seconds * 1000:.1f} ms" for seconds in (whole, tenth))
    ratio = whole / max(tenth, _SHORTEST_TIME)
    row = Row(f"Growth: {name} ({count:,})", ours, "a tenth of it", theirs, ratio)
    return row.at_most(_MOST_GROWTH)


def rows(scale: float = 1, only: str = "") -> Iterator[Row]:
    return (measure(case, scale) for case in _cases() if only in case[0])


def report(measured: Iterable[Row]) -> int:
    """Print the rows, and return the exit status."""
    printed, judged = itertools.tee(measured)
    print_table(printed)
    return 0 if all(row.is_met for row in judged) else 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the inputs, up to 1")
    parser.add_argument("--only", default="", help="the rows with this in their name")
    arguments = parser.parse_args()
    sys.exit(report(rows(min(1, arguments.scale), arguments.only)))


if __name__ == "__main__":
    main()
