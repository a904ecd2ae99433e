from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from turnwire.engines import IllegalMove
from turnwire.engines.sheep import chance
from turnwire.engines.sheep.board import STANDARD_BOARD
from turnwire.engines.sheep.state import COLORS, Flock, Move, Stock, opponent

FAR_BLUE = Flock(1, "BLUE", 61, 63, blue=1)


def position(*flocks, dice=(1, 2, 3), **changes):
    return replace(
        chance.new_game(Random(0)), flocks=flocks, dice=dice, **{"flowers": {}} | changes
    )


def red(node, **fields):
    return Flock(4, "RED", node, 64, **{"red": 1} | fields)


@given(st.integers())
def test_the_start(seed):
    state = chance.new_game(Random(seed))
    amounts = list(state.flowers.values())
    assert (sum(amounts), amounts.count(-1), set(amounts) <= {-1, 1, 2}) == (42, 8, True)
    assert all(node and STANDARD_BOARD.terrain[node] == "GRASS" for node in state.flowers)
    assert state.dice[0] != state.dice[1]
    assert state == chance.new_game(Random(seed))


def is_accepted(state, move):
    try:
        assert state.check(move).number == move.sheep
    except IllegalMove:
        return False
    return True


@settings(max_examples=15)
@given(st.integers())
@pytest.mark.slow
def test_random_games_keep_the_rules(seed):
    random = Random(seed)
    state = chance.new_game(random)
    while not state.is_over:
        legal = state.legal_moves()
        assert len(legal) == len(set(legal)) > 0
        every_move = (Move(f.number, node) for f in state.flocks for node in range(65))
        assert {move for move in every_move if is_accepted(state, move)} == set(legal)
        state = chance.roll(state.after(random.choice(legal)), random)
        assert len(state.dice) == 3
        assert len(set(state.dice)) > 1
        for color in COLORS:
            on_board = sum(flock.animals(color) for flock in state.flocks)
            assert on_board + state.stocks[opponent(color)].stolen_sheep == 6


@pytest.mark.parametrize(
    ("flocks", "move", "rule"),
    [
        ([red(5)], Move(9, 6), "not on the board"),
        ([red(5)], Move(1, 4), "not yours"),
        ([red(5)], Move(4, 65), "no node 65"),
        ([red(5)], Move(4, 5), "0 steps"),
        ([red(5)], Move(4, 9), "4 steps"),
        ([red(2)], Move(4, 62), "home it may enter is 64"),
        ([red(3)], Move(4, 63), "home it may enter is 64"),
        ([red(5, dog="ACTIVE"), Flock(5, "RED", 7, 64, red=1)], Move(4, 7), "your own sheep"),
        ([red(5, dog="PASSIVE"), Flock(2, "BLUE", 7, 63, blue=1)], Move(4, 7), "active dog"),
    ],
)
def test_a_refusal_names_the_rule(flocks, move, rule):
    with pytest.raises(IllegalMove, match=rule):
        position(FAR_BLUE, *flocks).after(move)


def test_the_active_dog_takes_a_sheep_on_a_safe_field():
    prey = Flock(2, "BLUE", 7, 63, red=1, blue=2, flowers=3)
    after = position(FAR_BLUE, prey, red(5, dog="ACTIVE"), dice=(2, 1, 2)).after(Move(4, 7))
    assert after.flocks == (FAR_BLUE, red(7, red=2, blue=2, flowers=3, dog="ACTIVE"))
    assert after.dice == (1, 2)


def test_coming_home_banks_the_flock_and_frees_its_own_animals():
    flock = red(1, red=3, blue=2, flowers=-1, dog="PASSIVE")
    after = position(FAR_BLUE, flock, next_number=15).after(Move(4, 64))
    assert after.stocks["RED"] == Stock(munched_flowers=-1, stolen_sheep=2)
    assert after.flocks[1:] == (
        Flock(4, "RED", 64, 62, red=1, dog="ACTIVE"),
        Flock(15, "RED", 64, 62, red=1),
        Flock(16, "RED", 64, 62, red=1),
    )
    assert after.standing("RED").points == 2 * 16 - 4


def test_a_wipe_out_wins_whatever_the_points():
    stocks = {"RED": Stock(), "BLUE": Stock(40, 5)}
    after = position(red(5), Flock(1, "BLUE", 6, 63, blue=1), stocks=stocks).after(Move(4, 6))
    assert (after.is_over, after.winner, after.legal_moves()) == (True, "RED", [])


def test_equal_points_after_sixty_turns_are_a_draw():
    after = position(red(5), FAR_BLUE, turn=59).after(Move(4, 6))
    assert (after.is_over, after.winner) == (True, None)


def test_the_new_die_leaves_nobody_stuck():
    guards = (Flock(4, "RED", 28, 64, red=1), Flock(5, "RED", 30, 64, red=1))
    state = position(Flock(1, "BLUE", 29, 63, blue=1), *guards, dice=(1, 1), player="BLUE")
    assert state.moves_with(1) == set()
    assert state.possible_dice() == [2, 3, 4, 5, 6]
