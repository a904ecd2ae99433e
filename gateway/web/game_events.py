"""Turns annotated events into the events that the viewer's page shows."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from turnwire.adapters.ending import Ending
from turnwire.adapters.game import Game
from turnwire.codecs import Message, raw

from .. import plugins
from ..recording.tap import FALLBACK_NOTE
from ..review import printout
from ..review.annotate import AnnotatedEvent, ClientState, turn_of
from ..review.events import VERBS
from ..review.summary import MoveTime, Summary
from ..review.timeline import ANY_CONVERSATION, Timeline
from .files import has_drawing

LARGEST_TRACE = 24 * 1024 * 1024
_LONGEST_TEXT = 1024 * 1024
_STDERR_END = 64 * 1024

Write = Callable[[str, dict[str, Any]], int]
"""Writes an event with its place, as `feed` describes, and returns its size."""


class Trace:
    """One game as one client saw it. Each position is a step, and other events name their step."""

    def __init__(self, number: int, connection: int, summary: Summary, write: Write) -> None:
        """`summary` is a new one, for this trace alone."""
        self._number = number
        self._timeline = timeline = summary.timeline
        self._write = write
        self._player = ClientState(connection)
        self._summary = summary
        self._is_derived = timeline.is_witnessed
        self._entry: dict[str, Any] = {"number": number, "connection": connection}
        self._turns: list[int | None] = []
        self._bot_step = -1
        self._asked_step = 0
        self._size = 0
        self._left_out: Message | None = None
        self._left_out_stderr = ""
        if timeline.protocol.described:
            self._entry |= {"described": True, "begun": True}
        self._update_entry(game=None, limit=timeline.move_time)

    def is_followed_by(self, item: AnnotatedEvent) -> bool:
        """Whether this event starts another game."""
        has_begun = self._entry["game"] is not None
        return has_begun and any(line.type == "WELCOME" for line in self._lines(item))

    def add(self, item: AnnotatedEvent) -> None:
        if move := self._summary.add(item):
            self._emit_time(move)
        for line in self._lines(item):
            self._follow(line, item)
        self._note_limit(item)
        if self._size < LARGEST_TRACE:
            self._quote(item)
        elif item.event.kind == "stderr":
            self._left_out_stderr = (self._left_out_stderr + item.event.text)[-_STDERR_END:]

    def close(self) -> None:
        if self._left_out:
            self._turns.append(turn_of(self._left_out))
            self._emit("position", turn=self._turns[-1], state=self._json(self._left_out))
        if self._left_out_stderr:
            self._emit("stderr", step=self._step, text=f"\n(...)\n{self._left_out_stderr}")
        for move in self._summary.finish():
            self._emit_time(move)
        if self._summary.games:
            played = self._summary.games[-1]
            self._emit_ending(replace(played.ending, cause=played.ending.cause or played.closed))
        self._update_entry(over=True)

    @property
    def _step(self) -> int:
        return max(0, len(self._turns) - 1)

    def _emit_ending(self, ending: Ending) -> None:
        # The bot's stderr has a box of its own.
        reports = [report for report in ending.reports if report.lines]
        self._emit("ending", ending=replace(ending, reports=reports))
        if ending.outcome != "unfinished":
            self._update_entry(outcome=ending.outcome)

    def _emit_time(self, move: MoveTime) -> None:
        times = {"total": move.total, "bot": move.bot, "answered": move.is_answered}
        self._emit("time", step=self._step, turn=move.turn, **times)

    def _note_limit(self, item: AnnotatedEvent) -> None:
        """In a match, a bot may have been told another limit than the recording's header has."""
        line = item.event.message
        if line and line.type == "WELCOME" and item.event.leg == "bot":
            limit = str(line.data.get("timeLimit"))
            if limit.isdecimal() and self._entry["limit"]:
                self._update_entry(limit=float(limit) / 1000)

    def _lines(self, item: AnnotatedEvent) -> list[Message]:
        """Prefers derived messages, so that a bot that uses generic lines gets a drawing too."""
        if self._is_derived:
            return list(item.derived)
        return list(item.conversation) if item.event.from_server else []

    def _follow(self, line: Message, item: AnnotatedEvent) -> None:
        if self._timeline.protocol.described and line.type != "Result":
            return  # the server's own message, whatever its name
        if line.type == "WELCOME":
            self._name_game(str(line.data.get("game")), item.client.game, line.data.get("seat"))
        elif line.type == "Board":
            # The Ruby proxy sends no WELCOME.
            if self._entry["game"] is None and (game := _game_with(line, self._timeline)):
                self._name_game(game.name, game, None)
            self._emit("board", board=self._json(line))
        elif line.type == "GameState" and self._size < LARGEST_TRACE:
            self._turns.append(turn_of(line))
            self._emit("position", turn=self._turns[-1], state=self._json(line))
            if len(self._turns) == 1:
                self._update_entry(begun=True)
        elif line.type == "GameState":
            self._left_out = line
        elif line.type == "Result":
            self._emit("result", result=self._json(line))
            if ending := self._summary.ending_so_far(item.client):
                self._emit_ending(ending)

    def _name_game(self, name: str, game: Game | None, seat: object) -> None:
        self._player.game = game
        self._update_entry(game=name, seat=seat, drawn=has_drawing(game))
        if bot := self._summary.match.bots.get(str(seat)):
            self._update_entry(bot=bot)

    def _quote(self, item: AnnotatedEvent) -> None:
        event = item.event
        if event.kind == "stderr":
            # It comes through a pipe of its own, and so may be read after the next position.
            self._emit("stderr", step=self._asked_step, text=_shortened(event.text))
        elif event.kind == "note":
            self._message(item, "note", event.text)
            if event.text.startswith(FALLBACK_NOTE):
                why = event.text.removeprefix(FALLBACK_NOTE)
                self._emit("fallback", step=self._step, text=_shortened(why))
        elif event.kind in VERBS and event.time is not None and not event.is_end_of_file:
            self._message(item, VERBS[event.kind], event.text)
        elif event.message:
            self._message(item, self._name(item, event.message), self._text(item))
        if "bot_format" not in self._timeline.header and not self._timeline.has_conversation:
            for bot_item in item.on_bot_leg():
                line = bot_item.event.message
                assert line
                text = printout.spell(
                    line, self._timeline.format_named("pipe"), self._timeline.lines
                )
                self._message(bot_item, line.type, text)

    def _message(self, item: AnnotatedEvent, name: str, text: str) -> None:
        event, step = item.event, self._step
        if event.leg == "bot":
            step = self._step_on_bot_leg(event.message if event.from_server else None)
        self._emit(
            "message",
            step=step,
            side="server" if event.leg == "server" else "bot",
            sender=item.sender,
            outgoing=not event.from_server,
            time=event.time,
            name=name,
            text=_shortened(text.strip("\r\n")),
        )

    def _step_on_bot_leg(self, message: Message | None) -> int:
        """The bot's leg lags behind when one read from the server holds several positions."""
        if message and message.type == "GameState":
            turn, ahead = turn_of(message), range(self._bot_step + 1, len(self._turns))
            self._bot_step = next((step for step in ahead if self._turns[step] == turn), self._step)
        elif message and message.type == "MOVE_REQUEST":
            self._asked_step = max(0, self._bot_step)
        return max(0, self._bot_step)

    def _name(self, item: AnnotatedEvent, message: Message) -> str:
        if message.type == raw.RAW:
            return "text"
        if item.event.leg == "bot":
            return message.type
        return self._timeline.playback.kind(message, item.event.from_server)

    def _text(self, item: AnnotatedEvent) -> str:
        message, timeline = item.event.message, self._timeline
        assert message
        if content := item.event.content or raw.unwrap(message):
            return content.decode(errors="backslashreplace")
        if message.type == raw.RAW:
            return str(message.data.get("problem"))
        return printout.spell(message, timeline.format_named("pipe"), timeline.protocol.catalogue)

    def _json(self, block: Message) -> msgspec.Raw:
        game = self._player.game
        encoder = self._timeline.format_named("json").encoder(
            game.lines if game else ANY_CONVERSATION
        )
        return msgspec.Raw(encoder.encode(self._player.typed(block)).rstrip())

    def _emit(self, kind: str, /, **fields: Any) -> None:
        if self._size >= LARGEST_TRACE and kind == "time":
            return
        self._size += self._write(
            str(self._number), {"event": kind, "trace": self._number, **fields}
        )
        if self._size >= LARGEST_TRACE and "cut" not in self._entry:
            self._update_entry(cut=True)

    def _update_entry(self, **changes: Any) -> None:
        self._entry |= changes
        self._write(f"#{self._number}", {"event": "trace", **self._entry})


def _game_with(board: Message, timeline: Timeline) -> Game | None:
    for game in map(plugins.game, plugins.games_with_engines()):
        knows_all = board.lines and all(line.type in game.lines for line in board.lines)
        if knows_all and game.protocol is timeline.protocol:
            return game
    return None


def _shortened(text: str) -> str:
    """Keeps both ends, since an error comes last."""
    surplus, half = len(text) - _LONGEST_TEXT, _LONGEST_TEXT // 2
    if surplus <= 0:
        return text
    return f"{text[:half]}\n({surplus} characters are left out)\n{text[-half:]}"
