from random import Random

import pytest

from turnwire.engines.gomoku import State


def black_plays(points):
    state = State()
    for point in points:
        assert not state.is_over
        state = state.with_player("black").after(point)
        assert State.of(state.board, state.player) == state
    return state


@pytest.mark.parametrize(
    ("x", "y", "dx", "dy"), [(0, 10, 0, 1), (10, 0, 1, 0), (10, 10, 1, 1), (0, 4, 1, -1)]
)
def test_five_win_at_every_edge_whichever_stone_is_last(x, y, dx, dy):
    assert black_plays([(x + i * dx, y + i * dy) for i in (0, 1, 3, 4, 2)]).winner == "black"


def test_six_win_too():
    assert black_plays([(7, y) for y in (0, 1, 2, 4, 5, 3)]).winner == "black"


def test_a_line_does_not_wrap_round_the_board():
    assert black_plays([(7, y) for y in (13, 14, 2, 1, 0)]).winner is None


def test_a_line_does_not_run_on_into_the_next_row():
    assert black_plays([(7, 12), (7, 13), (7, 14), (8, 0), (8, 1)]).winner is None
    assert black_plays([(0, 2), (1, 1), (2, 0), (2, 14), (3, 13), (4, 12)]).winner is None


@pytest.mark.parametrize("seed", range(10))
def test_a_board_alone_gives_the_position_that_its_moves_gave(seed):
    state, random = State(), Random(seed)
    while not state.is_over:
        before, state = state, state.after(state.random_move(random))
        assert (State.of(state.board, state.player), state.turn) == (state, before.turn + 1)


def test_a_position_cannot_change_and_can_be_a_key():
    state = State().after((7, 7))
    with pytest.raises(AttributeError):
        state.player = "black"
    assert {state: 1}[State().after((7, 7))] == 1
