import pytest

from turnwire.engines.gomoku import State


def black_plays(points):
    state = State()
    for point in points:
        assert not state.is_over
        state = State(state.board).after(point)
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
