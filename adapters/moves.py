"""A bot's moves: asking for one, reading its fields, and refusing a bad one."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from turnwire.codecs import Message, dotted, raw
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell

from . import conversation
from .seat import Fail, Notice, SeatAction, SeatOptions, TellBot, TellServer

TRIES = 3

# Meant as a move in some format, as opposed to a debug line such as "move 3 looks good".
_MEANT_AS_MOVE = re.compile(rb"""\W*MOVE\b|(?i:\W*move\s*[|-]|<move\b|\{.*['"]move['"])""")
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:\.0+)?")  # some languages have only floats


class BadMove(Exception):
    """`encoded` is the move as the server would take it, if it can be put that way at all."""

    def __init__(self, reason: str, encoded: Message | None = None) -> None:
        super().__init__(reason)
        self.encoded = encoded


class StoodIn(Notice, frozen=True):
    """The gateway has moved in the bot's place, which a recording must show too."""


class MoveRules(Protocol):
    """What the desk needs to know about the turn in which a move is asked for."""

    def legal_moves(self) -> Sequence[Message] | None:
        """None if we cannot tell."""

    def encode_move(self, move: Message) -> Message:
        """The bot's MOVE in the server's terms, or BadMove."""

    def example_move(self) -> Message:
        return (self.legal_moves() or [Message("MOVE")])[0]


def is_move(message: Message) -> bool:
    """Whether the bot meant this as a move, readable or not."""
    return message.type == "MOVE" or bool(_MEANT_AS_MOVE.match(raw.unwrap(message) or b""))


class MoveDesk:
    """Asks the bot for a move, and refuses a bad one before the server can punish it.

    A seat calls `ask` when it is the bot's turn. The gateway passes the bot's lines to `from_bot`.
    """

    def __init__(
        self, options: SeatOptions, envelope: Callable[[Message], Message] = lambda move: move
    ) -> None:
        self.catalogue = conversation.FROM_BOT
        """For reading the bot's lines."""

        self.takes_turns = True
        """If not, the bot is never asked, and writes whenever it likes."""

        self.last_move: Message | None = None
        self.last_encoded: Message | None = None
        self.times_asked = 0
        self.turns_asked = 0
        self.moves_heard = 0
        self.late_answers = 0
        """How many of the bot's next moves answer requests that are closed."""

        self.has_fallback = False
        """Whether a legal move takes the place of a third bad one."""

        self.spell = options.spell
        self._options = options
        self._envelope = envelope
        self._rules: MoveRules | None = None
        self._bad_moves = 0
        self._server_refusals = 0
        self._dropped_an_answer = False

    @property
    def awaits_move(self) -> bool:
        return self._rules is not None

    @property
    def can_stand_in(self) -> bool:
        return bool(self._rules and self._rules.legal_moves())

    @property
    def is_in_doubt(self) -> bool:
        """Rules say that the server has contradicted them with a false `is_trusted`."""
        return not getattr(self._rules, "is_trusted", True)

    def ask(self, rules: MoveRules) -> list[SeatAction]:
        self._open(rules)
        self.turns_asked += 1
        self._server_refusals = 0
        request: list[SeatAction] = [TellBot(conversation.MOVE_REQUEST)]
        if self._options.legal_moves and (moves := rules.legal_moves()) is not None:
            lines = tuple(moves) if isinstance(moves, list) else moves  # others may be lazy
            request.insert(0, TellBot(Message("LegalMoves", {}, lines)))  # type: ignore[arg-type, unused-ignore]
        return request

    def withdraw(self, is_late: bool = False) -> None:
        """If the bot `is_late`, its answer is still to come, and is not for the next request."""
        # If we dropped an answer and no other came, the bot skipped a request; do not stay behind.
        if is_late and self.awaits_move and not self._options.is_person:
            self.late_answers = 0 if self._dropped_an_answer else self.late_answers + 1
        self._rules = None

    def stand_in(self, why: str, is_late: bool = False) -> list[SeatAction]:
        """Send a legal move for the bot; nothing if none is wanted, or none is known."""
        if self._rules is None or not (moves := self._rules.legal_moves()):
            return []
        move = moves[self._server_refusals % len(moves)]
        if is_late and not self._options.is_person:
            self.late_answers += 1
        notice = StoodIn(f"fallback: {why}, so the gateway played {self.spell(move)}")
        return [*self._send(move, self._rules.encode_move(move)), notice]

    def refused_by_server(self, rules: MoveRules, reason: str) -> list[SeatAction]:
        """For servers that give another try."""
        if self.awaits_move:
            return []
        self._server_refusals += 1
        text = f"the server refused the move: {reason}"
        if self._server_refusals >= TRIES and not self._options.is_person:
            return [Fail(f"the gateway gave up the game: for the third time in one turn, {text}")]
        self._open(rules)
        return self._ask_again(text, text)

    def from_bot(self, message: Message) -> list[SeatAction]:
        if not is_move(message):
            return self._ignore("a line from the bot", message)
        self.moves_heard += 1
        if self.late_answers:
            self.late_answers -= 1
            self._dropped_an_answer = True
            return self._ignore("a move that came too late", message)
        if self._rules is None:
            return self._ignore("a move that was not asked for", message)
        try:
            if message.type == raw.RAW:
                raise BadMove(f"the line cannot be read: {message.data['problem']}")
            return self._send(message, self._rules.encode_move(message))
        except BadMove as fault:
            return self._refuse(message, fault, self._rules.example_move())

    def overhear(self, move: Message, encoded: Message) -> None:
        """Somebody else has answered for the bot, as in a recording."""
        self.late_answers = 0
        self._send(move, encoded)

    def _open(self, rules: MoveRules) -> None:
        self._rules, self._bad_moves, self._dropped_an_answer = rules, 0, False
        self.times_asked += 1

    def _ignore(self, what: str, message: Message) -> list[SeatAction]:
        return [Notice(f"ignored {what}: {self.spell(message)}")]

    def _send(self, move: Message, encoded: Message) -> list[SeatAction]:
        self._rules, self.last_move, self.last_encoded = None, move, encoded
        return [TellServer(self._envelope(encoded))]

    def _refuse(self, move: Message, fault: BadMove, example: Message) -> list[SeatAction]:
        self._bad_moves += 1
        written = self.spell(move)
        if self._bad_moves < TRIES or self._options.is_person:
            text = f"{fault}. A correct example: {self.spell(example)}"
            return self._ask_again(text, f"refused {written} because {text}")
        if self.has_fallback and self.can_stand_in:
            return self.stand_in(f"{written} is the third bad move in one turn ({fault})")
        if fault.encoded is None:
            self.withdraw()
            why = f"the bot's third bad move in one turn, {written}, cannot be sent: {fault}"
            return [Fail(f"the gateway gave up the game: {why}")]
        notice = f"the third bad move in one turn goes to the server: {written} ({fault})"
        return [*self._send(move, fault.encoded), Notice(notice)]

    def _ask_again(self, error: str, notice: str) -> list[SeatAction]:
        again: list[SeatAction] = [
            TellBot(conversation.error(error)),
            TellBot(conversation.MOVE_REQUEST),
        ]
        return again if self._options.is_person else [*again, Notice(notice)]


def move_fields(move: Message) -> tuple[Message, ...]:
    """The fields as elements, in the order written."""
    return (*dotted.elements((key.split("."), v) for key, v in move.data.items()), *move.lines)


def is_flat(move: Message, keys: tuple[str, ...]) -> bool:
    """Whether it is just a text for each of these keys, as nearly every move is."""
    data = move.data
    return not move.lines and tuple(data) == keys and set(map(type, data.values())) == {str}


def move_values(move: Message, *keys: str) -> list[str]:
    """One text for each key, found in any letter case or by position; else BadMove."""
    if is_flat(move, keys):
        return [move.data[key].strip() for key in keys]
    by_position = {f"#{position}": key for position, key in enumerate(keys, 1)}
    values: dict[str, str] = {}
    for part in move_fields(move):
        key = by_position.get(part.type, part.type.lower())
        if key in values:
            raise BadMove(f"{key} has more than one value")
        if key in keys:
            values[key] = spell(part.data.get(TEXT)).strip()
        elif key.startswith("#"):
            raise BadMove(f"the move has more values than {' and '.join(keys)}")
    for key in keys:
        if key not in values:
            raise BadMove(f"the move has no {key}")
    return [values[key] for key in keys]


def plain_move(move: Message) -> Message:
    """The same in every format, and whatever the order of different keys."""
    return _plain(Message("MOVE", {}, move_fields(move)))


def _plain(part: Message) -> Message:
    texts = {key: spell(value).strip() for key, value in part.data.items()}
    lines = sorted(map(_plain, part.lines), key=lambda line: line.type)
    return Message(part.type.lower(), texts, tuple(lines))


def whole_number(key: str, text: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise BadMove(f"{key} must be a whole number, not '{text[:40]}'")
    return int(number[1])
