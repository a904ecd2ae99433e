"""Traffic logs as other people's kierki programs print them."""

import functools
import re

import pytest

from tests.support.captures import kept
from tests.support.reviewed import load, only, timeline, verified
from turnwire.gateway.errors import Failure, UsageError

SERVER = "127.0.0.1:2000"
capture = functools.cache(lambda name: load(kept(f"kierki/{name}")))


def log(lines, up="{c},{s}", down="{s},{c}", end="\r\n"):
    """`up` and `down` spell the addresses of the client's and of the server's messages."""
    entries = []
    for line in lines[1:]:
        port = 40001 + line["conn"]
        route = (down if line["from"] == "server" else up).format(
            c=f"127.0.0.1:{port}",
            s=SERVER,
            port=port,
            swapped=int.from_bytes(port.to_bytes(2), "little"),
            n=line["conn"],
        )
        stamp = f"2026-12-25T05:07:{line['t']:06.3f}"
        entries += [f"[{route},{stamp}] {text}{end}" for text in line.get("text", "").split()]
    return "".join(entries).encode()


def read(content):
    """Who sent what on which connection, and the warnings."""
    warnings = []
    events = timeline(content, warnings.append).events()
    return [(e.connection, e.from_server, e.message) for e in events if e.message], warnings


WRONG_FOR_ANY_CLIENTS = {
    "wildcard host": ("0.0.0.0:{port},0.0.0.0:2000", "{s},{c}"),
    "mapped in one direction": ("::ffff:{c},:::2000", "{s},{c}"),
    "always from the server": ("{s},{c}", "{s},{c}"),
    "always from the client": ("{c},{s}", "{c},{s}"),
    "server port 0": ("{c},:::0", ":::0,{c}"),
    "server port 0 when receiving": ("{c},:::0", "{s},{c}"),
    "server port 0 when sending": ("{c},{s}", ":::0,{c}"),
    "client twice": ("{c},{c}", "{c},{c}"),
    "client twice when receiving": ("{c},{c}", "{s},{c}"),
    "client port byte-swapped": ("127.0.0.1:{swapped},{s}", "{s},{c}"),
    "server port byte-swapped": ("{c},127.0.0.1:53255", "{s},{c}"),
}
WRONG_FOR_ONE_CLIENT = {
    "client port 0": ("0.0.0.0:0,{s}", "{s},0.0.0.0:0"),
    "client port 0 when sending": ("0.0.0.0:0,{s}", "{s},{c}"),
    "client port 0 when receiving": ("{c},{s}", "{s},0.0.0.0:0"),
    "both ports 0": (":0,:0", ":0,:0"),
    "sender twice": ("{c},{c}", "{s},{s}"),
    "server twice": ("{s},{s}", "{s},{s}"),
}


@pytest.mark.parametrize("name", ["wrong", "reconnect-after-card"])
@pytest.mark.parametrize("routes", WRONG_FOR_ANY_CLIENTS.values(), ids=WRONG_FOR_ANY_CLIENTS)
def test_wrong_addresses_give_the_same_messages_and_one_warning(name, routes):
    messages, [warning] = read(log(capture(name), *routes))
    assert read(log(capture(name))) == (messages, [])
    assert re.match(r"game, line \d+: .*(addresses|address twice|port 0|one sender)", warning)


@pytest.mark.parametrize("routes", WRONG_FOR_ONE_CLIENT.values(), ids=WRONG_FOR_ONE_CLIENT)
def test_clients_logs_need_no_ports_but_a_servers_log_names_the_first_line_in_doubt(routes):
    clients = [only(capture("wrong"), number) for number in range(4)]
    messages, [_] = read(b"".join(log(lines, *routes) for lines in clients))
    assert messages == read(b"".join(map(log, clients)))[0]
    with pytest.raises(UsageError, match=r"game: line 5 .* could belong to any of 4 connections"):
        verified(log(capture("wrong"), *routes))
    assert "line 5 " in read(log(capture("wrong"), *routes))[1][-1]


