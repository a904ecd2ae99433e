import json

import pandas
import pytest

from turnwire.gateway.commands.turnwire import main

from .support import GREEDY, PATIENT, RANDOM, bot, flags_for, play, saved


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(games, *flags):
        words = ["gomoku", *flags_for(GREEDY, RANDOM), "--seed", 1, "--games", games, "--jobs", 1]
        return main(["match", *map(str, [*words, "--opening-moves", 2, *flags])])

    return run


def test_pandas_reads_every_move_with_its_outcome(run, tmp_path):
    assert run(6, "--out", "out", "--export", "out/moves.jsonl", "--jobs", 2) == 0
    table = pandas.read_json("out/moves.jsonl", lines=True)
    assert len(table[~table.opening & table.forfeit.isna()]) == len(table) - 6 * 2
    for game in saved("out"):
        rows = table[table.game == game["number"]]
        assert (list(rows.ply), set(rows.seed)) == (list(range(game["moves"])), {game["seed"]})
        assert set(zip(rows.seat, rows.bot, rows.outcome, strict=True)) == {
            (seat["seat"], (GREEDY, RANDOM)[seat["bot"]], seat["outcome"]) for seat in game["seats"]
        }
        current = [state["data"]["#lines"][0]["data"] for state in rows.state]
        assert [(line["turn"], line["player"]) for line in current] == list(enumerate(rows.seat))
        assert len({(move["data"]["x"] + 0, move["data"]["y"]) for move in rows.move}) == len(rows)


def test_a_move_is_spelled_as_listed_and_a_forfeit_is_marked():
    player = bot("1=move = 'MOVE|7;8\\n'", "2=sys.exit()")
    [played] = play("gomoku", player, flags=(*PATIENT, "--export", "-"))
    first, second = map(json.loads, played.positions.splitlines())
    assert first["move"] == {"type": "MOVE", "data": {"x": 7, "y": 8}}
    assert [(row["outcome"], row["forfeit"]) for row in (first, second)] == [
        ("loss", "crash"),
        ("win", "crash"),
    ]


def test_resuming_after_a_crash_gives_the_same_file(run, tmp_path, capfd):
    whole, part = tmp_path / "whole", tmp_path / "part"
    whole.write_text("an earlier export\n")
    assert run(3, "--export", whole) == run(2, "--export", part, "--out", "out") == 0
    part.write_bytes(whole.read_bytes()[:-20])  # as if it had been killed while writing game 3
    assert run(3, "--export", part, "--out", "out") == 0
    assert part.read_bytes() == whole.read_bytes()

    assert run(4, "--export", "new", "--out", "out") == 2
    assert "new does not hold the positions of the saved games" in capfd.readouterr().err
    assert run(4, "--export", "out/results.jsonl", "--out", "out") == 2
    assert len(saved("out")) == 3


def test_other_settings_do_not_resume(run, capfd):
    assert run(1, "--out", "out") == 0
    for flags, earlier in [
        (["--opening-moves", 3], "opening-moves set to 2"),
        (["--gauntlet"], "no --gauntlet"),
        (["--time-margin", 1], "no --time-margin"),
        (["--export", "late"], "no --export"),
    ]:
        assert run(2, "--out", "out", *flags) == 2
        assert f"holds a match with {earlier};" in capfd.readouterr().err
