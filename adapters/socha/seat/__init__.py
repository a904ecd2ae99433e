"""One player's connection to a Software-Challenge server, as the bot's conversation.

`SochaSeat` handles the lobby and the room, and leaves the game's own lines to a `season`.
"""

from collections.abc import Sequence

from turnwire.codecs import Message

from ... import conversation
from ...moves import MoveDesk
from ...seat import Fail, Notice, Reconnect, SeatAction, SeatOptions, TellBot, TellServer
from ..english import in_english
from ..lines import read_result
from ..messages import GAME_TYPE_2011, element, field, in_room, kind_of, seat_in, state_in
from .generic import player_to_move
from .season import EngineSeason, Season, catalogue_of


class SochaSeat:
    """A player's connection. It plays the first of `seasons` that recognises the server's game."""

    def __init__(self, seasons: Sequence[type[Season]], options: SeatOptions) -> None:
        self.catalogue = catalogue_of(*seasons)
        self._seasons = seasons
        self._options = options
        self._reservation: str | None = options.extra.get("reservation") or None
        self._game_type = seasons[0].game_type if len(seasons) == 1 else None
        self.desk = MoveDesk(options, lambda move: in_room(self._room or "", move))
        self._season: Season | None = None
        self._held_welcome: Message | None = None
        self._room: str | None = None
        self._seat: str | None = None
        self._state: Message | None = None
        self._move_at_state: Message | None = None
        self._complaint: str | None = None
        self._has_answered = False
        self._understands_close = False

    @property
    def has_begun(self) -> bool:
        return self._season is not None or self._held_welcome is not None

    def bot_attached(self) -> list[SeatAction]:
        return [TellBot(line) for line in (*self._seasons[0].first_lines, conversation.BEGIN_GAME)]

    def server_connected(self) -> list[SeatAction]:
        if self._reservation:
            return [TellServer(element("joinPrepared", reservationCode=self._reservation))]
        return [TellServer(element("join", gameType=self._game_type))]

    def from_server(self, message: Message) -> Sequence[SeatAction]:
        self._has_answered = True
        match message.type:
            case "room":
                return self._in_room(message)
            case "RAW":
                problem = message.data.get("problem")
                return [Fail(f"the gateway left because the server sent broken XML: {problem}")]
            case "joined" if self._room is None:
                self._room = field(message, "roomId")
                return [Notice("joined a game; waiting for it to begin", is_progress=True)]
            case "left" if field(message, "roomId") == self._room:
                return [Fail(self._no_result("the server closed the room"))]
            case "errorpacket" | "error":
                self._complaint = field(message, "message") or "no reason given"
                if self._room is None:
                    return [Fail(f"the server refused us a seat: {self._complaint}")]
                return [Notice(f"the server complains: {self._complaint}")]
        return []

    def server_closed(self) -> list[SeatAction]:
        if self._has_answered:
            return [Fail(self._no_result("the server closed the connection"))]
        refusal = "the server closed the connection instead of giving us a seat"
        if self._reservation:
            return [Fail(f"{refusal}; check the reservation code")]
        if self._game_type:
            return [Fail(f"{refusal}; check that it is the contest's server and has this game")]
        # The 2011 server hangs up on a join that names no game.
        self._game_type = GAME_TYPE_2011
        return [Reconnect()]

    def close(self, error: str | None) -> list[SeatAction]:
        lines: Sequence[Message] = ()
        if self._season or len(self._seasons) == 1:
            lines = (self._season or self._seasons[0]).last_lines
        goodbye = [TellServer(Message("close"))] if self._understands_close else []
        return [*conversation.goodbye(error), *map(TellBot, lines), *goodbye]

    def _in_room(self, message: Message) -> Sequence[SeatAction]:
        room, data = field(message, "roomId"), message.first("data")
        self._room = self._room or room
        if data is None or room != self._room:
            return []
        kind = kind_of(data)
        if kind == "error":
            return self._error(data)
        if kind not in ("welcome", "memento", "moverequest", "result"):
            return []
        if self._season:
            return self._in_game(self._season, kind, data)
        if kind == "welcome":
            self._seat = seat_in(data)
            self._understands_close = (field(data, "class") or "").lower().endswith("message")
            needs_state = any(season.is_known_by_state for season in self._seasons)
            if needs_state and self._understands_close and not data.lines:
                self._held_welcome = data
                return []
        return self._begin(kind, data)

    def _begin(self, kind: str, data: Message) -> Sequence[SeatAction]:
        if self._held_welcome and kind != "memento":
            # It was cancelled while paused, say; all that we know is what the user named.
            self._season = self._seasons[-1]()
        else:
            self._season = next((s() for s in self._seasons if s.recognises(data)), None)
        doubt = None if isinstance(self._season, EngineSeason) else self._doubt_about(data)
        if (season := self._season) is None:
            name = self._seasons[0].name
            if doubt:
                return [Fail(f"the gateway left: {doubt}. Do not name it, and play without engine")]
            return [Fail(f"the gateway left: the server's game is not {name}, so do not name it")]
        return [
            *([Notice(f"warning: {doubt}. It is played without an engine")] if doubt else ()),
            TellBot(conversation.welcome(season.name, self._seat, self._options.move_time)),
            *(season.welcomed(self._held_welcome) if self._held_welcome else ()),
            *self._in_game(season, kind, data),
        ]

    def _doubt_about(self, data: Message) -> str | None:
        for season in self._seasons:
            if doubt := season.doubt_about(data):
                return f"the game looks like {season.name}, but we cannot read its state ({doubt})"
        return None

    def _in_game(self, season: Season, kind: str, data: Message) -> Sequence[SeatAction]:
        match kind:
            case "memento":
                self._state = state_in(data)
                self._move_at_state, self._complaint = self.desk.last_move, None
                return season.state_arrived(self._state)
            case "moverequest":
                if self._seat is None and self._state:
                    self._seat = player_to_move(self._state)
                return [*season.move_requested(self._seat), *self.desk.ask(season)]
            case "result":
                self.desk.withdraw()
                ending = self._state.first("condition") if self._state else None
                reason = field(ending, "reason") if ending else self._complaint
                any_seat = player_to_move(self._state) if self._state else None
                result = read_result(data, self._seat, reason, any_seat)
                return conversation.report(result, self._seat, in_english)
        return season.welcomed(data)

    def _error(self, data: Message) -> list[SeatAction]:
        self._complaint = field(data, "message") or "no reason given"
        if not self._is_about_our_move(data):
            return [Notice(f"the server reports an error, and the game goes on: {self._complaint}")]
        text = f"the server refused the move: {self._complaint}"
        return [TellBot(conversation.error(text)), Notice(text)]

    def _is_about_our_move(self, error: Message) -> bool:
        """The 2011 server tells both players of an illegal move, and quotes it."""
        ours = self.desk.last_encoded
        if ours is None or self.desk.last_move is self._move_at_state:
            return False
        quoted = (error.first("originalRequest") or error).first("data")
        return not quoted or all(
            field(ours, key) in (None, text) for key, text in quoted.data.items()
        )

    def _no_result(self, event: str) -> str:
        if self._complaint:
            return f"{event} without a result, after saying: {self._complaint}"
        if self.desk.last_move is not self._move_at_state:
            return f"{event} without a result, as it does when it cannot read a move"
        return f"{event} without a result"
