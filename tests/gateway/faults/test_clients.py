"""A client misbehaves while others play through the same process."""

import contextlib
import re
import subprocess
from typing import NamedTuple

import pytest

from tests.support.programs import Program, Stage

from .support import (
    REFUSED,
    assert_sound,
    capped,
    drain,
    flood,
    healthy_game,
    pour,
    pour_until_blocked,
    reset,
)

FORMATS = {"sheep": "xml", "gomoku": "json", "jaipur": "json", "play": "pipe", "proxy": "xml"}
_SHEEP_JOIN = ("<protocol><join/>", "<joined")
# A request of a newcomer, and the start of its answer.
GREETINGS = {
    "sheep": _SHEEP_JOIN,
    "proxy": _SHEEP_JOIN,
    "gomoku": ('{"type":"LIST_ROOMS"}\n', "ROOM_LIST"),
    "jaipur": ('{"type":"MOVE"}\n', "has not begun"),
    "play": ("MOVE|sheep:99;target:2\n", "ERROR|"),
}


class Arena(NamedTuple):
    name: str
    program: Program
    bots_port: int


def _open_arena(stage, name):
    def start(*words):
        return capped(stage.turnwire(*words, "--listen", 0))

    rules = ["--seed", 1, "--no-timeout", *(["--turn-limit", 4] if name == "jaipur" else [])]
    if name == "play":
        program = start("play", "sheep", *rules)
        return Arena(name, program, program.port)
    if name == "proxy":
        server = f"127.0.0.1:{start('serve', 'sheep', *rules, '--format', 'pipe').port}"
        formats = ["--format", "native", "--server-format", "pipe"]
        program = start("proxy", "socha", "--connect", server, *formats)
    else:
        program = start("serve", name, *rules)
    game = "sheep" if name == "proxy" else name
    return Arena(name, program, start("play", game, "--connect", f"127.0.0.1:{program.port}").port)


@pytest.fixture(scope="module")
def arenas():
    """The same processes take one fault after another."""
    with contextlib.ExitStack() as stack:
        stage, started = Stage(stack), {}
        yield lambda name: started.get(name) or started.setdefault(name, _open_arena(stage, name))


@pytest.fixture
def program(arenas, stage, name):
    """With a game under way, which is finished after the test, while its sockets are still open."""
    arena = arenas(name)
    with healthy_game(stage, arena.bots_port, 1 if name == "play" else 2):
        arena.program.log = re.match(r".*\n", arena.program.log)[0]
        yield arena.program
    assert_sound(arena.program)


@pytest.mark.parametrize(
    ("name", "fault"), [(name, fault) for name in FORMATS for fault in REFUSED[FORMATS[name]]]
)
def test_what_has_no_end_is_refused_by_its_limit(stage, program, name, fault):
    data, limit = REFUSED[FORMATS[name]][fault]
    client = stage.connect(program.port)
    pour(client, data)
    heard = drain(client)
    program.says(limit)
    assert (limit in heard) == (name != "sheep")  # the protocol of 2011 has no such message


@pytest.mark.parametrize("game", ["blokus", "piranhas"])
def test_todays_contest_server_names_the_limit(stage, game):
    port = stage.turnwire("serve", game, "--listen", 0).port
    for data, limit in REFUSED["xml"].values():
        pour(client := stage.connect(port), data)
        assert re.search(f'<errorpacket message=".*{limit}', drain(client))


@pytest.mark.parametrize("name", FORMATS)
def test_a_byte_at_a_time_is_served_and_half_a_request_holds_nobody_up(stage, program, name):
    request, answer = GREETINGS[name]
    slow, stuck = stage.connect(program.port), stage.connect(program.port)
    stuck.send(request[:-3])
    if name == "play":
        slow.through("MOVE_REQUEST|")
    for character in request:
        slow.send(character)
    slow.through(answer)
    slow.hang_up()
    slow.rest()


@pytest.mark.parametrize("name", ["gomoku", "jaipur"])
def test_a_client_that_never_reads(stage, program, name):
    pour_until_blocked(stage.connect(program.port), GREETINGS[name][0] * 1000)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("sheep", "<protocol>" + '<room roomId="r"><data class="sit:move"/></room>' * 20_000),
        ("gomoku", '{"type":"PLACE_STONE","data":{"x":1,"y":1}}\n' * 20_000),
        ("gomoku", "x\n" * 20_000),
        ("jaipur", '{"type":"MOVE","data":{"take":"d"}}\n' * 20_000),
    ],
    ids=["sheep", "gomoku", "gomoku-rubbish", "jaipur"],
)
def test_a_flood_of_bad_moves_ends_the_connection(stage, program, name, data):
    flood(stage.connect(program.port), data)
    program.says(r"dropped client \d+: a flood: more than the limit of 5000 messages")


@pytest.mark.parametrize("name", ["play"])
def test_a_bot_with_a_flood_of_bad_moves_loses_at_the_third(stage, program):
    bot = stage.connect(program.port)
    bot.through("MOVE_REQUEST|")
    assert flood(bot, "MOVE|sheep:99;target:2\n" * 2000).count("A correct example") == 2


