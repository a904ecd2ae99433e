"""`count_moves` and `random_move`, on every position that Python bots get."""

import collections
from random import Random

import pytest

from turnwire.engines import IllegalMove, gomoku, jaipur
from turnwire.engines.blokus import chance as blokus
from turnwire.engines.piranhas import chance as piranhas
from turnwire.engines.sheep import chance as sheep

STARTS = {
    "blokus": blokus.new_game,
    "piranhas": piranhas.new_game,
    "sheep": sheep.new_game,
    "gomoku": lambda random: gomoku.State(),
    "jaipur": lambda random: jaipur.new_game(1),
}


def positions(game):
    random = Random(1)
    yield (state := STARTS[game](random))
    while not state.is_over:
        state = state.after(state.random_move(random))
        yield (state := sheep.roll(state, random) if game == "sheep" else state)


class Loaded(Random):
    def __init__(self, number):
        self.number = number

    def randrange(self, stop):
        self.stop = stop
        return self.number


@pytest.mark.parametrize("game", STARTS)
def test_the_count_is_that_of_the_list_and_the_end_has_no_move(game):
    for state in positions(game):
        assert state.count_moves() == len(state.legal_moves())
    with pytest.raises(IllegalMove):
        state.random_move(Random(1))


def test_in_blokus_each_number_that_is_drawn_gives_another_legal_move():
    for state in list(positions("blokus"))[:-1:7]:
        dice = [Loaded(number) for number in range(state.count_moves())]
        assert sorted(map(state.random_move, dice)) == sorted(state.legal_moves())
        assert {die.stop for die in dice} == {len(dice)}


@pytest.mark.parametrize("game", ["piranhas", "sheep", "gomoku", "jaipur"])
def test_all_moves_are_drawn_about_equally_often(game):
    state, random = list(positions(game))[-5], Random(1)
    moves = state.legal_moves()
    drawn = collections.Counter(state.random_move(random) for _ in range(30 * len(moves)))
    assert drawn.keys() == set(moves)
    assert 10 < min(drawn.values()) <= max(drawn.values()) < 55
