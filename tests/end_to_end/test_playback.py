"""Every recorded player's connection, played back to xml_proxy by a test server."""

import re
from urllib.parse import quote, unquote

import pytest

from tests.support import captures

REQUESTS = ("moveRequest", "sc.framework.plugins.protocol.MoveRequest")
PLAYERS = {
    name: entries
    for name, entries in captures.connections("sheep", "socha").items()
    if b"<join" in captures.stream(entries, "client")
}


def fields(element, prefix=""):
    """A move's meaning: attributes and children alike, without Java clients' ids and hints."""
    yield from ((prefix + key, value) for key, value in element.attrib.items() if key != "id")
    for child in element:
        if (child.text or "").strip():
            yield prefix + child.tag, child.text
        elif child.tag != "hint":
            yield from fields(child, f"{prefix}{child.tag}.")


def as_line(move):
    return "MOVE|" + ";".join(f"{key}:{quote(value)}" for key, value in fields(move)) + "\n"


def expected_outcome(heard):
    [welcome] = captures.room_data(heard, "sit:welcome", "welcomeMessage")
    winner = captures.room_data(heard, "result")[0].find("winner")
    seat = None if winner is None else winner.get("team") or winner.get("color")
    return "draw" if seat is None else "win" if seat == welcome.get("color") else "loss"


def play_back(entries, bot, server):
    """Returns what the bot read."""
    errors = captures.room_data(captures.stream(entries, "server"), "error")
    quotes = (move for e in errors for move in (*e.findall("*/data"), *e.iter("originalMessage")))
    illegal = [list(fields(move)) for move in quotes]
    heard, said, read, answered, moves = b"", b"", "", 0, 0
    for entry in entries:
        if entry.sender == "server":
            heard += entry.content
            server.send(entry.content)
            continue
        said += entry.content
        for room in [e for e in captures.elements(said) if e.tag == "room"][moves:]:
            moves += 1
            if len(re.findall(rb'[mM]oveRequest"', heard)) == answered:
                bot.send(as_line(room[0]))  # out of turn, and must not reach the server
                continue
            answered += 1
            read += bot.through("MOVE_REQUEST|\n")
            if list(fields(room[0])) in illegal or "SIDEWAYS" in as_line(room[0]):
                for _ in range(2):
                    bot.send(as_line(room[0]))
                    assert bot.through("MOVE_REQUEST|\n").startswith("ERROR|")
            bot.send(as_line(room[0]))
            [arrived] = captures.elements(b"<p>" + server.through("</room>").encode())
            assert arrived.get("roomId") == room.get("roomId")
            assert arrived[0].get("class") == room[0].get("class")
            assert list(fields(arrived[0])) == list(fields(room[0]))
    server.hang_up()
    return read + bot.rest()


@pytest.mark.parametrize("entries", captures.each(PLAYERS))
def test_the_bot_is_taken_to_the_right_ending(stage, entries):
    heard = captures.stream(entries, "server")
    code = re.search(rb'reservationCode="([^"]*)"', captures.stream(entries, "client"))
    proxy, bot, server = stage.seated("--no-timeout", *(["-r", code[1].decode()] if code else []))
    assert server.join.endswith(f'reservationCode="{code[1].decode()}"/>' if code else "<join/>")
    if not heard:
        server.close()
        server = stage.accept()
    text = play_back(entries, bot, server)
    assert "<room" not in server.rest()
    assert text.count("BEGIN|GameState\n") == len(captures.room_data(heard, "memento"))
    assert text.count("MOVE_REQUEST|\n") == len(captures.room_data(heard, *REQUESTS))
    *_, last, end = text.removesuffix("CLOSING SOCKET!\n").splitlines()
    assert end == "END|Game"
    if captures.room_data(heard, "result"):
        assert re.findall(r"OUTCOME\|result:(\w+);reason:.", text) == [expected_outcome(heard)]
        assert (last, proxy.status()) == ("END|Result", 0)
    else:
        assert (last.partition(":")[0], proxy.status()) == ("ERROR|message", 1)
        assert unquote(last.partition(":")[2]).startswith("the server")


def test_our_blocks_are_the_ruby_proxys_byte_for_byte(stage):
    def blocks(text):
        return re.findall(r"^BEGIN\|(?:Board|GameState)\n.*?^END\|\w+\n", text, re.S | re.M)

    ruby = captures.read_entries(captures.kept("sheep/ruby-proxy-pipe"))
    theirs = captures.stream(ruby, "server").decode()
    ours = play_back(PLAYERS["sheep/ruby-proxy-xml#0"], *stage.seated()[1:])
    assert len(blocks(theirs)) == 62
    assert blocks(ours) == blocks(theirs)
    assert ours.splitlines()[:2] == theirs.splitlines()[:2]
    assert ours.splitlines()[-3:] == theirs.splitlines()[-3:]
