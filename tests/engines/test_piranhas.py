import contextlib
import itertools
from random import Random

import pytest

from turnwire.engines import IllegalMove
from turnwire.engines.piranhas import chance
from turnwire.engines.piranhas.grid import DIRECTIONS, Move
from turnwire.engines.piranhas.state import State

NAMES = dict(
    zip("#smlSML", ["SQUID", "ONE_S", "ONE_M", "ONE_L", "TWO_S", "TWO_M", "TWO_L"], strict=True)
)
SQUARES = list(itertools.product(range(10), repeat=2))


def position(picture, turn=0, first_union=None):
    """Rows from y = 0, separated by slashes. ONE is in lower case."""
    rows = [row.ljust(10) for row in [*picture.split("/"), *[""] * 9][:10]]
    return State.of([[NAMES.get(c, "EMPTY") for c in row] for row in rows], turn, first_union)


def moves_by_the_rule_book(state):
    """Square by square, with no bits."""
    team = {(x, y): state.board[y][x].partition("_")[0] for x, y in SQUARES}
    enemy = "TWO" if state.player == "ONE" else "ONE"
    for (x, y), (direction, (dx, dy)) in itertools.product(SQUARES, DIRECTIONS.items()):
        if team[x, y] == state.player:
            line = [team.get((x + dx * step, y + dy * step)) for step in range(-9, 10)]
            *passed, target = line[10 : 10 + line.count("ONE") + line.count("TWO")]
            if enemy not in passed and target in ("EMPTY", enemy):
                yield Move(x, y, direction)


@pytest.mark.parametrize("seed", range(3))
def test_listing_and_checking_agree_with_the_rule_book(seed):
    random = Random(seed)
    state = chance.new_game(random)
    while not state.is_over:
        accepted = []
        for move in (Move(*square, direction) for square in SQUARES for direction in DIRECTIONS):
            with contextlib.suppress(IllegalMove):
                state.check(move)
                accepted.append(move)
        assert (
            sorted(state.legal_moves()) == sorted(moves_by_the_rule_book(state)) == sorted(accepted)
        )
        state = state.after(random.choice(accepted))
        assert state == State.of(state.board, state.turn, state.first_union)


@pytest.mark.parametrize(
    ("picture", "move", "fault"),
    [
        (
            "sS.....s.S",
            Move(0, 0, "RIGHT"),
            r"4 on its line.*\(4, 0\), but an enemy fish is in the way",
        ),
        ("s.s//S.S", Move(0, 0, "RIGHT"), "own fish"),
        ("s.#s//S.S", Move(0, 0, "RIGHT"), "squid"),
        ("s.s//S.S", Move(0, 0, "LEFT"), "it is off the board"),
        ("s.s//S.S", Move(0, 2, "UP"), "holds TWO_S, not a fish of ONE"),
        ("s.s//S.S", Move(0, -1, "UP"), "off the board"),
        ("s.s//S.S", Move(0, 0, "NORTH"), "no direction"),
        ("ss//S.S", Move(0, 0, "RIGHT"), "over"),
    ],
)
def test_an_illegal_move_names_the_rule(picture, move, fault):
    with pytest.raises(IllegalMove, match=fault):
        position(picture).after(move)


def test_a_small_fish_passes_a_squid_and_eats_a_large_one():
    after = position("s#L/////s.S.S").after(Move(0, 0, "RIGHT"))
    assert after == position(".#s/////s.S.S", turn=1)


def test_eating_a_straggler_unites_the_enemy():
    after = position("s.S/////s.SS").after(Move(0, 0, "RIGHT"))
    assert (after.first_union, after.is_over, after.swarms("TWO")) == (
        "TWO",
        False,
        [[(2, 5), (3, 5)]],
    )


def test_a_union_comes_and_goes_with_the_moves():
    united = position("s.s///S.S").after(Move(0, 0, "UP_RIGHT"))
    assert (united.first_union, united.has_union) == ("ONE", True)
    alone = position("s//S.S", 1).after(Move(2, 2, "UP"))
    assert (alone.first_union, alone.is_over) == ("ONE", True)
    broken = position("sss//.S.S", 3, "ONE").after(Move(1, 2, "DOWN"))
    assert (broken.first_union, broken.has_union, broken.is_over) == ("ONE", False, False)


def test_swarms_do_not_wrap_round_the_edge():
    assert position(".........m/l").scores == {"ONE": 3, "TWO": -1}


@pytest.mark.parametrize(
    ("state", "winner"),
    [
        (position("ss//L.S", 2, "ONE"), "TWO"),
        (position("ss//M.S", 2, "ONE"), "ONE"),
        (position("ss//SS", 2, "TWO"), "TWO"),
        (position("l.s//S.S", 60), "ONE"),
        (position("s.s//S.S", 60, "ONE"), None),
        (position("lS......Ss/SS......SS", 4), "TWO"),
        (position("lS......Ss/SS......SS", 60), "TWO"),
        (position("l#/##///S.S", 4, "ONE"), "ONE"),
    ],
)
def test_who_wins(state, winner):
    assert (state.is_over, state.winner, state.legal_moves()) == (True, winner, [])


def test_new_games_are_starts_and_later_positions_are_not():
    for seed in range(200):
        chance.check_start(start := chance.new_game(Random(seed)))
    for state in (start.after(start.legal_moves()[0]), position("s.s//S.S")):
        with pytest.raises(ValueError, match="a game starts"):
            chance.check_start(state)
