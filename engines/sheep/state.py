"""A position, which moves are legal in it, and what they do."""

from collections.abc import Mapping
from random import Random
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from .. import IllegalMove
from ..picking import pick_move
from .board import OPPOSITE_HOME, Board

Color = Literal["RED", "BLUE"]
Dog = Literal["PASSIVE", "ACTIVE"]

COLORS: tuple[Color, Color] = ("RED", "BLUE")
LAST_TURN = 60


def opponent(color: Color) -> Color:
    return "BLUE" if color == "RED" else "RED"


class Move(NamedTuple):
    sheep: int
    target: int


class Flock(NamedTuple):
    """What the protocol calls a sheep: a leader, with the animals and flowers it has gathered."""

    number: int
    owner: Color | None
    node: int
    target: int
    red: int = 0
    blue: int = 0
    flowers: int = 0
    dog: Dog | None = None

    def animals(self, color: Color) -> int:
        return self.red if color == "RED" else self.blue


class Stock(NamedTuple):
    """What a player has brought home."""

    munched_flowers: int = 0
    stolen_sheep: int = 0


class Standing(NamedTuple):
    """What counts towards a player's points."""

    sheep_in_play: int
    captured_sheep: int
    stolen_sheep: int
    gathered_flowers: int
    munched_flowers: int

    @property
    def points(self) -> int:
        carried = 8 * self.captured_sheep + 2 * self.gathered_flowers
        return carried + 16 * self.stolen_sheep + 4 * self.munched_flowers


def lone_sheep(number: int, owner: Color, home: int) -> Flock:
    red = int(owner == "RED")
    return Flock(number, owner, home, OPPOSITE_HOME[home], red=red, blue=1 - red)


