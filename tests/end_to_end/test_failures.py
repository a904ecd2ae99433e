"""Each failure gets a plain message, an ending for the bot, exit 1 and a whole recording."""

import signal
import socket
import struct
from urllib.parse import unquote

import pytest

from tests.support.captures import read_entries, stream
from tests.support.programs import XML_PROXY, posix_only, run
from tests.support.scripts import GOOD_MOVE, JOINED, LEFT, NEXT_STATE, OPENING, RESULT


def ending(text):
    error, end = text.removesuffix("CLOSING SOCKET!\n").splitlines()[-2:]
    assert (error[:14], end) == ("ERROR|message:", "END|Game")
    return unquote(error[14:])


@pytest.mark.parametrize(
    ("last_words", "cause"),
    [
        ("", "the server closed the connection without a result"),
        ("</protocol>", "the server closed the connection without a result"),
        (NEXT_STATE[:500], "in the middle of a message"),
        (LEFT, "the server closed the room without a result"),
        ("<room><a></b>", "the server sent broken XML: </b> does not close <a>"),
        ('<room a="' + "x" * 1_100_000, "the limit is 1048576"),
        ("<a>" * 65, "limit of 64 levels"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]>", "DOCTYPE"),
    ],
    ids=["close", "end", "torn", "left", "broken", "oversized", "deep", "doctype"],
)
def test_the_server_fails(stage, tmp_path, last_words, cause):
    proxy, bot, server = stage.seated("--record", tmp_path / "r.jsonl")
    server.send(OPENING)
    read = bot.through("MOVE_REQUEST|\n")
    bot.send(GOOD_MOVE + "\n")
    server.through("</room>")
    server.send(last_words)
    server.hang_up()
    read += bot.rest()
    assert cause in ending(read)
    assert ending(read).endswith(f"Last move sent: {GOOD_MOVE}")
    assert proxy.status() == 1
    assert proxy.log.splitlines()[-1] == f"xml_proxy: error: {ending(read)}"
    entries = list(read_entries(tmp_path / "r.jsonl"))
    assert stream(entries, "server").decode() == OPENING + last_words
    assert stream(entries, "server", "bot").decode() == read
    assert len([entry for entry in entries if entry.event == "close"]) == 4


@posix_only
def test_a_result_followed_by_a_reset_still_counts(stage):
    proxy, bot, server = stage.seated()
    server.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    server.send(OPENING + RESULT)
    server.close()
    assert "OUTCOME|result:loss" in bot.rest()
    assert proxy.status() == 0


def test_the_bot_hangs_up(stage):
    proxy, bot, server = stage.seated()
    server.send(OPENING)
    bot.through("MOVE_REQUEST|\n")
    bot.close()
    assert server.rest().strip() == "</protocol>"
    assert proxy.status() == 1
    assert "the bot closed its connection before the game was over. No move was sent" in proxy.log


def test_the_bot_sends_an_endless_line(stage):
    proxy, bot, _ = stage.seated("--max-message-size", 20_000)
    bot.send("x" * 100_000)
    assert "what the bot sent: a message is too large" in ending(bot.rest())
    assert proxy.status() == 1


def test_no_server(stage):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = stage.proxy("--pp", 0, "-p", deaf.getsockname()[1], "--connect-timeout", 0.3)
        error = ending(stage.connect(proxy.port).rest())
    assert "cannot connect to the server" in error
    assert "--engine" in error
    assert proxy.status() == 1


def test_a_server_that_comes_late(stage):
    with socket.socket() as late:
        late.bind(("127.0.0.1", 0))
        proxy = stage.proxy("--pp", 0, "-p", late.getsockname()[1])
        stage.connect(proxy.port)
        proxy.says("no server at .* yet; trying again for 20 s.*--engine")
        late.listen()
        stage.listener = late
        assert stage.accept().through("/>").endswith("<join/>")


def test_port_in_use(stage):
    done = run([*XML_PROXY, "--pp", stage.port])
    assert done.returncode == 1
    assert f"127.0.0.1:{stage.port}: the port is already in use" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("flag", ["--record", "--logfile"])
def test_a_file_that_cannot_be_written(tmp_path, flag):
    done = run([*XML_PROXY, "--stdio", "--engine", "sheep", flag, tmp_path / "no folder/file"])
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot write" in done.stderr


@posix_only
def test_ctrl_c(stage):
    proxy, bot, server = stage.seated()
    server.send(OPENING)
    bot.through("MOVE_REQUEST|\n")
    proxy.process.send_signal(signal.SIGINT)
    assert ending(bot.rest()) == "the gateway was stopped. No move was sent"
    assert proxy.status() == 130


def test_a_servers_words_cannot_steer_the_terminal_or_forge_a_line(stage):
    proxy, bot, server = stage.seated()
    server.send(JOINED.partition("<joined")[0] + '<errorpacket message="a&#xa;END|Game&#x9b;2J"/>')
    assert bot.rest().count("END|Game") == 1
    assert proxy.status() == 1
    assert r"refused us a seat: a\nEND|Game\x9b2J" in proxy.log
