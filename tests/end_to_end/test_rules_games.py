"""One file of rules, and one of OpenSpiel's games, through every command."""

import json
import re
import sys

import pytest

from tests.gateway.match.support import PATIENT, command
from tests.support.coding import ALL_CODECS, decoder
from tests.support.games.dice import KEEP
from tests.support.programs import TURNWIRE, benchmark, needs, python_bot, run
from tests.support.rules import CARDS, DICE, FIRST_MOVE, GRID, NIM, cards_in, line_of, nim_with
from turnwire.adapters.rules_game.messages import LINES

needs_openspiel = pytest.mark.needs_package("pyspiel")

# It wins at Nim only if `position` is the real thing.
SEARCHING_BOT = """\
from functools import cache
from turnwire.gateway.bot import Bot

@cache
def wins(position):
    return any(not wins(position.after(move)) for move in position.legal_moves())

class Searcher(Bot):
    def move_requested(self):
        return min(self.legal_moves, key=lambda move: wins(self.position.after(move)))

Searcher.main()
"""
TELLING_BOT = """\
from turnwire.gateway.bot import Bot

class Teller(Bot):
    def move_requested(self):
        print("I see", repr(self.position), self.state)
        return self.legal_moves[-1]

Teller.main()
"""


def turnwire(*words, status=0, **options):
    done = run([*TURNWIRE, *words], **options)
    assert done.returncode == status, done.stderr
    return done


def results_in(folder):
    games = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    return sorted(games, key=lambda game: game["number"])


def test_a_python_bot_searches_and_its_recording_is_shown_verified_and_replayed(tmp_path):
    path, bot = tmp_path / "game.jsonl", python_bot(SEARCHING_BOT)
    flags = ("--seed", 1, "--no-timeout", "--record", path)
    assert "game over: win" in turnwire("play", NIM, *flags, "--", *bot).stderr
    shown = turnwire("show", path).stdout
    left = re.findall(r"POSITION\|sticks:(\d+);player:TWO", shown)
    assert left == ["16", "12", "8", "4", "0"]
    assert "--protocol FILE.py" in run([*TURNWIRE, "verify", path]).stderr
    assert "1 result. Our engine agrees" in turnwire("verify", path, "--protocol", NIM).stdout
    assert "no difference" in turnwire("replay", path, "--protocol", NIM, "--", *bot).stdout


def test_a_bots_position_holds_only_its_own_cards():
    log = turnwire("play", CARDS, "--seat", "Bob", "--no-timeout", "--", *python_bot(TELLING_BOT))
    assert log.stderr.count("I see HighCard(hands={'Bob': (") == 4
    assert len(cards_in(log.stderr)) == 5


def test_a_person_types_moves_against_the_games_own_opponent():
    flags = ("--human", "--seat", "O", "--opponent", "builtin:greedy")
    done = turnwire("play", GRID, *flags, input="b2\nA1\na 2\n")
    assert "X played b 2." in done.stdout
    assert "Moves: a 1 | a 2 | b 1" in done.stdout
    assert "'b2' is not a legal move now" in done.stdout
    assert ("placing" in done.stdout, "placing" in done.stderr) == (False, True)


@pytest.mark.parametrize(("served", "for_bot"), [("pipe", "xml"), ("xml", "json")])
def test_a_client_needs_no_rules_in_any_format(stage, tmp_path, served, for_bot):
    path = tmp_path / "game.jsonl"
    server = stage.turnwire("serve", DICE, "--format", served, "--no-timeout", "--record", path)
    flags = ("--connect", f"127.0.0.1:{server.port}", "--server-format", served)
    proxy = stage.turnwire("proxy", "rules", *flags, "--format", "json", "--listen", 0)
    client = stage.turnwire("play", "rules", "-p", proxy.port, "--format", for_bot, "--listen", 0)
    bot, reader = stage.connect(client.port), decoder(for_bot, LINES)
    writer, notes = ALL_CODECS[for_bot].encoder(LINES, print), []
    while data := bot.socket.recv(65536):
        for message in reader.feed(data):
            if message.type == "GameState":
                notes.append(message.first("POSITION").data["note"])
            elif message.type == "LegalMoves":
                move = message.lines[len(notes) % 2]
            elif message.type == "MOVE_REQUEST":
                bot.send(writer.encode(move))
    assert notes == ["7", *["7", KEEP] * 3]
    server.process.terminate()
    server.status()
    assert "6 moves, 7 states, 1 result" in turnwire("verify", path, "--protocol", DICE).stdout


def test_the_fallback_plays_for_a_bot_that_has_crashed():
    done = run([*TURNWIRE, "play", NIM, "--fallback-after", 5, "--", *python_bot("1 / 0")])
    assert re.search(r"game over: \w+ for ONE \(\w+ has the highest score", done.stderr)


