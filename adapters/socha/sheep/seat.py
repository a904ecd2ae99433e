"""Sheep for the bot, in the lines of the Ruby proxy."""

from collections import Counter
from collections.abc import Mapping
from typing import ClassVar

from msgspec import Struct

from turnwire.codecs import Message, raw
from turnwire.codecs.message import TEXT, Columns, Lines
from turnwire.codecs.shapes import spell
from turnwire.codecs.xml.elements import is_text
from turnwire.engines import IllegalMove
from turnwire.engines.sheep.board import Board
from turnwire.engines.sheep.state import Move, State

from ...conversation import line, line_fields
from ...moves import BadMove, is_flat, move_fields, move_values, whole_number
from ...seat import SeatAction, TellBot
from ..messages import GAME_TYPE_2011, field, text_of
from ..seat.season import EngineSeason
from . import messages

_LINE_TYPES = {"player": "PLAYER", "sheep": "SHEEP", "flowers": "FLOWERS", "die": "DIE"}


def _ruby_line(text: bytes) -> Message:
    return raw.wrap(text + b"\n", "pipe", "only the Ruby proxy's lines have this")


class SheepSeason(EngineSeason[State]):
    name = "sheep"
    game_type = GAME_TYPE_2011
    lines: ClassVar[Mapping[str, type[Struct]]] = {
        "NODE": line_fields(ID=int, type=str, neighbours=list[int]),
        "PLAYER": messages.Player,
        "SHEEP": messages.Sheep,
        "FLOWERS": messages.Flowers,
        "DIE": messages.Die,
        "MOVE": messages.Step,
    }
    first_lines = (_ruby_line(b"// Welcome this is the Software-Challenge 2011 Proxy // "),)
    last_lines = (_ruby_line(b"CLOSING SOCKET!"),)
    any_move = Message("MOVE", {"sheep": "3", "target": "7"})
    _board: Board | None = None

    @classmethod
    def recognises(cls, first_message: Message) -> bool:
        described = first_message.first("state") or first_message
        return field(described, "class") in ("sit:welcome", "sit:state")

    @classmethod
    def move_line(cls, move: Message) -> Message:
        return line("MOVE", **{key: field(move, key) for key in Move._fields})

    @staticmethod
    def _possible_lines(state: State) -> Lines:
        moves = state.possible_moves()
        sheep, targets = [str(move.sheep) for move in moves], [str(move.target) for move in moves]
        return Lines(Columns("MOVE", {"sheep": sheep, "target": targets}))

    def welcomed(self, welcome: Message) -> list[SeatAction]:
        nodes = (
            line(
                "NODE",
                ID=field(node, "index"),
                type=field(node, "type"),
                neighbours=[text_of(neighbour) for neighbour in node.each("neighbour")],
            )
            for node in welcome.each("node")
        )
        board = TellBot(Message("Board", {}, tuple(nodes)))
        try:
            self._board = messages.read_board(welcome)
        except ValueError as error:
            return [board, *self._distrust(f"we cannot read its board ({error})")]
        for node in self._board.terrain:
            self._board.distance(node, node)  # works out all from there, before the clock runs
        return [board]

    def state_arrived(self, state: Message) -> list[SeatAction]:
        return [TellBot(state_block(state)), *self._follow(state)]

    def encode_move(self, move: Message) -> Message:
        chosen, hints = _read_move(move)
        return self._check(lambda _: chosen, messages.write_move(chosen, hints))

    def _follow(self, state: Message) -> list[SeatAction]:
        before, self._position = self._position, None
        if self._board is None:
            return []
        try:
            position = self._position = messages.read_state(state, self._board)
            last = messages.read_last_move(state)
        except ValueError as error:
            return self._distrust(f"we cannot read its state ({error})")
        if not (before and last and position.turn == before.turn + 1):
            return []
        try:
            expected = _foreseeable(before.after(last), before)
        except IllegalMove as fault:
            expected = str(fault)
        return self._compare(position.turn, expected, _foreseeable(position, before))


def state_block(state: Message) -> Message:
    lines = [line("CURRENT", turn=state.data.get("turn"), player=state.data.get("currentPlayer"))]
    lines += [
        line("PLAYER", **child.data) if name == "PLAYER" else Message(name, child.data)
        for child in state.lines
        if (name := _LINE_TYPES.get(child.type))
    ]
    return Message("GameState", {}, tuple(lines))


def _foreseeable(position: State, before: State) -> object:
    """All but the new die and the numbers of new sheep."""
    newest = before.next_number
    flocks = Counter([f if f.number < newest else f._replace(number=-1) for f in position.flocks])
    return position.player, flocks, position.flowers, position.stocks, sorted(position.dice[:2])


def listed_line(move: Move) -> Message:
    return Message("MOVE", {"sheep": str(move.sheep), "target": str(move.target)})


def move_meaning(move: Message) -> Message:
    return listed_line(_read_move(move)[0])


def _read_move(move: Message) -> tuple[Move, list[str]]:
    chosen = Move(*map(whole_number, Move._fields, move_values(move, *Move._fields)))
    if is_flat(move, Move._fields):
        return chosen, []
    parts = (part for part in move_fields(move) if part.type.lower() == "hint")
    hints = [field(part, "content") or spell(part.data.get(TEXT)) for part in parts]
    if not all(map(is_text, hints)):
        raise BadMove("the hint holds a control character, which XML forbids")
    return chosen, hints
