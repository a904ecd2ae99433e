"""A position, which moves are legal in it, and what they do."""

import functools
from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .. import IllegalMove
from . import grid
from .grid import SIZE, Square
from .pieces import ROTATIONS, SHAPES, SIZES, SKIP, Move, Pose, bits_covered, fits, moves_at

_T = TypeVar("_T")

COLORS = ("BLUE", "YELLOW", "RED", "GREEN")
TEAMS = ("ONE", "TWO")
TEAM_OF = dict(zip(COLORS, TEAMS * 2, strict=True))
COLOR_OF_LETTER = {color[0]: color for color in COLORS}
LAST_TURN = 96
_ALL_SQUARES = sum(SIZES.values())
_BONUS_FOR_ALL = 15
_BONUS_FOR_MONO_LAST = 5


class State(Struct, frozen=True):
    """An immutable Blokus position."""

    start_piece: str
    turn: int = 0
    covered: tuple[int, ...] = (0,) * len(COLORS)
    """Each colour's squares as `grid` holds them, in the order of COLORS; `board` reads better."""

    hands: tuple[tuple[str, ...], ...] = (tuple(SHAPES),) * len(COLORS)
    """The pieces that each colour has not laid."""

    valid_colors: tuple[str, ...] = COLORS
    """Those still in the game. One that is stuck drops out only when its turn comes."""

    mono_last: frozenset[str] = frozenset()
    """The colours that have laid everything, and MONO last."""

    @property
    def color(self) -> str:
        """The colour to move."""
        return COLORS[self.turn % 4]

    @property
    def player(self) -> str:
        """The team to move."""
        return TEAMS[self.turn % 2]

    @property
    def round(self) -> int:
        return self.turn // 4 + 1

    @property
    def board(self) -> list[list[str | None]]:
        """`board[y][x]` is a colour or None. It is built anew each time, so keep it."""
        return [list(map(COLOR_OF_LETTER.get, row)) for row in self.rows]

    @property
    def rows(self) -> list[str]:
        """The board in letters: B, Y, R, G, and a dot for an empty square."""
        return list(grid.drawn(self.covered, ".BYRG"))

    def pieces_left(self, color: str) -> tuple[str, ...]:
        return self.hands[COLORS.index(color)]

    def corners(self, color: str) -> list[Square]:
        """The empty squares through which the colour's next piece could connect."""
        return list(grid.squares_in(self._room(COLORS.index(color))[1]))

    def points(self, color: str) -> int:
        return _points_with(self.pieces_left(color), color in self.mono_last)

    @property
    def scores(self) -> dict[str, int]:
        """By team."""
        blue, yellow, red, green = map(self.points, COLORS)
        return {"ONE": blue + red, "TWO": yellow + green}

    @property
    def is_over(self) -> bool:
        return self.turn >= LAST_TURN or not self.valid_colors

    @property
    def leader(self) -> str | None:
        """The team that would win if the game ended now; None for a draw."""
        one, two = self.scores.values()
        return None if one == two else "ONE" if one > two else "TWO"

    @property
    def winner(self) -> str | None:
        """None in a draw, and while the game goes on."""
        return self.leader if self.is_over else None

    def legal_moves(self) -> list[Move]:
        """Each distinct placement once, and then SKIP if it is allowed."""
        return [] if self.is_over else self.possible_moves()

    def possible_moves(self) -> list[Move]:
        """What the colour to move could do, even if the game is over."""
        moves = moves_at(self.placements())
        return [*moves, SKIP] if self.may_skip else moves

    def placements(self) -> Iterator[tuple[Pose, int]]:
        """Each pose that the colour to move can lay, with all its positions as bits."""
        index = self.turn % 4
        kinds = self.hands[index] if self._has_begun(index) else (self.start_piece,)
        return fits(kinds, *self._room(index))

    @property
    def may_skip(self) -> bool:
        return self._has_begun(self.turn % 4)

    def check(self, move: Move) -> int:
        """Return the bits that the move covers, or raise IllegalMove."""
        if self.is_over:
            raise IllegalMove("the game is over")
        index, color = self.turn % 4, self.color
        has_begun = self._has_begun(index)
        if not has_begun and move.kind != self.start_piece:
            raise IllegalMove(f"{color}'s first move must lay the start piece, {self.start_piece}")
        if move.is_skip:
            return 0
        if move.kind not in SHAPES or move.rotation not in ROTATIONS:
            raise IllegalMove(f"there is no piece {move.kind} with the rotation {move.rotation}")
        if move.kind not in self.hands[index]:
            raise IllegalMove(f"{color} has already laid {move.kind}")
        for x, y in move.squares:
            if not (0 <= x < SIZE and 0 <= y < SIZE):
                raise IllegalMove(f"the piece would cover ({x}, {y}), which is off the board")
        bits = bits_covered(move)
        free, wanted = self._room(index)
        if blocked := bits & ~free:
            taken = blocked & sum(self.covered)
            fault = "is taken" if taken else f"shares an edge with a {color} square"
            square = next(grid.squares_in(taken or blocked))
            raise IllegalMove(f"the piece would cover {square}, which {fault}")
        if not bits & wanted:
            if has_begun:
                raise IllegalMove(f"the piece must touch a {color} piece corner to corner")
            raise IllegalMove(f"{color}'s first piece must touch the edge of the board")
        return bits

    def after(self, move: Move) -> "State":
        """The next position in which a colour can lay a piece, or the last of the game."""
        state, index = self, self.turn % 4
        if bits := self.check(move):
            hand = tuple([kind for kind in self.hands[index] if kind != move.kind])
            covered = _with(self.covered, index, self.covered[index] | bits)
            state = replace(self, covered=covered, hands=_with(self.hands, index, hand))
            if not hand and move.kind == "MONO":
                state = replace(state, mono_last=self.mono_last | {self.color})
        state = state._advanced()
        while state.valid_colors and not state._can_lay():
            others = tuple(color for color in state.valid_colors if color != state.color)
            state = replace(state, valid_colors=others)._advanced()
        return state

    def _advanced(self) -> "State":
        for turn in range(self.turn + 1, self.turn + 5):
            if COLORS[turn % 4] in self.valid_colors:
                return replace(self, turn=turn)
        return self

    def _can_lay(self) -> bool:
        index = self.turn % 4
        if self._has_begun(index) and "MONO" in self.hands[index]:
            return bool(self._room(index)[1])
        return any(self.placements())

    def _has_begun(self, index: int) -> bool:
        return self.covered[index] != 0

    def _room(self, index: int) -> tuple[int, int]:
        """The squares that a colour may cover, and those of them of which it must cover one."""
        own = self.covered[index]
        free = grid.ALL & ~(sum(self.covered) | grid.beside(own))
        return free, free & (grid.diagonal_to(own) if self._has_begun(index) else grid.BORDER)


@functools.lru_cache(maxsize=256)
def _points_with(hand: tuple[str, ...], mono_last: bool) -> int:
    if hand:
        return _ALL_SQUARES - sum(map(SIZES.__getitem__, hand))
    return _ALL_SQUARES + _BONUS_FOR_ALL + _BONUS_FOR_MONO_LAST * mono_last


def _with(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    return (*items[:index], item, *items[index + 1 :])
