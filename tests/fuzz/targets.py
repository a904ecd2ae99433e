"""What is fuzzed. A check takes bytes and may raise nothing; seeds come from the tests' data."""

import contextlib
import functools
import io
import tempfile
from pathlib import Path

from tests.support.captures import DATA, KEPT, read_entries, read_header, stream
from tests.support.coding import ALL_CODECS, decode, encode
from tests.support.hosted import hosted
from tests.support.programs import ROOT, TURNWIRE, run
from tests.support.reviewed import dump, load, recording
from turnwire.adapters import conversation
from turnwire.adapters.game import SetupError
from turnwire.codecs import Limits, ProtocolError
from turnwire.gateway import plugins
from turnwire.gateway.commands import convert, show, verify
from turnwire.gateway.commands.jaipur import saved_game
from turnwire.gateway.errors import Failure
from turnwire.gateway.recording.source import open_source
from turnwire.gateway.replay.bot_script import bot_script
from turnwire.gateway.replay.script import wire_script
from turnwire.gateway.review.timeline import Timeline
from turnwire.gateway.web.viewer_worker import Request, ViewerWorker

PROTOCOLS = [plugins.protocol(name) for name in plugins.names("protocols")]
_CATALOGUES = [conversation.FROM_BOT, *(protocol.catalogue for protocol in PROTOCOLS)]
_SEED_SIZE = 400
_GAME_SEED_SIZE = 20_000
_SEED_ENTRIES = 30


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory()


def _as_file(data):
    path = Path(_folder().name, "input")
    path.write_bytes(data)
    return path


def check_stream(format, data):
    """The first byte chooses the catalogue, and the second the size of the reads."""
    which, step = data[:2].ljust(2)
    only_for = ALL_CODECS[format].only_for
    catalogue = _CATALOGUES[which % len(_CATALOGUES)]
    catalogue = plugins.protocol(only_for).catalogue if only_for else catalogue
    with contextlib.suppress(ProtocolError):
        messages = decode(format, data[2:], catalogue, step)
        for other in {"pipe", "json", "xml", format, catalogue.native_format or format}:
            encode(other, messages, catalogue)


def stream_seeds(format):
    for path in sorted(KEPT.glob("*/*.jsonl.gz")):
        header = read_header(path)
        protocol = plugins.protocol(header["protocol"])
        if header["format"] == "native" and ALL_CODECS[format].only_for in (None, protocol.name):
            entries = [entry for entry in read_entries(path) if entry.conn == 0]
            for sender in ("client", "server"):
                data = stream(entries, sender)[: 10 * _SEED_SIZE]
                messages = decode(protocol.native_format, data, protocol.catalogue)
                start = bytes([_CATALOGUES.index(protocol.catalogue), 0])
                yield start + encode(format, messages, protocol.catalogue)[:_SEED_SIZE]
    for path in sorted(ROOT.glob("specs/examples/*.txt")):
        yield b"\0\0" + path.read_bytes()[-_SEED_SIZE:]
    yield b"\0\0<?xml version='1.0'?><stream:stream xmlns='jabber:client' xmlns:stream='s'><a/>"
    yield b"\0\0JOIN\nCHIPS 100\n"


def check_file(data):
    """Through one of the commands that read recordings, chosen by the length."""
    path = str(_as_file(data))
    match len(data) % 8:
        case 0:
            show.run([path])
        case 1:
            show.run([path, "--turn", "1", "--leg", "bot", "--format", "json"])
        case 2:
            convert.run([path, "--to", "pipe"])
        case 3:
            output = io.BytesIO()
            ViewerWorker(Request(path, None, (), Limits.size, Limits.depth), output).run()
            assert b"internal error" not in output.getvalue(), output.getvalue()[-2000:]
        case 4:
            with contextlib.suppress(Failure), open_source(path) as source:
                wire_script(Timeline(source, Limits(), print), True, None)
            with contextlib.suppress(Failure), open_source(path) as source:
                bot_script(Timeline(source, Limits(), print), None, None, None, True)
        case _:
            verify.run([path])


@functools.cache
def _recordings():
    ours = Path(_folder().name, "jaipur.jsonl")
    run([*TURNWIRE, "play", "jaipur", "-a", "--seed", 1, "--turn-limit", 2, "--record", ours])
    return [load(path) for path in (*sorted(DATA.rglob("*.jsonl.gz")), ours)]


def recording_seeds():
    return [dump(lines[:7]) for lines in _recordings()]


def _events(data):
    """A protocol's name, and then lines such as `0sTEXT`, in which no JSON is there to break."""
    name, *lines = data.decode(errors="replace").split("\n")
    events = [
        (ord(line[0]) % 8, "server" if line[1] == "s" else "client", line[2:].replace("\v", "\n"))
        for line in lines
        if len(line) > 1
    ]
    return name, [(number, sender, text or None) for number, sender, text in events]


def check_game(data):
    name, events = _events(data)
    check_file(dump(recording(name, *events)))


def check_host(data):
    name, events = _events(data)
    games = [g for g in map(plugins.game, plugins.games_with_engines()) if g.protocol.name == name]
    for game in games:
        server = hosted(game)
        with contextlib.suppress(ProtocolError):
            for number, sender, text in events:
                if server.has_stopped:
                    break
                if sender == "server":
                    server.wait(0.3)
                elif text:
                    server.say(number, text)
                else:
                    server.hang_up(number)


def game_seeds():
    for header, *entries in _recordings():
        lines = [
            f"{e['conn'] % 8}{e['from'][0]}" + e.get("text", "").replace("\n", "\v")
            for e in entries
            if "leg" not in e and e.get("event") != "open"
        ]
        if header["format"] == "native":
            for part in (lines[:_SEED_ENTRIES], lines[:12] + lines[-8:]):
                yield "\n".join([header["protocol"], *part]).encode()[:_GAME_SEED_SIZE]


def traffic_log_seeds():
    for header, *entries in _recordings():
        if header["protocol"] == "kierki":
            lines = []
            for entry in entries:
                ends = ["127.0.0.1:2000", f"::1:{3000 + entry['conn']}"]
                route = ",".join(ends if entry["from"] == "server" else ends[::-1])
                texts = entry.get("text", "").splitlines()
                lines += [f"[{route},2024-04-25T18:21:00.010] {text}\r\n" for text in texts]
            yield from ("".join(part).encode() for part in (lines[:40], lines[:10]))


def check_deals(data):
    with contextlib.suppress(SetupError):
        hosted(plugins.game("kierki"), deals=_as_file(data))


def check_saved_game(data):
    with contextlib.suppress(Failure):
        saved_game.load(_as_file(data)).state.legal_moves()


def _files(*patterns):
    return lambda: [path.read_bytes() for pattern in patterns for path in DATA.glob(pattern)]


TARGETS = {
    **{
        format: (functools.partial(check_stream, format), functools.partial(stream_seeds, format))
        for format in ("pipe", "json", "xml", "kierki", "poker")
    },
    "recording": (check_file, recording_seeds),
    "game": (check_game, game_seeds),
    "host": (check_host, game_seeds),
    "traffic-log": (check_file, traffic_log_seeds),
    "deals": (check_deals, _files("captures/kierki/*.deals.txt")),
    "saved-game": (check_saved_game, _files("jaipur/*.json", "captures/jaipur/*.json")),
}
