"""A position, which moves are legal in it, and what they do."""

import functools
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from .. import IllegalMove
from . import fitting, grid
from .grid import SIZE, STRIDE, Square
from .pieces import ROTATIONS, SHAPES, SIZES, SKIP, Move, outline

COLORS = ("BLUE", "YELLOW", "RED", "GREEN")
TEAMS = ("ONE", "TWO")
TEAM_OF = dict(zip(COLORS, TEAMS * 2, strict=True))
COLOR_OF_LETTER = {color[0]: color for color in COLORS}
LAST_TURN = 96
_ALL_SQUARES = sum(SIZES.values())
_BONUS_FOR_ALL = 15
_BONUS_FOR_MONO_LAST = 5
_MARGIN = STRIDE + 1


class State(Struct, frozen=True, gc=False):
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
        moves = list(map(fitting.MOVES.__getitem__, self.placements()))
        return [*moves, SKIP] if self.may_skip else moves

    def placements(self) -> list[int]:
        """The possible moves other than SKIP, as `fitting` numbers them."""
        return fitting.placements(self._fits())

    def count_moves(self) -> int:
        """The length of `legal_moves()`, without building it."""
        return 0 if self.is_over else fitting.count(self._fits()) + self.may_skip

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely, without building it. Raises IllegalMove."""
        fits = self._fits()
        placements = fitting.count(fits)
        choices = placements + self.may_skip
        if self.is_over or not choices:
            raise IllegalMove("the game is over")
        index = rng.randrange(choices)
        return fitting.move_at(fits, index) if index < placements else SKIP

    @property
    def may_skip(self) -> bool:
        return self.covered[self.turn % 4] != 0

    def check(self, move: Move) -> int:
        """Return the bits that the move covers, or raise IllegalMove."""
        if self.turn >= LAST_TURN or not self.valid_colors:
            raise IllegalMove("the game is over")
        kind, rotation, is_flipped, x, y = move
        index = self.turn % 4
        own = self.covered[index]
        if not own and kind != self.start_piece:
            raise IllegalMove(
                f"{self.color}'s first move must lay the start piece, {self.start_piece}"
            )
        if kind == "SKIP":
            return 0
        if kind not in SHAPES or rotation not in ROTATIONS:
            raise IllegalMove(f"there is no piece {kind} with the rotation {rotation}")
        if kind not in self.hands[index]:
            raise IllegalMove(f"{self.color} has already laid {kind}")
        squares, edges, corners, last_x, last_y = _footprint(kind, rotation, is_flipped)
        if not (0 <= x <= last_x and 0 <= y <= last_y):
            square = next(square for square in move.squares if not grid.is_on_board(*square))
            raise IllegalMove(f"the piece would cover {square}, which is off the board")
        shift = y * STRIDE + x
        bits, own_nearby = squares << shift, own << _MARGIN >> shift
        blue, yellow, red, green = self.covered
        if taken := bits & (blue | yellow | red | green):
            square = next(grid.squares_in(taken))
            raise IllegalMove(f"the piece would cover {square}, which is taken")
        if own_nearby & edges:
            square = next(grid.squares_in(bits & grid.beside(own)))
            raise IllegalMove(
                f"the piece would cover {square}, which shares an edge with a {self.color} square"
            )
        if own and not own_nearby & corners:
            raise IllegalMove(f"the piece must touch a {self.color} piece corner to corner")
        if not own and not bits & grid.BORDER:
            raise IllegalMove(f"{self.color}'s first piece must touch the edge of the board")
        return bits

    def after(self, move: Move) -> "State":
        """The next position in which a colour can lay a piece, or the last of the game."""
        turn, colors, mono_last = self.turn, self.valid_colors, self.mono_last
        covered, hands = self.covered, self.hands
        if bits := self.check(move):
            index = turn % 4
            # Changing a list is quicker than joining slices of a tuple.
            boards, all_hands, hand = [*covered], [*hands], [*hands[index]]
            hand.remove(move.kind)
            boards[index] |= bits
            all_hands[index] = tuple(hand)
            covered, hands = tuple(boards), tuple(all_hands)
            if not hand and move.kind == "MONO":
                mono_last |= {self.color}
        while True:
            turn += 1
            if (color := COLORS[turn % 4]) in colors:
                state = State(self.start_piece, turn, covered, hands, colors, mono_last)
                if state._can_lay():
                    return state
                colors = tuple([other for other in colors if other != color])
                if not colors:
                    return replace(state, valid_colors=())

    def _can_lay(self) -> bool:
        index = self.turn % 4
        if self.covered[index] and "MONO" in self.hands[index]:
            return self._room(index)[1] != 0
        return bool(self._fits(just_one=True))

    def _fits(self, just_one: bool = False) -> fitting.Fits:
        index = self.turn % 4
        kinds = self.hands[index] if self.covered[index] else (self.start_piece,)
        free, wanted = self._room(index)
        return fitting.fits(kinds, free, wanted, just_one)

    def _room(self, index: int) -> tuple[int, int]:
        """The squares that a colour may cover, and those of them of which it must cover one."""
        blue, yellow, red, green = self.covered
        empty = grid.ALL ^ (blue | yellow | red | green)
        if not (own := self.covered[index]):
            return empty, empty & grid.BORDER
        sideways = own << 1 | own >> 1
        free = empty ^ empty & (sideways | own << STRIDE | own >> STRIDE)
        return free, free & (sideways << STRIDE | sideways >> STRIDE)


@functools.cache
def _footprint(kind: str, rotation: str, is_flipped: bool) -> tuple[int, int, int, int, int]:
    """A piece's squares, those at its edges and corners, and the largest x and y where it can lie.

    The squares around it are those of the piece at (1, 1), so that none of them is cut off.
    """
    squares = outline(kind, rotation, is_flipped)
    bits = grid.bits_of(squares)
    edges, corners = grid.beside(bits << _MARGIN), grid.diagonal_to(bits << _MARGIN)
    last_x, last_y = (SIZE - 1 - max(numbers) for numbers in zip(*squares, strict=True))
    return bits, edges, corners, last_x, last_y


@functools.lru_cache(maxsize=256)
def _points_with(hand: tuple[str, ...], mono_last: bool) -> int:
    if hand:
        return _ALL_SQUARES - sum(map(SIZES.__getitem__, hand))
    return _ALL_SQUARES + _BONUS_FOR_ALL + _BONUS_FOR_MONO_LAST * mono_last
