import gzip
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import trio

from tests.support.programs import TIMEOUT, TURNWIRE, run
from turnwire.gateway import plugins
from turnwire.gateway.commands import match as match_command
from turnwire.gateway.match.entrants import line_up
from turnwire.gateway.match.game_runner import GameRunner
from turnwire.gateway.match.schedule import Schedule

GAMES = plugins.games_with_engines()
RANDOM, GREEDY = "builtin:random", "builtin:greedy"
PATIENT = ("--move-time", 60, "--startup-time", 60)


def command(*words):
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(list(map(str, words)))


def bot_words(*actions):
    return [sys.executable, "-S", str(Path(__file__).with_name("bot.py")), *actions]


def bot(*actions):
    return command(*bot_words(*actions))


def flags_for(*bots):
    return [word for each in bots for word in ("--bot", each)]


def play(game, *bots, games=1, flags=PATIENT):
    return list(each_game(game, *bots, games=games, flags=flags))


def each_game(game, *bots, games, flags):
    """In this process."""
    parsed = match_command.parse([game, *flags_for(*bots), *map(str, flags)])
    conditions = match_command.conditions_of(plugins.game(game), parsed)
    seats = len(conditions.seats)
    conditions = msgspec.structs.replace(conditions, bots=tuple(line_up(parsed.bots, seats)))
    schedule, runner = Schedule(len(conditions.bots), seats, games, 1), GameRunner(conditions)
    for number in range(games):
        yield from trio.run(runner.play_batch, [schedule.fixture(number + 1)], 0)[0]


def recorded(played, sender, leg=None, conn=0):
    entries = map(json.loads, gzip.decompress(played.recording).splitlines()[1:])
    wanted = (e for e in entries if (e["conn"], e["from"], e.get("leg")) == (conn, sender, leg))
    return "".join(e.get("text", "") for e in wanted)


def match(*words, **run_options):
    return run([*TURNWIRE, "match", *words], **run_options)


def match_json(*words, **run_options):
    done = match(*words, "--json", **run_options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def saved(folder):
    """The games in a folder, by number and without their times."""
    path = Path(folder, "results.jsonl")
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    games = sorted(map(json.loads, lines), key=lambda game: game["number"])
    for game in games:
        for seat in game["seats"]:
            del seat["slowest_move"], seat["startup"]
    return games


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
