"""The positions in which a bot's own rules of Blokus are tested, and what it must say of them."""

import itertools
from collections.abc import Callable, Iterator
from random import Random

from turnwire.codecs import Message
from turnwire.engines.blokus.chance import new_game
from turnwire.engines.blokus.grid import SIZE
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, SIZES, SKIP, Move
from turnwire.engines.blokus.state import COLORS, LAST_TURN, TEAMS, State

from ...moves import BadMove
from ...rules_check import RulesCase, RulesCheck, Squares, Value
from ..lines import MoveKeys
from . import lines
from .console import BlokusConsole

_Strategy = Callable[[State], Move]


def _game(random: Random, choose: _Strategy) -> Iterator[State]:
    """Each position of a new game, including the last."""
    state = new_game(random)
    while not state.is_over:
        yield state
        state = state.after(choose(state))
    yield state


def _placements(state: State) -> list[Move]:
    return [move for move in state.legal_moves() if not move.is_skip]


def _random_game(random: Random) -> Iterator[State]:
    return _game(random, lambda state: random.choice(_placements(state)))


def _skip_if_allowed(state: State, random: Random) -> Move:
    return SKIP if state.may_skip else random.choice(state.legal_moves())


def _game_with_all_laid(random: Random, color: str, last: str) -> list[State]:
    """One colour lays all its pieces, large ones first, while the others skip to leave it room."""

    def choose(state: State) -> Move:
        if state.color != color:
            return _skip_if_allowed(state, random)
        moves = _placements(state)
        return max(moves, key=lambda move: (move.kind != last, SIZES[move.kind], random.random()))

    while True:
        game = list(_game(random, choose))
        if not game[-1].pieces_left(color) and any(s.pieces_left(color) == (last,) for s in game):
            return game


def _first_moves(random: Random) -> Iterator[State]:
    return itertools.islice(_random_game(random), len(COLORS))


def _second_moves(random: Random) -> Iterator[State]:
    return itertools.islice(_random_game(random), len(COLORS), len(COLORS) + 2)


def _skips(random: Random) -> Iterator[State]:
    """A whole round of skips, and a skip by the only colour that is left."""
    state = next(itertools.islice(_random_game(random), 10 * len(COLORS), None))
    for _ in COLORS:
        if not state.is_over:
            state = state.after(SKIP)
            yield state
    games = itertools.chain.from_iterable(_random_game(random) for _ in itertools.count())
    alone = next(state for state in games if len(state.valid_colors) == 1 and not state.is_over)
    yield from (alone, alone.after(SKIP))


def _dropping_out(random: Random) -> Iterator[State]:
    """From the move after which the first colour is out, to the end of the game."""
    game = list(_random_game(random))
    yield from (state for state, after in itertools.pairwise(game) if after.valid_colors != COLORS)
    yield game[-1]


def _all_laid(last: str) -> Callable[[Random], Iterator[State]]:
    def positions(random: Random) -> Iterator[State]:
        color = random.choice(COLORS)
        game = _game_with_all_laid(random, color, last)
        done = next(at for at, state in enumerate(game) if not state.pieces_left(color))
        # Before and after the last piece, and before the colour's turn would come again.
        yield from (game[done - 1], game[done], game[done + 2])

    return positions


def _last_round(random: Random) -> Iterator[State]:
    """With all colours in the game, and with the turn jumping over the last one or the first."""
    yield from list(_game(random, lambda state: _skip_if_allowed(state, random)))[-3:]
    for color in (COLORS[-1], COLORS[0]):
        yield _game_with_all_laid(random, color, "MONO")[-2]


def _draw(state: State, move: Move | None) -> list[str]:
    console = BlokusConsole()
    console.state = lines.write_state(state, None, (state.color, move) if move else None)
    over = ["The game is over."] if state.is_over else []
    legend = ["The move's squares are in brackets."] if move and not move.is_skip else []
    return [*console.draw(), f"The turn is {state.turn}.", *over, *legend]


def _read_move(line: Message) -> Move:
    move = lines.read_move(MoveKeys(line))[1]
    if not (move.is_skip or (move.kind in SHAPES and move.rotation in ROTATIONS)):
        raise BadMove(f"there is no piece {move.kind} with the rotation {move.rotation}")
    return move.as_listed()


def _move_line(move: Move) -> Message:
    fields = lines.move_line(move).data
    return Message("MOVE", {key: fields[key] for key in fields if key not in ("xs", "ys")})


def _result(before: State, after: State) -> dict[str, Value]:
    result: dict[str, Value] = {
        "over": after.is_over,
        "scores": list(after.scores.values()),
        "cells": Squares("".join(after.rows), SIZE),
        "pieces": frozenset(after.pieces_left(before.color)),
    }
    return result if after.is_over else {"turn": after.turn, **result}


_LAYING = (
    "A piece is rotated clockwise, then flipped left to right, and x and y are the top left of its "
    "bounding box"
)
_BONUS = "A colour gets 15 more points for laying all pieces, and another 5 only if MONO came last"

RULES_CHECK = RulesCheck(
    cases=(
        RulesCase(
            "first moves",
            _first_moves,
            "A colour's first move lays the start piece on any square at the edge of the board, "
            f"and cannot be a skip. {_LAYING}",
        ),
        RulesCase(
            "second moves",
            _second_moves,
            "A later piece touches its own colour corner to corner, and never along an edge. "
            f"{_LAYING}. A skip is a legal move from now on",
        ),
        RulesCase(
            "skips",
            _skips,
            "A colour that skips stays in the game. The turn goes to the next colour that can lay "
            "a piece, which may be the same one",
        ),
        RulesCase(
            "a colour dropping out",
            _dropping_out,
            "A colour that can lay nothing is passed over, and its turn is counted. The game is "
            "over when no colour can lay a piece",
        ),
        RulesCase("all pieces laid, MONO last", _all_laid("MONO"), f"{_BONUS}. Play goes on"),
        RulesCase("all pieces laid, another last", _all_laid("DOMINO"), _BONUS),
        RulesCase(
            "the last round",
            _last_round,
            f"The game is over as soon as the turn is {LAST_TURN} or more",
        ),
        RulesCase("a whole game", _random_game, _LAYING),
    ),
    state=lambda state: lines.write_state(state, TEAMS[0], None),
    draw=_draw,
    read_move=_read_move,
    move_line=_move_line,
    result=_result,
)