class State(Struct, frozen=True):
    """An immutable position of the sheep game."""

    board: Board
    turn: int
    player: Color
    flocks: tuple[Flock, ...]
    flowers: Mapping[int, int]
    dice: tuple[int, ...]
    stocks: Mapping[Color, Stock]
    next_number: int = 13

    def flocks_of(self, color: Color) -> list[Flock]:
        return [flock for flock in self.flocks if flock.owner == color]

    @property
    def is_over(self) -> bool:
        return self.turn >= LAST_TURN or not self.flocks_of(self.player)

    def standing(self, color: Color) -> Standing:
        flocks = self.flocks_of(color)
        return Standing(
            sheep_in_play=len(flocks),
            captured_sheep=sum(flock.animals(opponent(color)) for flock in flocks),
            stolen_sheep=self.stocks[color].stolen_sheep,
            gathered_flowers=sum(flock.flowers for flock in flocks),
            munched_flowers=self.stocks[color].munched_flowers,
        )

    @property
    def scores(self) -> dict[Color, int]:
        return {color: self.standing(color).points for color in COLORS}

    @property
    def leader(self) -> Color | None:
        """Who would win if the game ended now. Having no sheep loses, whatever the points."""
        if not self.flocks_of(self.player):
            return opponent(self.player)
        red, blue = self.scores.values()
        return None if red == blue else "RED" if red > blue else "BLUE"

    @property
    def winner(self) -> Color | None:
        """None in a draw, and while the game goes on."""
        return self.leader if self.is_over else None

    def legal_moves(self) -> list[Move]:
        return [] if self.is_over else self.possible_moves()

    def count_moves(self) -> int:
        """The length of `legal_moves()`."""
        return len(self.legal_moves())

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely. Raises IllegalMove."""
        return pick_move(self.legal_moves(), rng)

    def possible_moves(self) -> list[Move]:
        """What the player to move could do, even if the game is over."""
        return sorted(self.moves_with(*self.dice))

    def moves_with(self, *dice: int) -> set[Move]:
        """What the player to move could do with these dice."""
        occupants = {flock.node: flock for flock in self.flocks}
        return {
            Move(flock.number, target)
            for flock in self.flocks_of(self.player)
            for die in set(dice)
            for target in self.board.nodes_at(flock.node, die)
            if self._obstacle(flock, target, occupants.get(target)) is None
        }

    def check(self, move: Move) -> Flock:
        """Return the flock that moves, or raise IllegalMove."""
        if self.is_over:
            raise IllegalMove("the game is over")
        flock = next((flock for flock in self.flocks if flock.number == move.sheep), None)
        if flock is None or flock.owner != self.player:
            fault = "is not on the board" if flock is None else "is not yours"
            own = ", ".join(str(flock.number) for flock in self.flocks_of(self.player))
            raise IllegalMove(f"sheep {move.sheep} {fault} (yours are {own})")
        distance = self.board.distance(flock.node, move.target)
        if distance is None:
            raise IllegalMove(f"there is no node {move.target}")
        if distance not in self.dice:
            raise IllegalMove(
                f"sheep {move.sheep} on node {flock.node} is {distance} steps from node "
                f"{move.target}, but the dice show {', '.join(map(str, self.dice))}"
            )
        if obstacle := self._obstacle(flock, move.target, self._occupant(move.target)):
            raise IllegalMove(f"sheep {move.sheep} cannot enter node {move.target}: {obstacle}")
        return flock

    def after(self, move: Move) -> "State":
        """The next position, still without the die that replaces the used one."""
        flock = self.check(move)
        dice = list(self.dice)
        dice.remove(self.board.distance(flock.node, move.target) or 0)
        flowers, stocks, next_number = self.flowers, self.stocks, self.next_number
        if move.target == flock.target:
            flocks, stocks, next_number = self._come_home(flock)
        else:
            flocks, flowers = self._graze(flock, move)
        turn, player = self.turn + 1, opponent(self.player)
        return State(self.board, turn, player, flocks, flowers, tuple(dice), stocks, next_number)

    def possible_dice(self) -> list[int]:
        """The values that the missing die may take: no three alike, and nobody left stuck."""
        values = [value for value in range(1, 7) if self.dice != (value, value)]
        if not self.flocks_of(self.player) or self.moves_with(*self.dice):
            return values
        return [value for value in values if self.moves_with(value)]

    def with_die(self, value: int) -> "State":
        return replace(self, dice=(*self.dice, value))

    def _occupant(self, node: int) -> Flock | None:
        return next((flock for flock in self.flocks if flock.node == node), None)

    def _obstacle(self, flock: Flock, target: int, occupant: Flock | None) -> str | None:
        terrain = self.board.terrain[target]
        if terrain in ("HOME1", "HOME2"):
            return None if target == flock.target else f"the home it may enter is {flock.target}"
        if occupant is None:
            return None
        if occupant.owner == flock.owner:
            return "one of your own sheep is there"
        if terrain == "SAVE" and flock.dog != "ACTIVE":
            return "it is a safe field with a sheep on it, which takes the active dog"
        return None

    def _graze(self, flock: Flock, move: Move) -> tuple[tuple[Flock, ...], Mapping[int, int]]:
        flowers = dict(self.flowers)
        moved = flock._replace(
            node=move.target, flowers=flock.flowers + flowers.pop(move.target, 0)
        )
        if prey := self._occupant(move.target):
            moved = moved._replace(
                red=moved.red + prey.red,
                blue=moved.blue + prey.blue,
                flowers=moved.flowers + prey.flowers,
                dog=moved.dog or prey.dog,
            )
        # From a list: tuples made from a generator pile up in Python's free lists, by megabytes.
        flocks = [moved if other is flock else other for other in self.flocks if other is not prey]
        return tuple(flocks), flowers

    def _come_home(self, flock: Flock) -> tuple[tuple[Flock, ...], Mapping[Color, Stock], int]:
        player, home = self.player, flock.target
        stock = Stock(
            self.stocks[player].munched_flowers + flock.flowers,
            self.stocks[player].stolen_sheep + flock.animals(opponent(player)),
        )
        leader = lone_sheep(flock.number, player, home)._replace(
            dog="ACTIVE" if flock.dog else None
        )
        numbers = range(self.next_number, self.next_number + flock.animals(player) - 1)
        flocks = [leader if other is flock else other for other in self.flocks]
        freed = (lone_sheep(number, player, home) for number in numbers)
        return (*flocks, *freed), {**self.stocks, player: stock}, numbers.stop
