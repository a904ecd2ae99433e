"""Checks recorded contest games against our engines: each `game`, and its `result`."""

from collections.abc import Mapping
from typing import Any

from ...playback import CannotVerify, Disagreement, Passed, Tally
from ..messages import field, kind_of, room_data, seat_in, state_in
from .game import Attendee, RecordedGame

_CONTEST_MOVE_TIME = 2.0
_MOST_GAMES = 10_000


class SochaReferee:
    """Sorts the messages of each connection into the games that they are about."""

    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        # Ours says only what the bot was told, unless our engine was the server.
        limit = options.get("move_time")
        self._move_time = min(limit if isinstance(limit, float) else 1e9, _CONTEST_MOVE_TIME)
        self._position = options.get("position")
        self._games: dict[str | None, RecordedGame] = {}
        self._attendees: dict[int, dict[str | None, Attendee]] = {}
        self._speakers: set[int] = set()

    def hear(self, passed: Passed, /) -> None:
        number, message = passed.connection, passed.message
        if not passed.from_server:
            if message or number in self._attendees:
                self._speakers.add(number)
            for attendee in self._attendees.get(number, {}).values():
                attendee.game.from_client(attendee, message, passed.time)
            if (
                message
                and message.type == "cancel"
                and (game := self._games.get(field(message, "roomId")))
            ):
                game.is_cancelled = True
        elif message is None:
            self._speakers.discard(number)
            for attendee in self._attendees.pop(number, {}).values():
                self._dismiss(attendee)
        elif message.type == "RAW":
            raise Disagreement(f"the server's message is unreadable: {message.data['problem']}")
        elif message.type == "observed":
            room = field(message, "roomId")
            if room not in self._attendees.setdefault(number, {}):
                self._attendees[number][room] = self._admit(room, None, speaks=False)
        elif data := room_data(message):
            room, kind = field(message, "roomId"), kind_of(data)
            attendees = self._attendees.setdefault(number, {})
            if room not in attendees and kind in ("welcome", "memento"):
                seat = seat_in(data) or "" if kind == "welcome" else None
                attendees[room] = self._admit(room, seat, number in self._speakers)
                # A saved replay has no times, and begins with a state that nobody has asked for.
                attendees[room].is_saved_replay = passed.time is None and kind == "memento"
            if room in attendees:
                attendee = attendees[room]
                game = attendee.game
                if kind == "welcome":
                    attendee.welcome = data
                elif kind == "memento":
                    game.state_shown(attendee, state_in(data))
                elif kind == "moverequest":
                    game.move_requested(attendee, passed.time)
                elif kind == "error":
                    game.move_refused(attendee, data)
                elif kind == "result":
                    game.result_shown(data, passed.time)
                    self._dismiss(attendees.pop(room))

    def finish(self) -> None:
        for attendees in self._attendees.values():
            for attendee in attendees.values():
                self._dismiss(attendee)

    def _admit(self, room: str | None, seat: str | None, speaks: bool) -> Attendee:
        game = self._games.get(room)
        if game is None or game.result or seat in game.players:
            game = self._games[room] = RecordedGame(
                room, self._tally, self._move_time, self._position
            )
        if len(self._games) > _MOST_GAMES:
            raise CannotVerify(f"it has more than the limit of {_MOST_GAMES} games at once")
        return game.admit(seat, speaks)

    def _dismiss(self, attendee: Attendee) -> None:
        game = attendee.game
        game.dismiss(attendee)
        if not game.attendance and self._games.get(game.room) is game:
            del self._games[game.room]
