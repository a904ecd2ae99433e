"""Checks that a position which was put together by hand could occur in a game."""

import functools
from collections.abc import Iterator

from msgspec.structs import replace

from . import grid
from .pieces import PENTOMINOES, SHAPES, outline, poses
from .state import COLORS, State


def pieces_in(bits: int, color: str) -> dict[str, int]:
    """The squares of each piece that a colour has laid. Raises ValueError."""
    laid: dict[str, int] = {}
    for piece in _touching_groups(bits):
        squares = list(grid.squares_in(piece))
        left, top = min(x for x, _ in squares), squares[0][1]
        kind = _kinds().get(tuple((x - left, y - top) for x, y in squares))
        if kind is None:
            raise ValueError(
                f"the {len(squares)} {color} squares from {squares[0]} on are not one piece, "
                "and two pieces of a colour cannot share an edge"
            )
        if kind in laid:
            other = next(grid.squares_in(laid[kind]))
            raise ValueError(f"{color} has laid {kind} twice, at {other} and {squares[0]}")
        laid[kind] = piece
    return laid


def check_position(state: State) -> None:
    """Raises ValueError, with the reason. It does not search for moves that lead here."""
    if state.start_piece not in PENTOMINOES:
        raise ValueError(f"the start piece has five squares, which {state.start_piece} has not")
    for index, color in enumerate(COLORS):
        _check_pieces(state, index)
        if color in state.mono_last and state.hands[index]:
            raise ValueError(f"{color} cannot have laid MONO last, as it has pieces left")
        if color not in state.valid_colors and replace(state, turn=index).placements():
            raise ValueError(f"{color} is out of the game, but could lay a piece")
    if not (state.is_over or state.placements()):
        raise ValueError(f"{state.color} is to move in turn {state.turn}, but can lay no piece")


def _check_pieces(state: State, index: int) -> None:
    color, own = COLORS[index], state.covered[index]
    laid, turns = pieces_in(own, color), (state.turn + 3 - index) // 4
    for kind in SHAPES:
        if (kind in laid) == (kind in state.hands[index]):
            where = "both on the board and" if kind in laid else "neither on the board nor"
            raise ValueError(f"{color}'s {kind} is {where} among its pieces")
    if len(laid) > turns:
        raise ValueError(
            f"{color} can have laid {turns} of its pieces before turn {state.turn}, not {len(laid)}"
        )
    if turns == 0:
        return
    reached = laid.get(state.start_piece, 0)
    if not reached & grid.BORDER:
        raise ValueError(
            f"{color} has had its first move, so its {state.start_piece} must lie at the edge"
        )
    while joined := sum(p for p in laid.values() if p & grid.diagonal_to(reached) & ~reached):
        reached |= joined
    for kind, piece in laid.items():
        if not piece & reached:
            raise ValueError(
                f"{color}'s {kind} at {next(grid.squares_in(piece))} is not connected "
                "to its first piece corner to corner"
            )


@functools.cache
def _kinds() -> dict[tuple[grid.Square, ...], str]:
    return {outline(*pose): pose.kind for pose in poses()}


def _touching_groups(bits: int) -> Iterator[int]:
    while bits:
        group = bits & -bits
        while more := grid.beside(group) & bits & ~group:
            group |= more
        yield group
        bits ^= group