@needs("sh")
def test_check_takes_the_rules_or_a_bot(tmp_path):
    assert "contract in 20 random games.\nThey hide nothing" in turnwire("check", NIM).stdout
    assert "only for checking a bot" in turnwire("check", NIM, "--seed", 1, status=2).stderr
    faulty = nim_with(tmp_path, "return replace", "replace")
    assert "in after: it must return a Nim" in turnwire("check", faulty, status=1).stderr
    assert "a fault in the rules" in turnwire("check", faulty, "--", *FIRST_MOVE, status=1).stderr
    checked = run([*TURNWIRE, "check", CARDS, "--", *FIRST_MOVE]).stdout
    assert re.search("ok +playing as Cy: a whole game", checked)


def test_a_faulty_opponent_is_named(tmp_path):
    path = nim_with(tmp_path, "    sticks: int", "    opponents = {'x': max}\n    sticks: int")
    log = turnwire("play", path, "-a", "--opponent", "builtin:x").stderr
    assert "the built-in player leaves after a fault in the rules: nim.py, line" in log


def test_a_match_goes_on_after_a_fault_and_saves_only_results(tmp_path):
    path = nim_with(tmp_path, "        other =", "        1 / (self.sticks - 17)\n        other =")
    words = ("match", path, "--bot", "builtin:random", "--games", 20, "--seed", 1, "--jobs", 1)
    words += ("--json", "--out", tmp_path / "out")
    first, resumed = (turnwire(*words, status=1) for _ in range(2))
    faults = json.loads(first.stdout)["games_without_result"]
    assert 0 < faults == resumed.stderr.count(f"nim.py, line {line_of(path, '1 / ')}") < 20
    saved = results_in(tmp_path / "out")
    assert len(saved) == 20 - faults
    assert {seat["outcome"] for game in saved for seat in game["seats"]} == {"win", "loss"}
    assert json.loads(resumed.stdout)["cross_table"] == json.loads(first.stdout)["cross_table"]
    nim_with(tmp_path, "15, 21", "15, 20")
    assert "other rules in nim.py" in turnwire(*words, status=2).stderr


def test_bots_that_play_alone_get_the_same_dice_and_are_ranked_by_score(tmp_path):
    bots = ("--bot", "builtin:random", "--bot", command(sys.executable, "-c", TELLING_BOT))
    flags = ("--games", 2, "--seed", 2, "--jobs", 1, "--json", "--out", tmp_path, *PATIENT)
    rows = json.loads(turnwire("match", DICE, *bots, *flags).stdout)["bots"]
    assert rows[0]["mean_score"] != rows[1]["mean_score"] == 0
    assert [row["rank"] for row in sorted(rows, key=lambda row: -row["mean_score"])] == [1, 2]
    seeds = [game["seed"] for game in results_in(tmp_path)]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3]


@needs_openspiel
def test_list_counts_a_family_in_one_line_and_lists_it_on_request():
    [count] = re.findall(r"openspiel:NAME +(\d+) games", turnwire("list").stdout)
    lines = turnwire("list", "openspiel").stdout.splitlines()
    assert len(lines) == int(count) >= 105
    assert ["openspiel:skat", "Skat"] in [line.split() for line in lines]


@needs_openspiel
def test_a_match_gives_the_same_games_at_one_and_two_jobs(tmp_path):
    def games(jobs):
        bots = ("--bot", "builtin:mcts", "--bot", "builtin:random")
        flags = ("--games", 6, "--seed", 1, "--jobs", jobs, "--export", tmp_path / f"{jobs}.jsonl")
        turnwire("match", "openspiel:connect_four", *bots, *flags)
        return sorted((tmp_path / f"{jobs}.jsonl").read_text().splitlines())

    one = games(1)
    assert len(one) >= 6 * 7
    assert one == games(2)


@needs_openspiel
def test_a_name_with_parameters_is_in_no_files_name(tmp_path):
    flags = ("--bot", "builtin:random", "--games", 1, "--out", "out", "--record-all")
    turnwire("match", "openspiel:go(board_size=3)", *flags, cwd=tmp_path)
    turnwire("view", "out", "--export", "site", cwd=tmp_path)
    names = [path.name for path in tmp_path.rglob("*")]
    assert "drawing.css" in names
    assert [name for name in names if not re.fullmatch(r"[\w.-]+", name)] == []


@needs_openspiel
@needs("sh")
@pytest.mark.benchmark
def test_the_benchmarks_run():
    assert "2 of 2 verified" in benchmark("openspiel_sweep", "skat", "matrix_rps")
    assert benchmark("openspiel_cost", "--games", 2).count(" ms ") == 12
