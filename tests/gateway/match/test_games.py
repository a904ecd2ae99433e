"""Every installed game, at a table in this process."""

import sys
from pathlib import Path

import pytest

from tests.support.captures import read_entries, stream
from tests.support.programs import TURNWIRE, run
from turnwire.gateway import output, plugins
from turnwire.gateway.commands.turnwire import main
from turnwire.gateway.match.schedule import Schedule
from turnwire.gateway.match.standings import Standings

from .support import (
    GAMES,
    GREEDY,
    PATIENT,
    RANDOM,
    bot,
    bot_words,
    command,
    each_game,
    play,
    recorded,
)

FIRST_MOVE = "each=move = moves[0]"
RECORD_ALL = (*PATIENT, "--record-all", "--out", "unused")
SHORT = {"poker": ("--hands", 20)}


@pytest.mark.parametrize("game", GAMES)
def test_greedy_clearly_beats_random(game):
    """It plays until chance would explain the lead in less than one match of twenty."""
    seats = len(plugins.game(game).seats)
    standings = Standings(seats, Schedule(seats, seats, 200, 1))
    for played in each_game(game, GREEDY, RANDOM, games=200, flags=SHORT.get(game, ())):
        assert (played.result.forfeit, played.recording) == (None, None)
        standings.add(played.result)
        if standings.is_between_rounds and (elo := standings.samples()[0, None].elo()).low > 0:
            break
    assert (elo.low > 0, elo.value > 100) == (True, True)


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_reads_exactly_what_it_reads_in_play(game, tmp_path):
    seats = len(plugins.game(game).seats)
    short = SHORT.get(game, ())
    keeper = bot(FIRST_MOVE, f"end=open({str(tmp_path / 'heard')!r}, 'w').writelines(heard)")
    [played] = play(game, keeper, *[bot(FIRST_MOVE)] * (seats - 1), flags=(*RECORD_ALL, *short))
    flags = ["--seed", played.result.seed, "--move-time", 60, "--opponent", bot(FIRST_MOVE), *short]
    done = run(
        [*TURNWIRE, "play", game, *flags, "--record", tmp_path / "r", "--", *bot_words(FIRST_MOVE)]
    )
    assert done.returncode == 0, done.stderr
    in_play = stream(list(read_entries(tmp_path / "r")), "server", "bot").decode()
    assert "OUTCOME|" in in_play
    assert (tmp_path / "heard").read_text(encoding="utf-8") == in_play
    assert recorded(played, "server", "bot") == in_play


@pytest.mark.parametrize("game", GAMES)
def test_a_recorded_game_verifies(game, tmp_path):
    [played] = play(game, RANDOM, GREEDY, flags=RECORD_ALL)
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    assert main(["verify", str(path)]) == 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("cause", ["crash", "illegal"])
def test_a_forfeit_can_be_shown_verified_and_replayed(game, cause, tmp_path, capfd):
    fault = {"crash": "2=sys.exit('out of ideas')", "illegal": "each=move = 'MOVE|what\\n'"}[cause]
    [played] = play(game, bot(FIRST_MOVE, fault), *[bot(FIRST_MOVE)] * (game == "poker"))
    assert (played.result.forfeit.bot, played.result.forfeit.cause) == (0, cause)
    assert [seat.outcome for seat in played.result.seats] in (
        ["loss", "win"],
        ["loss", *["draw"] * 3],
    )
    assert recorded(played, "server", "bot").count("\nEND|Game\n") == 1
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    assert main(["show", str(path)]) == 0
    assert played.result.forfeit.reason[:40] in " ".join(capfd.readouterr().out.split())
    assert main(["verify", str(path)]) == 0
    if cause == "crash":
        assert recorded(played, "stderr", "bot").strip() == "out of ideas"
        main(["replay", str(path), "--", *bot_words(FIRST_MOVE, fault)])
        assert output.stderr.flush(60)
        assert "out of ideas" in capfd.readouterr().err


@pytest.mark.parametrize("game", GAMES)
def test_equal_bots_play_the_same_game_from_either_seat(game):
    first, second = (played.result for played in play(game, RANDOM, RANDOM, games=2))
    assert first.seats[0].bot != second.seats[0].bot
    assert (first.seed, first.fingerprint) == (second.seed, second.fingerprint)


def test_poker_seats_as_many_as_its_option_says():
    [played] = play("poker", RANDOM, flags=("--players", 5))
    assert sorted(seat.bot for seat in played.result.seats) == [0, 1, 2, 3, 4]


def test_a_bot_may_speak_json():
    code = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "LegalMoves":
        print(json.dumps(message["data"]["#lines"][0]), end="")
"""
    [played] = play(
        "sheep", command(bot_words()[0], "-c", code), flags=(*PATIENT, "--format", "json")
    )
    assert played.result.forfeit is None


def test_a_replay_gives_a_bot_the_seed_that_it_had(tmp_path):
    [played] = play("sheep", bot(), flags=RECORD_ALL)
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    assert main(["replay", str(path), "--conn", "0", "--", *bot_words()]) == 0


def test_a_clients_seat_replays_beside_a_line_bots(tmp_path, capfd):
    client = command(sys.executable, "-S", Path(__file__).with_name("client.py"))
    [played] = play("piranhas", f"socha:{client}", bot(), flags=RECORD_ALL)
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    main(["replay", str(path), "--conn", "0", "--keep-going", "--", *bot_words()])
    moves = recorded(played, "client").count('class="move"')
    assert f"Compared {moves} moves of the bot" in capfd.readouterr().out


def test_a_client_that_never_joined_is_shown_with_its_stderr(tmp_path, capfd):
    client = "socha:" + command(sys.executable, "-c", "1 / 0")
    flags = ["--bot", client, "--bot", RANDOM, "--games", 1, "--jobs", 1, "--out", tmp_path]
    assert run([*TURNWIRE, "match", "piranhas", *flags, *PATIENT]).returncode == 0
    assert main(["show", str(tmp_path / "recordings/game-000001.jsonl.gz"), "--summary"]) == 0
    summary = capfd.readouterr().out
    assert "as ONE forfeits (crash)" in summary
    assert summary.endswith("ZeroDivisionError: division by zero\n")


def test_a_bot_has_a_moment_to_exit_and_no_more(tmp_path):
    saving = bot(f"end=time.sleep(0.1); os.mkdir({str(tmp_path / 'saved')!r})")
    [played] = play("sheep", saving, bot("end=time.sleep(99)"))
    assert ((tmp_path / "saved").exists(), 1 in played.lingering) == (True, True)
