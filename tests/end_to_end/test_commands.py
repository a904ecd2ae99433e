import json
import re
import sys
from xml.etree import ElementTree

import pytest

from tests.support.captures import elements, read_entries, read_header, stream
from tests.support.programs import (
    RANDOM_BOT,
    SHEEP_BOT,
    TURNWIRE,
    XML_PROXY,
    play_first_moves,
    python_bot,
    run,
)
from tests.support.scripts import OPENING, RESULT, TODAY_OPENING, room

CODE = "Secret-7f3a-Code"


def test_the_demo():
    done = run([sys.executable, "-m", "turnwire.examples.demo"])
    assert done.returncode == 0
    assert re.findall(r"game over: \w+ for (\w+)", done.stdout) == ["RED", "BLUE"]


def test_the_same_seed_gives_the_same_game_to_each_of_many_bots(stage):
    def games(seed, count):
        port = stage.start(
            *TURNWIRE, "play", "sheep", "--listen", 0, "--seed", seed, "--no-timeout"
        ).port
        return [play_first_moves(bot) for bot in [stage.connect(port) for _ in range(count)]]

    first, second, third = games(1, 3)
    assert "OUTCOME|" in first
    assert first == second == third == games(1, 1)[0] != games(2, 1)[0]


def test_seat_opponent_and_move_time(tmp_path):
    opponent = f'"{sys.executable}" -m turnwire.examples.sheep_bot'
    flags = [
        "--seat",
        "blue",
        "--opponent",
        opponent,
        "--move-time",
        30,
        "--record",
        tmp_path / "r",
    ]
    done = run([*TURNWIRE, "play", "sheep", *flags, "--", *RANDOM_BOT])
    heard = stream(read_entries(tmp_path / "r"), "server", "bot").decode()
    assert (done.returncode, "error" in done.stderr) == (0, False)
    assert "WELCOME|game:sheep;seat:BLUE;timeLimit:30000\n" in heard
    assert heard.count("SCORE|cause:REGULAR") == 2


def test_an_opponent_that_crashes_loses():
    opponent = f'"{sys.executable}" -c "[input() for _ in range(80)]; 1/0"'
    done = run(
        [*TURNWIRE, "play", "sheep", "--no-timeout", "--opponent", opponent, "--", *SHEEP_BOT]
    )
    assert done.returncode == 0
    assert "opponent: error: the bot crashed" in done.stderr
    assert "game over: win for RED (LEFT)" in done.stderr


def test_an_opponent_that_cannot_start_is_an_error(stage):
    proxy = stage.start(*XML_PROXY, "--pp", 0, "--engine", "sheep", "--opponent", "no-such-bot")
    assert "ERROR|message:cannot start the bot 'no-such-bot'" in stage.connect(proxy.port).rest()
    assert proxy.status() == 1


def test_reservations_on_our_server_and_nothing_secret_in_any_file(stage, tmp_path):
    files = [tmp_path / name for name in ("server", "red", "blue", "log")]
    server = stage.start(
        *TURNWIRE, "serve", "sheep", "--listen", 0, "--record", files[0], "-v", "--no-timeout"
    )
    admin = stage.connect(server.port)
    admin.send('<protocol><prepare><slot displayName="Jörg &amp; Co"/><slot/></prepare>')
    codes = [code.text for code in elements(admin.through("</prepared>").encode())[0]]
    admin.send(f'<authenticate password="{CODE}"/>')
    blue = stage.proxy("-p", server.port, "-r", codes[1], "--record", files[2], "--", *RANDOM_BOT)
    red = stage.start(
        *(*TURNWIRE, "play", "sheep", "--connect", f"localhost:{server.port}", "-r", codes[0]),
        *("--record", files[1], "-v", "-l", files[3], "--", *RANDOM_BOT),
    )
    assert (red.status(), blue.status()) == (0, 0)
    assert "for RED" in red.log
    everything = "".join(file.read_text("utf-8") for file in files) + server.log + red.log
    assert "PLAYER|displayName:Jörg & Co;color:RED" in everything
    assert not [secret for secret in (*codes, CODE) if secret in everything]


def test_a_fault_on_one_connection_leaves_the_other_games_alone(stage):
    server = stage.start(*TURNWIRE, "serve", "sheep", "--listen", 0, "--no-timeout")
    first = stage.proxy("-p", server.port, "--", *RANDOM_BOT)
    first.says("joined")
    for rubbish in ("GET / HTTP/1.1\r\n", "<!DOCTYPE a>", "<protocol>" + "<a>" * 100):
        vandal = stage.connect(server.port)
        vandal.send(rubbish)
        assert vandal.rest() == "<protocol/>"
    second = stage.proxy("-p", server.port, "--", *RANDOM_BOT)
    assert (first.status(), second.status()) == (0, 0)
    server.says("game 1 is over")


def test_the_2011_server_gets_a_second_connection(stage, tmp_path):
    proxy, bot, server = stage.seated("--record", tmp_path / "r.gz")
    server.send("<protocol/>")
    server.hang_up()
    second = stage.accept()
    assert second.through("/>").endswith('<join gameType="swc_2011_schaefchen_im_trockenen"/>')
    second.send(OPENING + RESULT)
    assert bot.rest().count("BEGIN|Game\n") == 1
    assert proxy.status() == 0
    assert read_header(tmp_path / "r.gz")["bot_format"] == "pipe"
    opened = [(e.conn, e.leg) for e in read_entries(tmp_path / "r.gz") if e.event == "open"]
    assert opened == [(0, "bot"), (0, "server"), (1, "server")]


