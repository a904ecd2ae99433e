"""Asking the bot for a move, and refusing a bad one before the server punishes it."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from turnwire.codecs import Message, raw

from . import conversation
from .notice import Notice
from .seat import Fail, SeatAction, SeatOptions, TellBot, TellServer

TRIES = 3

# Meant as a move in some format, as opposed to a debug line such as "move 3 looks good".
_MEANT_AS_MOVE = re.compile(rb"""\W*MOVE\b|(?i:\W*move\s*[|-]|<move\b|\{.*['"]move['"])""")


class BadMove(Exception):
    """`encoded` is the move as the server would take it, if it can be put that way at all."""

    def __init__(self, reason: str, encoded: Message | None = None) -> None:
        super().__init__(reason)
        self.encoded = encoded


class MoveRules(Protocol):
    def legal_moves(self) -> Sequence[Message] | None:
        """None if we cannot tell."""

    def encode_move(self, move: Message) -> Message:
        """The bot's MOVE in the server's terms, or BadMove."""

    def example_move(self) -> Message: ...


def is_move(message: Message) -> bool:
    """Whether the bot meant this as a move, readable or not."""
    return message.type == "MOVE" or bool(_MEANT_AS_MOVE.match(raw.unwrap(message) or b""))


class MoveDesk:
    def __init__(self, options: SeatOptions, envelope: Callable[[Message], Message]) -> None:
        self.last_move: Message | None = None
        self.last_encoded: Message | None = None
        self._options = options
        self._envelope = envelope
        self._rules: MoveRules | None = None
        self._bad_moves = 0

    @property
    def awaits_move(self) -> bool:
        return self._rules is not None

    def ask(self, rules: MoveRules) -> list[SeatAction]:
        self._rules, self._bad_moves = rules, 0
        request: list[SeatAction] = [TellBot(conversation.MOVE_REQUEST)]
        if self._options.legal_moves and (moves := rules.legal_moves()) is not None:
            request.insert(0, TellBot(Message("LegalMoves", {}, tuple(moves))))
        return request

    def withdraw(self) -> None:
        self._rules = None

    def from_bot(self, message: Message) -> list[SeatAction]:
        if not is_move(message):
            return [Notice(f"ignored a line from the bot: {self._options.spell(message)}")]
        if self._rules is None:
            return [
                Notice(f"ignored a move that was not asked for: {self._options.spell(message)}")
            ]
        try:
            if message.type == raw.RAW:
                raise BadMove(f"the line cannot be read: {message.data['problem']}")
            return self._send(message, self._rules.encode_move(message))
        except BadMove as fault:
            return self._refuse(message, fault, self._rules.example_move())

    def _send(self, move: Message, encoded: Message) -> list[SeatAction]:
        self._rules, self.last_move, self.last_encoded = None, move, encoded
        return [TellServer(self._envelope(encoded))]

    def _refuse(self, move: Message, fault: BadMove, example: Message) -> list[SeatAction]:
        self._bad_moves += 1
        written = self._options.spell(move)
        if self._bad_moves < TRIES:
            text = f"{fault}. A correct example: {self._options.spell(example)}"
            return [
                TellBot(conversation.error(text)),
                TellBot(conversation.MOVE_REQUEST),
                Notice(f"refused {written} because {text}"),
            ]
        if fault.encoded is None:
            self.withdraw()
            why = f"the bot's third bad move in one turn, {written}, cannot be sent: {fault}"
            return [Fail(f"the gateway gave up the game: {why}")]
        notice = f"the third bad move in one turn goes to the server: {written} ({fault})"
        return [*self._send(move, fault.encoded), Notice(notice)]
