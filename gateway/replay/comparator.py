"""Compares live messages with recorded ones by meaning."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from turnwire.adapters.game import Game
from turnwire.adapters.moves import BadMove, is_move, plain_move
from turnwire.adapters.playback import Playback
from turnwire.adapters.wording import first_difference
from turnwire.codecs import Message, raw
from turnwire.codecs.masking import MASK
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import same

from ..errors import UsageError
from .script import Step

_MASK = MASK.decode()


class Comparator(ABC):
    """Decides which of a peer's messages count, and how they differ from the recorded ones."""

    in_any_order: Collection[str] = ()

    @abstractmethod
    def matters(self, message: Message) -> bool:
        """Whether a message from the peer is waited for and compared at all."""

    @abstractmethod
    def difference(self, step: Step, received: Message, learn: bool = True) -> str | None:
        """Describes the first difference. With `learn`, it remembers the ids in `received`."""

    def adapt(self, step: Step) -> tuple[Message | None, bytes]:
        """What to send, with the live peer's ids in place of the recorded ones."""
        return step.message, step.content


@dataclass
class MoveComparator(Comparator):
    """Compares a bot's moves."""

    games: Mapping[int, Game | None]

    def matters(self, message: Message) -> bool:
        return is_move(message)

    def difference(self, step: Step, received: Message, learn: bool = True) -> str | None:
        game, expected = self.games.get(step.peer), step.message or received
        return first_difference(_move_meaning(game, expected), _move_meaning(game, received))


def _move_meaning(game: Game | None, move: Message) -> Message:
    if move.type == raw.RAW:
        return _bare(move)
    try:
        return game.move_meaning(move) if game else plain_move(move)
    except BadMove:
        return plain_move(move)


def _bare(message: Message) -> Message:
    """Strips a RAW message of its error text, which depends on its position in the stream."""
    content = raw.unwrap(message)
    return message if content is None else Message(raw.RAW, raw.content_fields(content.strip()))


class MessageComparator(Comparator):
    """Compares a client's or a server's messages. `secrets` replace masked values, in order."""

    def __init__(
        self,
        playback: Playback,
        secret_fields: Collection[str],
        peer_is_server: bool,
        secrets: Sequence[str],
    ) -> None:
        self.in_any_order = playback.in_any_order
        self._playback = playback
        self._secret_fields = secret_fields
        self._peer_is_server = peer_is_server
        self._ids: dict[str, str] = {}
        self._given_secrets = deque(secrets)
        self._handed_out: deque[str] = deque()

    def matters(self, message: Message) -> bool:
        return self._playback.meaning(message, self._peer_is_server) is not None

    def difference(self, step: Step, received: Message, learn: bool = True) -> str | None:
        ids, handed_out = dict(self._ids), list[str]()

        def fits(key: str, expected: Any, found: Any) -> bool:
            is_id = key in self._playback.id_fields and isinstance(found, str)
            # A server makes ids up. A client has to use those that we gave it.
            if is_id and self._peer_is_server and isinstance(expected, str):
                if expected == _MASK:
                    handed_out.append(found)
                    return True
                if expected in ids or found not in ids.values():
                    return bool(ids.setdefault(expected, found) == found)
                return False
            is_open = key in (*self._secret_fields, *self._playback.optional_fields)
            return same(expected, found) or (is_open and any(map(_is_masked, (expected, found))))

        expected, found = (
            self._playback.meaning(_bare(message), self._peer_is_server) or message
            for message in (step.message or received, received)
        )
        difference = first_difference(expected, found, fits)
        if learn:
            self._ids = ids
            self._handed_out += handed_out
        return difference

    def adapt(self, step: Step) -> tuple[Message | None, bytes]:
        message, content = step.message, step.content
        if message is None or not self._peer_is_server:
            return message, content
        changes: dict[str, str] = {}

        def live(key: str, value: str) -> str:
            if _is_masked(value) and key in self._secret_fields:
                changes[value] = self._secret(key, step)
            elif key in self._playback.id_fields and self._ids.get(value, value) != value:
                changes[value] = self._ids[value]
            else:
                return value
            return changes[value]

        message = _with_texts(message, live)
        for old, new in changes.items():
            if not re.fullmatch(r"[\w.-]+", new, re.ASCII):
                return message, b""  # it would need escaping, so it is left to the encoder
            pattern = rb"(?<![\w-])%b(?![\w-])" % re.escape(old.encode())
            content = re.sub(pattern, new.encode(), content)
        return message, content

    def _secret(self, key: str, step: Step) -> str:
        if key in self._playback.id_fields and self._handed_out:
            return self._handed_out.popleft()
        if not self._given_secrets:
            raise UsageError(f"the {key} in {step.place} was not recorded; give it with --secret")
        given = self._given_secrets
        return given.popleft() if len(given) > 1 else given[0]


def _is_masked(value: object) -> bool:
    """The mask has the secret's length where a recording had to keep that."""
    return isinstance(value, str) and set(value) == set(_MASK)


def _with_texts(message: Message, change: Callable[[str, str], str]) -> Message:
    def changed(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {k: changed(key if k == TEXT else k, v) for k, v in value.items()}
        if isinstance(value, list):
            return [changed(key, item) for item in value]
        return change(key, value) if isinstance(value, str) else value

    lines = tuple(_with_texts(line, change) for line in message.lines)
    return Message(message.type, changed(message.type, message.data), lines, message.envelope)
