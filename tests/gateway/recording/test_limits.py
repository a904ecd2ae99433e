"""Files that are small on disk, and made to take all memory or time."""

import gzip
import json
import subprocess

import pytest

from tests.gateway.faults.support import capped
from tests.support.captures import kept
from tests.support.programs import TURNWIRE, run
from tests.support.reviewed import dump, load, timeline, verified
from turnwire.gateway.commands import convert, show
from turnwire.gateway.errors import Failure, UsageError
from turnwire.gateway.recording import reader
from turnwire.gateway.recording.source import open_source
from turnwire.gateway.replay import script
from turnwire.gateway.review.annotate import annotate

COMMANDS = {
    "show": ["--summary"],
    "verify": [],
    "convert": ["--to", "pipe"],
    "replay": ["--listen", 0],
    "view": ["--no-browser"],
}
MIB = 2**20
ENTRY = b'{"t":0,"conn":%d,"from":"client","text":"%b"}\n'


def header(protocol):
    return b'{"recording":1,"protocol":"%b","format":"native"}\n' % protocol.encode()


def bomb(start, piece):
    """A gigabyte, as gzip members one after the other."""
    return gzip.compress(start) + gzip.compress(piece * (8 * MIB // len(piece))) * 128


def refusal(stage, tmp_path, command, content):
    path = tmp_path / "file"
    path.write_bytes(content)
    program = capped(stage.turnwire(command, path, *COMMANDS[command], stdout=subprocess.DEVNULL))
    assert program.status() == 1
    [line] = program.log.splitlines()
    return line


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_refuses_a_gzip_bomb(stage, tmp_path, command):
    content = bomb(header("kierki"), ENTRY % (0, rb"IAMN\r\n"))
    assert "the limit of 250 times its size" in refusal(stage, tmp_path, command, content)


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (header("kierki"), b"\n"),
        (header("kierki"), b"x"),
        (b"", b"\r"),
        (b"<protocol>", b"<a/>"),
        (b"\xff\xfe", "a\n".encode("utf-16-le")),
    ],
    ids=["blank lines", "one line", "no header", "replay", "utf-16"],
)
def test_a_bomb_is_refused_before_it_is_worked_through(tmp_path, start, piece):
    path, sizes = tmp_path / "file", []
    path.write_bytes(bomb(start, piece))
    with pytest.raises(Failure, match="unpack it first"), open_source(path) as source:
        sizes.extend(map(len, source.chunks()))
    assert sum(sizes) < MIB


@pytest.mark.parametrize("is_cut", [False, True])
def test_real_games_are_no_bomb_nor_is_a_peers_flood_among_them(tmp_path, is_cut):
    games = gzip.decompress(kept("socha/blokus-random").read_bytes())
    flood, path = b"x" * 10 * MIB, tmp_path / "file"
    packed = gzip.compress(flood) + gzip.compress(games) * 50 + gzip.compress(flood)
    path.write_bytes(packed[: -4 if is_cut else None])
    with open_source(path) as source:
        content = b"".join(line for _, line in source.lines(print))
    assert content == flood + games * 50 + flood


@pytest.mark.parametrize("command", ["show", "convert"])
def test_endless_connections(stage, tmp_path, command):
    entries = b"".join(ENTRY % (number, b"<protocol><join/>") for number in range(30_000))
    line = refusal(stage, tmp_path, command, header("socha") + entries)
    assert "the limit of 10000 connections open at once" in line


@pytest.mark.parametrize(
    "fields", [{"event": "open"}, {"event": "close"}, {"event": "open", "continues": 0}], ids=str
)
def test_endless_connections_without_traffic(fields):
    entries = [{"t": 0, "conn": number, "from": "client", **fields} for number in range(10_001)]
    with pytest.raises(Failure, match="the limit of 10000 connections"):
        verified(header("kierki") + dump(entries))


def test_connections_that_have_ended_do_not_count(monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "MOST_CONNECTIONS", 1)
    events = [("client", {"event": "open"}), ("client", {"text": "IAMN\r\n"})]
    events += [(side, {"event": "close"}) for side in ("client", "server")]
    entries = [{"t": 0, "conn": n, "from": side, **e} for n in range(5) for side, e in events]
    (path := tmp_path / "file").write_bytes(header("kierki") + dump(entries))
    assert len([s for s in annotate(timeline(path.read_bytes())) if s.client.has_left]) == 5
    assert convert.run([str(path), "--to", "pipe", "-o", str(tmp_path / "out")]) == 0


