"""A story as the viewer's events. A chapter is one game as one client saw it.

Each position of a chapter is a step. Whatever else happens names the step that it belongs to.
"""

from collections.abc import Callable
from typing import Any

import msgspec

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.codecs import Message, raw

from .. import plugins
from ..review import printout
from ..review.annotate import AnnotatedEvent, Party, turn_of
from ..review.summary import MoveTime, Summary
from ..review.timeline import Timeline
from .files import has_drawing

LARGEST_CHAPTER = 24 * 1024 * 1024
_LONGEST_TEXT = 32 * 1024
_ANY_CONVERSATION = conversation.catalogue({})
_VERBS = {"open": "connects", "end": "ends its stream", "close": "closes"}

Write = Callable[[str, dict[str, Any]], int]
"""Takes an event and where it belongs, as `feed` describes, and returns its size."""


class Chapter:
    def __init__(self, number: int, connection: int, timeline: Timeline, write: Write) -> None:
        self._number = number
        self._timeline = timeline
        self._write = write
        self._player = Party(connection)
        self._summary = Summary(timeline)
        self._is_retold = timeline.has_server_leg and timeline.playback.witness is not None
        self._entry: dict[str, Any] = {"number": number, "connection": connection}
        self._turns: list[int | None] = []
        self._bot_step = -1
        self._asked_step = 0
        self._size = 0
        self._left_out: Message | None = None
        self._list(game=None, limit=timeline.move_time)

    def is_followed_by(self, scene: AnnotatedEvent) -> bool:
        """Whether another game begins here."""
        has_begun = self._entry["game"] is not None
        return has_begun and any(line.type == "WELCOME" for line in self._lines(scene))

    def hear(self, scene: AnnotatedEvent) -> None:
        if move := self._summary.hear(scene):
            self._tell_time(move)
        for line in self._lines(scene):
            self._follow(line, scene)
        if self._size < LARGEST_CHAPTER:
            self._quote(scene)

    def close(self) -> None:
        if self._left_out:
            self._tell("position", turn=turn_of(self._left_out), state=self._json(self._left_out))
        for move in self._summary.finish():
            self._tell_time(move)
        if self._summary.endings and (ending := self._summary.endings[-1]):
            self._tell("ending", cause=ending.cause or ending.closed, refusal=ending.refusal)
        self._list(over=True)

    @property
    def _step(self) -> int:
        return max(0, len(self._turns) - 1)

    def _tell_time(self, move: MoveTime) -> None:
        times = {"total": move.total, "bot": move.bot, "answered": move.is_answered}
        self._tell("time", step=self._step, turn=move.turn, **times)

    def _lines(self, scene: AnnotatedEvent) -> list[Message]:
        """Retold where possible, so that a bot that asked for generic lines gets a drawing too."""
        if self._is_retold:
            return list(scene.retold)
        return list(scene.told) if scene.moment.from_server else []

    def _follow(self, line: Message, scene: AnnotatedEvent) -> None:
        if line.type == "WELCOME":
            self._name_game(str(line.data.get("game")), scene.party.game, line.data.get("seat"))
        elif line.type == "Board":
            # The Ruby proxy sends no WELCOME.
            if self._entry["game"] is None and (game := _game_with(line, self._timeline)):
                self._name_game(game.name, game, None)
            self._tell("board", board=self._json(line))
        elif line.type == "GameState" and self._size < LARGEST_CHAPTER:
            self._turns.append(turn_of(line))
            self._tell("position", turn=self._turns[-1], state=self._json(line))
            if len(self._turns) == 1:
                self._list(begun=True)
        elif line.type == "GameState":
            self._left_out = line
        elif line.type == "Result":
            self._tell("result", result=self._json(line))
            self._list(outcome=(line.first("OUTCOME") or line).data.get("result"))

    def _name_game(self, name: str, game: Game | None, seat: object) -> None:
        self._player.game = game
        self._list(game=name, seat=seat, drawn=has_drawing(game))

    def _quote(self, scene: AnnotatedEvent) -> None:
        moment = scene.moment
        if moment.kind == "stderr":
            # It comes through a pipe of its own, and so may be read after the next position.
            self._tell("stderr", step=self._asked_step, text=_shortened(moment.text))
        elif moment.kind == "note":
            self._message(scene, "note", moment.text)
        elif moment.kind in _VERBS and moment.time is not None:
            self._message(scene, _VERBS[moment.kind], moment.text)
        elif moment.message:
            self._message(scene, self._name(scene, moment.message), self._text(scene))
        if "bot_format" not in self._timeline.header and not self._timeline.has_conversation:
            for retold in scene.as_on_a_bots_leg():
                assert retold.moment.message
                line = retold.moment.message
                text = printout.spell(line, self._timeline.wire("pipe"), _ANY_CONVERSATION)
                self._message(retold, line.type, text)

    def _message(self, scene: AnnotatedEvent, name: str, text: str) -> None:
        moment, step = scene.moment, self._step
        if moment.leg == "bot":
            step = self._bots_step(moment.message if moment.from_server else None)
        self._tell(
            "message",
            step=step,
            side="server" if moment.leg == "server" else "bot",
            sender=scene.sender,
            outgoing=not moment.from_server,
            time=moment.time,
            name=name,
            text=_shortened(text.strip("\r\n")),
        )

    def _bots_step(self, told: Message | None) -> int:
        """The bot's leg lags behind when one read from the server holds several positions."""
        if told and told.type == "GameState":
            turn, ahead = turn_of(told), range(self._bot_step + 1, len(self._turns))
            self._bot_step = next((step for step in ahead if self._turns[step] == turn), self._step)
        elif told and told.type == "MOVE_REQUEST":
            self._asked_step = max(0, self._bot_step)
        return max(0, self._bot_step)

    def _name(self, scene: AnnotatedEvent, message: Message) -> str:
        if message.type == raw.RAW:
            return "text"
        if scene.moment.leg == "bot":
            return message.type
        return self._timeline.playback.kind(message, scene.moment.from_server)

    def _text(self, scene: AnnotatedEvent) -> str:
        message, timeline = scene.moment.message, self._timeline
        assert message
        if content := scene.moment.content or raw.unwrap(message):
            return content.decode(errors="backslashreplace")
        if message.type == raw.RAW:
            return str(message.data.get("problem"))
        return printout.spell(message, timeline.wire("pipe"), timeline.protocol.catalogue)

    def _json(self, block: Message) -> msgspec.Raw:
        game = self._player.game
        encoder = plugins.codec("json").encoder(
            game.lines if game else _ANY_CONVERSATION, lambda _: None
        )
        return msgspec.Raw(encoder.encode(self._player.typed(block)).rstrip())

    def _tell(self, kind: str, /, **fields: Any) -> None:
        if self._size >= LARGEST_CHAPTER and kind == "time":
            return
        self._size += self._write(
            str(self._number), {"event": kind, "chapter": self._number, **fields}
        )
        if self._size >= LARGEST_CHAPTER and "cut" not in self._entry:
            self._list(cut=True)

    def _list(self, **changes: Any) -> None:
        self._entry |= changes
        self._write(f"#{self._number}", {"event": "chapter", **self._entry})


def _game_with(board: Message, timeline: Timeline) -> Game | None:
    for game in map(plugins.game, plugins.games_with_engines()):
        knows_all = board.lines and all(line.type in game.lines for line in board.lines)
        if knows_all and game.protocol is timeline.protocol:
            return game
    return None


def _shortened(text: str) -> str:
    surplus = len(text) - _LONGEST_TEXT
    return text if surplus <= 0 else f"{text[:_LONGEST_TEXT]}\n({surplus} more characters)"
