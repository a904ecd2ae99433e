import itertools
from random import Random

import pytest
from msgspec.structs import replace

from turnwire.engines import IllegalMove
from turnwire.engines.blokus.chance import check_start, new_game
from turnwire.engines.blokus.grid import bits_of
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, SKIP, Move
from turnwire.engines.blokus.state import COLORS, State

SPELLINGS = list(itertools.product(ROTATIONS, (False, True)))
# BLUE has an I along the left edge, from (0, 0) to (0, 4), and is to move again.
SECOND_ROUND = State("PENTO_I")
for first in (Move("PENTO_I", x=x, y=y) for x, y in ((0, 0), (19, 0), (19, 15), (2, 15))):
    SECOND_ROUND = SECOND_ROUND.after(first)


def placements_by_the_rule_book(state):
    """Square by square, with no bits."""
    board = state.board
    taken = {(x, y): c for y, row in enumerate(board) for x, c in enumerate(row) if c}
    own = [square for square, color in taken.items() if color == state.color]
    edges = {(x + dx, y + dy) for x, y in own for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    everywhere = set(itertools.product(range(20), repeat=2))
    wanted = {(x + dx, y + dy) for x, y in own for dx in (1, -1) for dy in (1, -1)}
    wanted = wanted or {square for square in everywhere if {0, 19} & set(square)}
    free = everywhere - edges - taken.keys()
    found = set()
    for kind in state.pieces_left(state.color) if own else [state.start_piece]:
        for spelling, (x, y) in itertools.product(SPELLINGS, wanted & free):
            shape = Move(kind, *spelling).squares
            found |= {frozenset((x + a - dx, y + b - dy) for a, b in shape) for dx, dy in shape}
    return {squares for squares in found if squares <= free}


@pytest.mark.parametrize("seed", range(2))
def test_each_distinct_placement_is_listed_once(seed):
    random = Random(seed)
    state = new_game(random)
    while not state.is_over:
        moves = state.legal_moves()
        placements = [frozenset(move.squares) for move in moves if not move.is_skip]
        assert len(set(placements)) == len(placements)
        assert set(placements) == placements_by_the_rule_book(state)
        assert (moves[-1] == SKIP) == (state.turn >= 4)
        assert all(move == move.as_listed() for move in moves)
        state = state.after(random.choice(moves))
    assert state.legal_moves() == []


def test_moves_are_listed_by_piece_then_pose_then_from_the_bottom_right():
    def place(move):
        pose = list(SHAPES).index(move.kind), move.is_flipped, ROTATIONS.index(move.rotation)
        return *pose, -move.y, -move.x

    state = SECOND_ROUND.after(Move("MONO", x=1, y=5)).after(SKIP).after(SKIP).after(SKIP)
    moves = state.legal_moves()[:-1]
    assert len(state.corners("BLUE")) > 1
    assert moves == sorted(moves, key=place)


def test_a_piece_is_rotated_and_then_flipped():
    assert Move("TETRO_L", "RIGHT").squares == [(0, 0), (1, 0), (2, 0), (0, 1)]
    assert Move("TETRO_L", "RIGHT", True, 5, 7).squares == [(5, 7), (6, 7), (7, 7), (7, 8)]
    assert Move("TETRO_L", "MIRROR").squares == [(0, 0), (1, 0), (1, 1), (1, 2)]
    distinct = {Move(kind, *spelling).as_listed() for kind in SHAPES for spelling in SPELLINGS}
    assert len(distinct) == 91


@pytest.mark.parametrize(
    ("state", "move", "fault"),
    [
        (State("PENTO_I"), SKIP, "must lay the start piece"),
        (State("PENTO_I"), Move("MONO"), "must lay the start piece"),
        (State("PENTO_I"), Move("PENTO_I", x=5, y=5), "must touch the edge"),
        (State("PENTO_I"), Move("PENTO_I", "RIGHT", x=16), r"\(20, 0\), which is off the board"),
        (State("PENTO_I"), Move("PENTO_I", x=-1), "off the board"),
        (SECOND_ROUND, Move("PENTO_I", x=1, y=5), "already laid"),
        (SECOND_ROUND, Move("MONO"), "is taken"),
        (SECOND_ROUND, Move("DOMINO", x=0, y=5), r"\(0, 5\), which shares an edge"),
        (SECOND_ROUND, Move("MONO", x=18, y=14), "corner to corner"),  # the partner's corner
        (SECOND_ROUND, Move("MONO", x=19, y=5), "corner to corner"),  # no wrapping round
        (SECOND_ROUND, Move("HEXO"), "no piece HEXO"),
        (replace(SECOND_ROUND, turn=96), SKIP, "over"),
    ],
)
def test_an_illegal_move_names_the_rule(state, move, fault):
    with pytest.raises(IllegalMove, match=fault):
        state.after(move)


def test_what_a_search_can_read():
    assert SECOND_ROUND.corners("BLUE") == [(1, 5)]
    assert (SECOND_ROUND.board[4][0], SECOND_ROUND.board[0][4]) == ("BLUE", None)
    after = SECOND_ROUND.after(Move("MONO", x=1, y=5))
    assert (after.scores, after.leader, after.winner) == ({"ONE": 11, "TWO": 10}, "ONE", None)
    assert (after.color, after.player, after.round) == ("YELLOW", "TWO", 2)
    assert len({after, SECOND_ROUND, SECOND_ROUND.after(Move("MONO", "LEFT", True, 1, 5))}) == 2


@pytest.mark.parametrize(("last", "points"), [("MONO", 109), ("DOMINO", 104)])
def test_laying_everything_earns_a_bonus_and_play_goes_on(last, points):
    state = replace(SECOND_ROUND, hands=((last,), *SECOND_ROUND.hands[1:]))
    state = state.after(Move(last, x=1, y=5))
    assert (state.points("BLUE"), state.valid_colors) == (points, COLORS)
    state = state.after(SKIP).after(SKIP).after(SKIP)
    assert (state.turn, state.valid_colors, state.is_over) == (9, COLORS[1:], False)


def test_the_last_colour_to_drop_out_leaves_the_turn_as_it_is():
    state = State("PENTO_I", 40, (bits_of([(0, 0)]), 0, 0, 0), (("MONO",), (), (), ()), ("BLUE",))
    state = state.after(Move("MONO", x=1, y=1))
    assert (state.turn, state.is_over, state.winner) == (44, True, "ONE")


def test_only_a_fresh_game_is_a_start():
    check_start(new_game(Random(1)))
    for state in (State("MONO"), SECOND_ROUND):
        with pytest.raises(ValueError, match="start"):
            check_start(state)


def test_a_colour_that_starts_with_fewer_pieces_still_starts_at_the_border():
    full = State("PENTO_I")
    short = replace(full, hands=tuple(hand[1:] for hand in full.hands))
    assert short.legal_moves() == full.legal_moves()