@pytest.mark.parametrize("command", ["show", "convert"])
def test_endless_unfinished_messages(stage, tmp_path, command):
    entries = b"".join(ENTRY % (number, b"x" * 1_000_000) for number in range(70))
    line = refusal(stage, tmp_path, command, header("kierki") + entries)
    assert "the limit of 64 MiB of unfinished messages" in line


def test_endless_rooms_on_one_connection():
    welcome = b"<room roomId='%d'><data class='welcome' color='red'/></room>"
    entries = [
        {"t": 0, "conn": 0, "from": "server", "text": (welcome % number).decode()}
        for number in range(10_001)
    ]
    with pytest.raises(Failure, match="the limit of 10000 games at once"):
        verified(header("socha") + dump(entries))


def test_endless_requests_without_an_answer():
    requests = {"t": 0, "conn": 0, "from": "client", "text": '{"type":"MOVE"}\n' * 10_001}
    with pytest.raises(UsageError, match="the limit of 10000 unanswered messages"):
        verified(header("jaipur") + dump([requests]))


def test_endless_chat_that_never_arrives():
    lines = load(kept("poker/heads-up"))
    last = max(
        index
        for index, line in enumerate(lines)
        if line.get("from") == "client" and line.get("text", "").startswith("<message")
        if index < len(lines) // 2
    )
    with pytest.raises(UsageError, match="the limit of 10000 messages under way"):
        verified([*lines[:last], lines[last] | {"text": lines[last]["text"] * 10_001}])


def test_an_endless_line(stage, tmp_path):
    line = refusal(stage, tmp_path, "verify", header("kierki") + b"x" * 17 * MIB)
    assert "line 2 of" in line
    assert "the limit of 16777216 bytes" in line


def test_an_entry_of_millions_of_messages_is_not_decoded_at_once(stage, tmp_path):
    entry = {"t": 0, "conn": 0, "from": "server", "text": "x\n" * 4_000_000}
    line = refusal(stage, tmp_path, "verify", header("gomoku") + json.dumps(entry).encode())
    assert "the server's message is unreadable" in line


@pytest.mark.parametrize(("limit", "value"), [("_MOST_EVENTS", 10), ("_MOST_MIB", 0.1)])
def test_a_replay_holds_no_more_than_its_limit(monkeypatch, limit, value):
    lines = load(kept("sheep/illegal-move"))
    lines.append({"t": 0, "conn": 99, "from": "client", "event": "open"})
    monkeypatch.setattr(script, limit, value)
    with pytest.raises(Failure, match=r"over the limit for one replay.*--conn"):
        script.wire_script(timeline(lines), True, None)
    assert script.wire_script(timeline(lines), True, [99])


@pytest.mark.parametrize("start", [b"[", b"\r"])
def test_a_start_that_is_hard_on_regular_expressions(start):
    with pytest.raises(Failure, match=r"not a recording|empty"):
        timeline(start * 200_000)


def test_a_traffic_log_keeps_the_lines_that_span_two_reads():
    line = b"[127.0.0.1:5000,127.0.0.1:4000,2024-04-25T18:21:00.010] TRICK110H\r\n"
    messages = [event.message for event in timeline(line * 5000).events() if event.message]
    assert [message.type for message in messages] == ["TRICK"] * 5000


def test_an_endless_deal_file(tmp_path):
    (path := tmp_path / "deals").write_bytes(b"\n" * 9 * MIB)
    done = run([*TURNWIRE, "serve", "kierki", "--deals", path])
    assert (done.returncode, "the limit of 8388608 bytes" in done.stderr) == (1, True)


@pytest.mark.parametrize("move_time", [10**400, 1e308, "soon", [1]], ids=lambda t: type(t).__name__)
def test_a_move_time_that_is_none_counts_as_no_limit(tmp_path, capfd, move_time):
    head, *entries = load(kept("sheep/illegal-move"))
    head |= {"options": {"move_time": move_time}}
    (path := tmp_path / "file").write_bytes(dump([head, *entries]))
    assert show.run([str(path), "--summary"]) == 0
    assert "with no limit" in capfd.readouterr().out


def test_rules_that_are_none_are_refused_in_plain_words():
    with pytest.raises(UsageError, match=r"cannot verify.*not whole numbers"):
        verified([{"recording": 1, "protocol": "poker", "options": {"hands": "x"}}])