@pytest.mark.parametrize(
    "form",
    [
        *({"end": end} for end in ("\r", "\n", "\r\r\n", "\r\n\n", " \r\n", "\\r\\n\n", "")),
        {"end": "\0\n"},
        {"up": "{c}\x1b[0m,\x1b[1;32m{s}", "end": "\x1b[0m\r\n"},
        {"up": "::1:-{port},{s}", "down": "{s},::1:-{port}"},
        {"up": "{c}, {s}", "down": "{s}, {c}"},
        {"up": "{s},{c}", "down": "{c},{s}"},
        {"up": "10.0.0.{n}:5000,{s}", "down": "{s},10.0.0.{n}:5000"},
    ],
    ids=str,
)
def test_other_spellings(form):
    assert read(log(capture("wrong"), **form)) == read(log(capture("wrong")))


@pytest.mark.parametrize("end", ["\r", "\r\r\n"])
def test_a_servers_fault_is_still_found_in_its_line(end):
    content = log(capture("wrong"), "{s},{c}", end=end).replace(b"SCOREN", b"SCOREN1")
    line = content[: content.index(b"SCORE")].count(b"[")
    with pytest.raises(Failure, match=f"line {line}, .*the points of this deal are"):
        verified(content)


def test_sound_addresses_count_for_more_than_the_message():
    junk = f"[127.0.0.1:39999,{SERVER},] WRONG1\r\n".encode()
    messages, [warning] = read(junk + log(capture("wrong")))
    assert messages[0][:2] == (0, False)
    assert "line 1: by its addresses" in warning


def test_a_missing_iam_is_reported_with_the_line_that_needs_it():
    content = log(capture("wrong")).partition(b"\n")[2]
    with pytest.raises(UsageError, match=r"game, line 4: a connection's IAM is not in it"):
        verified(content)


def test_a_malformed_iam_is_not_called_missing():
    with pytest.raises(UsageError, match="line 5: a connection's IAM is malformed"):
        verified(log(capture("wrong")).replace(b"IAM", b"IAM ", 1))


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rb"(\[[^,]*,[^,]*,)(.*\] SCORE.*)\r\n\1.*\] ", rb"\1\2\r\n"),
        (rb"(\[[^,]*,[^,]*,)(.*\] SCORE.*)\r\n\1.*\] ", rb"\1\2\\r\\n"),
        (rb"\] ", b"]\n"),
        (rb"(.*\] )IAM.\r\n", rb"\g<0>\1\n"),
    ],
    ids=["two in one write", "with a spelled line end", "below the addresses", "empty entries"],
)
def test_an_entry_may_hold_more_or_less_than_one_message(pattern, replacement):
    clean = b"".join(log(only(capture("wrong"), number)) for number in range(4))
    content, count = re.subn(pattern, replacement, clean)
    assert count >= 4
    assert read(content) == read(clean)


@pytest.mark.parametrize(
    ("replacement", "line"),
    [(rb"\g<0>\1", 2), (rb"\1\g<0>", 1), (rb"\g<0>waiting\nTRICK1\n", 2)],
    ids=["echo after", "echo before", "other output"],
)
def test_debug_output_is_skipped_and_its_first_line_named(replacement, line):
    clean = log(capture("wrong"))
    messages, [warning] = read(re.sub(rb".*\] (.*\n)", replacement, clean))
    assert messages == read(clean)[0]
    assert f"line {line}: it is not part of the traffic log" in warning


def test_a_last_line_that_is_cut_to_another_message_is_not_the_servers_fault():
    clean = log(capture("wrong"))
    cut = clean[: re.search(rb"TRICK1(?:\w+?[CDHS]){2}\r", clean).end() - 3]
    assert "may be cut off" in read(cut)[1][0]
    assert verified(cut).gaps["messages that are cut off"] == 1
    with pytest.raises(Failure, match="it is the turn of"):
        verified(cut + b"\r\n")
    assert verified(clean.rstrip()) == verified(clean)


def test_a_log_of_something_else_names_its_first_line():
    with pytest.raises(UsageError, match="line 1 is the first that holds no valid message"):
        verified(log(capture("wrong")).replace(b"] ", b"] sent: "))