@pytest.mark.parametrize("name", ["play"])
def test_a_bots_flood_of_lines_does_not_flood_the_log(stage, program):
    flood(stage.connect(program.port), "thinking\n" * 20_000)
    program.says(r"(?s)the limit is 500 such lines a minute.*closed its connection")
    assert 500 <= program.log.count("ignored a line") <= 1000  # a new minute may begin


@pytest.mark.parametrize("name", ["gomoku"])
def test_a_spectator_floods_the_healthy_games_chat(stage, program):
    spectator = stage.connect(program.port)
    spectator.send(GREETINGS["gomoku"][0])
    room = re.findall(r'"(room_\d+)","status":"playing"', spectator.through("\n"))[-1]
    spectator.send(f'{{"type":"SPECTATE_ROOM","data":{{"room_id":"{room}"}}}}\n')
    chat = '{{"type":"CHAT_MESSAGE","data":{{"message":"{}"}}}}\n'.format
    heard = flood(spectator, chat("x" * 500_000) * 20 + chat("x" * 10_000) * 1000)
    assert heard.count("longer than the limit of 100000 characters") == 20
    assert "at its limit of 200 chat messages in 10 s" in heard


@pytest.mark.parametrize("name", ["sheep"])
def test_a_flood_of_rooms_leaves_room_for_players(stage, program):
    prepare = '<prepare gameType="swc_2011_schaefchen_im_trockenen">{0}{0}</prepare>'.format
    for slot, count, limit in (
        (f'<slot displayName="{"x" * 400_000}"/>', 10, "limit of 100 characters"),
        ('<slot displayName="x"/>', 3000, "limit of 2000 prepared rooms"),
    ):
        flood(stage.connect(program.port), "<protocol>" + prepare(slot) * count)
        program.says(limit)
    newcomer = stage.connect(program.port)
    assert "<joined" in flood(newcomer, _SHEEP_JOIN[0])


def _gomoku(kind, data=""):
    return f'{{"type":"{kind}","data":{{{data}}}}}\n'


# The steps (who sends what, and waits for what), how many begin a game, and the news of a loss.
_SHEEP_GAME = [(0, *_SHEEP_JOIN), (1, _SHEEP_JOIN[0], "memento"), (0, '<room roomId="', "")]
OPENINGS = {
    "sheep": (_SHEEP_GAME, 2, 'cause="LEFT"'),
    "proxy": (_SHEEP_GAME, 2, 'cause="LEFT"'),
    "jaipur": (
        [
            (0, '{"type":"JOIN"}\n' * 2, "joined already"),
            (1, '{"type":"JOIN"}\n', "STATE"),
            (0, '{"type":"MO', ""),
        ],
        2,
        "left the game",
    ),
    "gomoku": (
        [
            (0, _gomoku("CREATE_ROOM", '"player_name":"a"'), "\n"),
            (1, _gomoku("JOIN_ROOM", '"room_id":"ROOM"'), "READY_STATUS"),
            (0, _gomoku("READY"), '"a":true'),
            (1, _gomoku("READY"), "GAME_START"),
            (0, _gomoku("PLACE_STONE", '"x":1,"y":1'), "TURN_CHANGE"),
            (1, '{"type":"PLA', ""),
        ],
        4,
        "GAME_PAUSED",
    ),
}


@pytest.mark.parametrize("name", OPENINGS)
def test_a_reset_by_either_player_after_each_step(stage, program, name):
    steps, begun, news = OPENINGS[name]
    for count in range(len(steps) + 1):
        for leaver in (0, 1):
            players, heard = [stage.connect(program.port) for _ in range(2)], ""
            for player, request, answer in steps[:count]:
                room = re.search(r"room_\d+|$", heard)[0]
                players[player].send(request.replace('"ROOM"', f'"{room}"'))
                heard += players[player].through(answer) if answer else ""
            reset(players[leaver])
            other = players[1 - leaver]
            if count >= begun:
                other.through(news)
            flood(other, "")


@pytest.mark.parametrize(
    ("game", "rules", "bots", "excuse"),
    [
        ("kierki", [], 4, "BUSYNESW"),
        ("poker", ["--players", 2, "--hands", 3], 2, ""),
    ],
)
def test_strangers_at_a_single_table(stage, game, rules, bots, excuse):
    words = ["serve", game, "--listen", 0, "--seed", 1, "--no-timeout", *rules]
    server = capped(stage.turnwire(*words, stdout=subprocess.DEVNULL))
    early = [stage.connect(server.port) for _ in range(3)]
    early[0].send("IA")
    reset(early[1])
    pour(early[2], "x" * 1_100_000)
    server.says("the limit is 1048576")
    port = stage.turnwire("play", game, "--connect", f"127.0.0.1:{server.port}", "--listen", 0).port
    with healthy_game(stage, port, bots):
        assert excuse in flood(stage.connect(server.port), "x\r\n" * 20_000)
        if not excuse:
            server.says("a flood")
    assert server.status() == 0
    assert "internal error" not in server.log
