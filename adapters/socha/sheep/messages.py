"""The sheep engine's values as the 2011 server's elements, and back."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines.sheep.board import STANDARD_BOARD, Board, Terrain
from turnwire.engines.sheep.state import COLORS, Color, Dog, Flock, Move, State, Stock

from ..messages import element, text_element, text_of

MOVE_CLASS = "sit:move"
_T = TypeVar("_T", bound=Struct)


class Node(Struct):
    index: int
    type: Terrain


class Head(Struct, rename="camel"):
    turn: int
    current_player: Color


class Player(Struct, rename="camel"):
    color: Color
    munched_flowers: int
    stolen_sheeps: int
    display_name: str = ""


class Sheep(Struct):
    index: int
    node: int
    target: int
    sheeps1: int
    sheeps2: int
    flowers: int
    owner: Color | None = None
    dog: Dog | None = None


class Flowers(Struct):
    node: int
    amount: int


class Die(Struct):
    value: int


class Step(Struct):
    sheep: int
    target: int


def read_board(welcome: Message) -> Board:
    """Raises ValueError, as does `read_state`."""
    nodes = list(zip(_each(welcome, "node", Node), welcome.each("node"), strict=True))
    if not nodes:
        raise ValueError("there are no nodes")
    return board_of(
        {node.index: node.type for node, _ in nodes},
        {node.index: [int(text_of(n)) for n in source.each("neighbour")] for node, source in nodes},
    )


def board_of(terrain: dict[int, Terrain], neighbours: dict[int, list[int]]) -> Board:
    """The standard board has kept the distances that earlier games asked for."""
    is_standard = (terrain, neighbours) == (STANDARD_BOARD.terrain, STANDARD_BOARD.neighbours)
    return STANDARD_BOARD if is_standard else Board(terrain, neighbours)


def read_state(state: Message, board: Board) -> State:
    """A state does not say which sheep numbers were used before, so new ones may differ."""
    head = msgspec.convert(state.data, Head, strict=False)
    flocks = [
        Flock(s.index, s.owner, s.node, s.target, s.sheeps1, s.sheeps2, s.flowers, s.dog)
        for s in _each(state, "sheep", Sheep)
    ]
    if any(flock.node not in board.terrain for flock in flocks):
        raise ValueError("a sheep stands on a node that the board does not have")
    if {line.data.get("color") for line in state.each("player")} != set(COLORS):
        raise ValueError("a state has a RED and a BLUE player")
    return State(
        board,
        head.turn,
        head.current_player,
        tuple(flocks),
        {flowers.node: flowers.amount for flowers in _each(state, "flowers", Flowers)},
        tuple([die.value for die in _each(state, "die", Die)]),
        {
            p.color: Stock(p.munched_flowers, p.stolen_sheeps)
            for p in _each(state, "player", Player)
        },
        max([12, *(flock.number for flock in flocks)]) + 1,
    )


def read_last_move(state: Message) -> Move | None:
    if (last := state.first("lastMove")) is None:
        return None
    step = msgspec.convert(last.data, Step, strict=False)
    return Move(step.sheep, step.target)


def _each(parent: Message, name: str, struct: type[_T]) -> list[_T]:
    records = [line.data for line in parent.lines if line.type == name]
    return msgspec.convert(records, list[struct], strict=False)  # type: ignore[valid-type]


def write_board(board: Board) -> Iterator[Message]:
    for node, terrain in board.terrain.items():
        neighbours = (text_element("neighbour", other) for other in board.neighbours[node])
        yield element("node", *neighbours, index=node, type=terrain)


def write_player(state: State, color: Color, name: str) -> Message:
    flowers, sheep = state.stocks[color]
    return element(
        "player", displayName=name, color=color, munchedFlowers=flowers, stolenSheeps=sheep
    )


def write_state(state: State, names: dict[Color, str], *ending: Message) -> Message:
    head = {"class": "sit:state", "turn": str(state.turn), "currentPlayer": state.player}
    parts = (
        *[write_player(state, color, names[color]) for color in COLORS],
        *map(_write_flock, state.flocks),
        *[element("flowers", node=node, amount=n) for node, n in state.flowers.items()],
        *[element("die", value=value) for value in state.dice],
        *ending,
    )
    return Message("state", head, parts)


def _write_flock(flock: Flock) -> Message:
    return element(
        "sheep",
        index=flock.number,
        owner=flock.owner,
        dog=flock.dog,
        sheeps1=flock.red,
        sheeps2=flock.blue,
        flowers=flock.flowers,
        node=flock.node,
        target=flock.target,
    )


def write_move(move: Move, hints: list[str]) -> Message:
    data = {"class": MOVE_CLASS, "sheep": str(move.sheep), "target": str(move.target)}
    return Message("data", data, tuple([element("hint", content=hint) for hint in hints]))
