"""OpenSpiel's games as Rules. benchmarks/openspiel_sweep.py plays them all through `play`."""

import gzip
import re
import sys

import pytest

from tests.gateway.match.support import command, play
from tests.support.programs import ROOT, TURNWIRE, needs, run
from tests.support.reviewed import verified
from tests.support.rules import FIRST_MOVE, recorded_game, rules_of
from turnwire.adapters.rules_game.position import read_position
from turnwire.adapters.rules_game.progress import Progress
from turnwire.adapters.testing import check_rules
from turnwire.gateway import plugins
from turnwire.gateway.errors import UsageError

needs_openspiel = pytest.mark.needs_package("pyspiel")


def started(name, seed=1):
    return Progress(rules_of(f"openspiel:{name}"), seed, 2000)


def test_the_gateway_names_none_of_it():
    files = [p for p in (ROOT / "gateway").rglob("*") if p.suffix in (".py", ".js", ".html")]
    assert len(files) > 100
    assert [p for p in files if re.search(r"(open.?|py)spiel", p.read_text("utf-8"), re.I)] == []


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(UsageError, match=r'pip install "turnwire\[openspiel\]"'):
        plugins.game("openspiel:go(board_size=7)")


@needs_openspiel
@needs("sh")
def test_the_shell_bot_finishes_every_game_and_it_verifies():
    # The one left out solves bridge hands for seconds in order to score a game.
    names = sorted(plugins.family("openspiel").games().keys() - {"bridge_uncontested_bidding"})
    assert len(names) >= 105
    for name in names:
        played = recorded_game(
            f"openspiel:{name}", command(*FIRST_MOVE), flags=["--move-limit", 12]
        )
        assert (played.fault, played.result.forfeit) == (None, None), name
        tally = verified(gzip.decompress(played.recording))
        assert (tally.results, tally.moves) == (1, played.result.moves), name


@needs_openspiel
@pytest.mark.parametrize("name", ["tic_tac_toe", "pig(winscore=5)", "kuhn_poker", "negotiation"])
def test_the_contract(name):
    check_rules(rules_of(f"openspiel:{name}"), games=3)


@needs_openspiel
def test_parameters():
    assert len(started("go(board_size=9, komi=7)").moves) == 9 * 9 + 1
    assert rules_of("openspiel:kuhn_poker(players=3)").seats == ("P0", "P1", "P2")


@needs_openspiel
@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("chesss", "Did you mean chess"),
        ("go(", "write a game as NAME"),
        ("go(size=9)", "no parameter size; it has board_size"),
        ("go(board_size=big)", "takes a value such as 19"),
        ("go(board_size=99)", "up to 19"),
        ("pig(players=0)", "no players"),
        ("connect_four(rows=0)", "crashed in a trial"),  # once it is played
        ("hanabi(players=1)", "crashed in a trial .*players"),  # as it is loaded
        ("connect_four(columns=0)", "cannot begin"),
        ("misere", "needs parameters"),
        ("mfg_garnet", "mean-field"),
        ("crossword", "does not list its legal moves"),
        ("misere(game=morpion_solitaire)", "crashes"),
        ("misere(game=efg_game(filename=a.efg))", "names a file"),
    ],
)
def test_a_game_that_cannot_be_served_says_why(name, why):
    with pytest.raises(UsageError, match=f"cannot be served: .*{why}"):
        plugins.game(f"openspiel:{name}")


@needs_openspiel
def test_a_recording_that_names_a_crashing_game(tmp_path):
    played = recorded_game("openspiel:connect_four(rows=4)")
    path = tmp_path / "game.jsonl"
    path.write_bytes(gzip.decompress(played.recording).replace(b"rows=4", b"rows=0"))
    done = run([*TURNWIRE, "verify", path])
    assert done.returncode > 0
    assert "(rows=0) cannot be served: it crashed" in done.stdout + done.stderr


@needs_openspiel
def test_a_seat_sees_its_own_card_and_no_other():
    seen = {}
    for seed in range(40):
        game = started("kuhn_poker", seed)
        seen[tuple(game.position.state.history())] = repr(game.state("P0"))
        assert game.state("P0").first("POSITION") is None
    assert len(seen) == 6
    assert len({(deal[0], state) for deal, state in seen.items()}) == len({*seen.values()}) == 3


@needs_openspiel
@pytest.mark.parametrize("name", ["matrix_rps", "goofspiel", "oshi_zumo", "markov_soccer"])
def test_the_second_of_two_simultaneous_moves_does_not_see_the_first(name):
    seen = []
    for move in started(name).moves:
        game = started(name)
        game.play(move)
        seen.append(repr((game.state("P1"), list(game.moves))))
    assert len(seen) > len(set(seen)) == 1


@needs_openspiel
def test_an_open_game_has_a_position():
    game = started("chess")
    for move in ("f3", "e5", "g4"):
        game.play(move)
    position = read_position(rules_of("openspiel:chess"), game.state("P0"))
    assert position.after("Qh4#").winner == game.player
    rows = [line.data["text"] for line in game.state("P0").each("TEXT")]
    assert (rows[0][:9], rows[5]) == ("rnbqkbnr/", "4 . . . . . . P .")


@needs_openspiel
def test_partners_win_together():
    played = recorded_game("openspiel:euchre", flags=["--seed", 1])
    outcomes = [seat.outcome for seat in played.result.seats]
    assert outcomes in (["win", "loss"] * 2, ["loss", "win"] * 2)
    assert verified(gzip.decompress(played.recording)).results == 1


@needs_openspiel
def test_the_tree_search_beats_chance_where_it_applies():
    games = play("openspiel:connect_four", "builtin:mcts", "builtin:random", games=4)
    assert [s.outcome for g in games for s in g.result.seats if s.bot == 0] == ["win"] * 4
    with pytest.raises(UsageError, match="has no builtin:mcts"):
        play("openspiel:kuhn_poker", "builtin:mcts")
