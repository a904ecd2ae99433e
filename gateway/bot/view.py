"""The state of a game as a bot class sees it, built from the gateway's lines."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from turnwire.adapters import conversation
from turnwire.adapters.game import Model, Position
from turnwire.codecs import Limits, Message

from .. import plugins
from ..errors import Failure

# The gateway has already applied its own limits, which the user may have raised.
_ANY_SIZE = Limits(size=2**31, depth=256)
_BLOCKS = (b"Board", b"GameState", b"LegalMoves", b"Result")


@dataclass(frozen=True)
class Result:
    """How a game ended."""

    outcome: str
    """`win`, `loss` or `draw` for our seat; `unknown` if the server never named one."""

    reason: str
    winner: str | None
    scores: Mapping[str, list[float]]
    """For each seat: 2 for a win, 1 for a draw or 0 for a loss, and then the game's own points."""


def read_result(block: Message) -> Result:
    outcome, winner = block.lines[-1].data, block.first("WINNER")
    scores = {
        score.data.get("seat", ""): [float(part) for part in score.data.get("parts", ())]
        for score in block.each("SCORE")
    }
    seat = winner.data.get("seat") if winner else None
    return Result(outcome["result"], outcome.get("reason", ""), seat, scores)


class View:
    """The latest block of each kind. Each is decoded on first use, as most bots read few."""

    def __init__(self) -> None:
        self.welcome: Mapping[str, Any] = {}
        self.refusal: str | None = None
        self._codec = plugins.codec("pipe")
        self._encoder = self._codec.encoder(conversation.FROM_BOT, lambda _: None)
        self._catalogue = conversation.catalogue({})
        self._model: Model | None = None
        self._partial: list[bytes] = []
        self._blocks: dict[str, bytes | Message] = {}
        self._position: Position | None = None
        self._board: object = None

    def read(self, line: bytes) -> str | None:
        """Take in a line. Returns its type, or the name of the block that it ends."""
        kind, _, name = line.strip().partition(b"|")
        if self._partial or (kind == b"BEGIN" and name != b"Game"):
            self._partial.append(line)
            if kind != b"END" or self._partial[0].strip() != b"BEGIN|" + name:
                return None
            text, self._partial = b"".join(self._partial), []
            return self._store_block(name.decode(), text) if name in _BLOCKS else None
        if kind == b"WELCOME":
            self._read_welcome(self._decode(line).data)
        elif kind == b"ERROR":
            self.refusal = self._decode(line).data.get("message", "")
        return (name if kind == b"END" else kind).decode(errors="replace")

    def block(self, name: str) -> Message:
        """The latest block of that name; empty if none has arrived."""
        block = self._blocks.get(name) or Message(name)
        if isinstance(block, bytes):
            block = self._blocks[name] = self._decode(block)
        return block

    def position(self) -> Position | None:
        if self._position is None and self._model and "GameState" in self._blocks:
            # If the server's rules have changed, the bot can still use the state's lines.
            with contextlib.suppress(ValueError):
                board, state = self.block("Board"), self.block("GameState")
                self._position = self._model.read_position(board, state)
        return self._position

    def board(self) -> object:
        if self._board is None:  # an engine may build it anew each time
            self._board = getattr(self.position(), "board", None) or self.block("Board")
        return self._board

    def encode_move(self, move: object) -> bytes:
        """The line for whatever `move_requested` has returned."""
        model = self._model
        if model and model.has_any_moves and (named := self._named_move(model, move)):
            return self._encoder.encode(named)
        if isinstance(move, str) and len(move.strip().splitlines()) == 1:
            fields = move.strip()
            fields = fields[5:] if fields.upper().startswith("MOVE|") else fields
            return f"MOVE|{fields}\n".encode()
        line = move
        if isinstance(move, Mapping):
            line = Message("MOVE", dict(move))
        elif self._model and not isinstance(move, Message | str | None):
            with contextlib.suppress(AttributeError, TypeError, ValueError):
                line = self._model.move_line(move)
        if not (isinstance(line, Message) and line.type == "MOVE"):
            raise TypeError(f"move_requested must return one of self.legal_moves, not {move!r}")
        return self._encoder.encode(line)

    def legal_line(self, move: object, result: Mapping[str, object]) -> bytes:
        """One line of the answer to RULES_REQUEST."""
        lines = (self.encode_move(move), self.encode_move(result))
        return b"LEGAL|%b;%b\n" % tuple(line.strip().removeprefix(b"MOVE|") for line in lines)

    def _named_move(self, model: Model, move: object) -> Message | None:
        """A legal move whose type would otherwise be taken for the fields of a MOVE."""
        if not isinstance(move, str | Mapping):
            return None
        line = model.move_line(move)
        position, listed = self.position(), self.block("LegalMoves").lines
        return line if line in listed or (position and move in position.legal_moves()) else None

    def _read_welcome(self, welcome: Mapping[str, Any]) -> None:
        self.welcome = welcome
        with contextlib.suppress(Failure):  # the game's plugin may be missing on this side
            game = plugins.installed_game(welcome.get("game", ""))
            self._catalogue, self._model = game.lines, game.model() if game.model else None

    def _store_block(self, name: str, text: bytes) -> str:
        if name == "GameState":
            self._position = self._board = None
            self._blocks.pop("LegalMoves", None)
        self._blocks[name] = text
        return name

    def _decode(self, text: bytes) -> Message:
        decoder = self._codec.decoder(self._catalogue, _ANY_SIZE, lambda _: None)
        return next(decoder.feed(text.rstrip() + b"\n"))