def test_the_server_is_not_joined_before_the_bot_is_there(stage):
    assert stage.proxy("--pp", 0).port
    stage.listener.settimeout(0.7)
    with pytest.raises(TimeoutError):
        stage.accept()


def test_todays_server_with_a_windows_charset(stage):
    proxy, bot, server = stage.seated()
    result = room('<data class="result"><winner team="ONE" reason="größer"/></data>')
    server.send((TODAY_OPENING + result).encode("cp1252"))
    assert bot.rest().endswith("OUTCOME|result:win;reason:größer\nEND|Result\nEND|Game\n")
    assert server.rest().split() == ["<close/>", "</protocol>"]
    assert (proxy.status(), proxy.log.count("windows-1252")) == (0, 1)


def test_a_json_bot(stage):
    flags = ("--pp", 0, "--engine", "sheep", "--no-timeout", "--format", "json")
    bot = stage.connect(stage.start(*XML_PROXY, *flags).port)
    seen = [json.loads(bot.through("\n"))]
    while seen[-1]["type"] != "END":
        seen.append(json.loads(bot.through("\n")))
        if seen[-1]["type"] == "MOVE_REQUEST":
            bot.send(json.dumps(seen[-2]["data"]["#lines"][0]) + "\n")
    assert (seen[0]["type"], seen[-2]["type"], bot.rest()) == ("BEGIN", "Result", "")


def test_an_xml_bot(stage):
    flags = ("--pp", 0, "--engine", "sheep", "--no-timeout", "--format", "xml")
    bot = stage.connect(stage.start(*XML_PROXY, *flags).port)
    assert bot.through("\n") == "<protocol>\n"
    seen = [ElementTree.fromstring(bot.through("\n"))]
    while seen[-1].tag != "END":
        seen.append(ElementTree.fromstring(bot.through("\n")))
        if seen[-1].tag == "MOVE_REQUEST":
            bot.send(ElementTree.tostring(seen[-2][0]))
    assert (seen[-2].tag, bot.rest()) == ("Result", "</protocol>\n")


@pytest.mark.parametrize(
    "flags",
    [
        ("-h", "-p", "-r", "-pp", "-l", "-v"),
        ("--host", "--port", "--reservation", "--proxy_port", "--logfile", "--verbose"),
    ],
)
def test_the_ruby_proxys_flags(stage, tmp_path, flags):
    values = ("127.0.0.1", stage.port, CODE, 0, tmp_path / "Proxy.log")
    proxy = stage.start(
        *XML_PROXY, flags[5], *(w for pair in zip(flags, values, strict=False) for w in pair)
    )
    bot, server = stage.connect(proxy.port), stage.accept()
    assert server.through("/>").endswith(f'<joinPrepared reservationCode="{CODE}"/>')
    server.send(f'<protocol><errorpacket message="no {CODE}"/>')
    bot.rest()
    assert proxy.status() == 1
    log = (tmp_path / "Proxy.log").read_text()
    assert 'to server: <joinPrepared reservationCode="***"/>' in log
    assert "to bot: BEGIN|Game" in log
    assert CODE not in log + proxy.log


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([*XML_PROXY, "-i"], "Software-Challenge"),
        ([*XML_PROXY, "--help"], "--proxy_port"),
        ([*TURNWIRE, "--help"], "serve"),
        ([*TURNWIRE, "--version"], "turnwire 0."),
        ([*TURNWIRE, "play", "sheep", "--help"], "--reservation"),
        ([*TURNWIRE, "serve", "-h"], "--listen"),
    ],
)
def test_help(command, words):
    done = run(command)
    assert (done.returncode, words in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([*XML_PROXY, "-h"], "expected one argument"),
        ([*XML_PROXY, "--pp", "70000"], "not a valid port"),
        ([*XML_PROXY, "-r", "a\x01b"], "not printable"),
        ([*XML_PROXY, "./bot"], "goes after --"),
        ([*XML_PROXY, "--"], "missing after --"),
        ([*XML_PROXY, "--stdio", "--", *python_bot("")], "either --stdio"),
        ([*XML_PROXY, "--format", "yaml"], "choose from json, kierki, pipe, poker, xml"),
        ([*XML_PROXY, "--engine", "socha"], "only for blokus, gomoku, jaipur,"),
        ([*XML_PROXY, "--engine", "sheep", "--seat", "ONE"], "only RED, BLUE"),
        ([*XML_PROXY, "--seed", "1"], "only with our own engine"),
        ([*XML_PROXY, "--move-time", "nan"], "not a time in seconds"),
        ([*TURNWIRE, "play", "socha"], "--connect"),
        ([*TURNWIRE, "play", "sheep", "--connect", "localhost"], "HOST:PORT"),
        ([*TURNWIRE, "serve", "chess"], "no game 'chess'"),
        ([*TURNWIRE, "dance"], "no command 'dance'"),
        (TURNWIRE, "name a command"),
    ],
)
def test_wrong_usage(command, words):
    done = run(command)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout, words in line) == (2, "", True)
