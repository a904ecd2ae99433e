"""The Gomoku seat: it finds a room, and plays one game there for a bot."""

import msgspec
from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines.gomoku import COLORS, Color, State

from .. import conversation
from ..base_seat import CLOSED_EARLY, BaseSeat
from ..seat import Fail, Notice, Reconnect, SeatAction, SeatOptions, TellServer
from . import messages
from .lines import LINES, View
from .messages import Error, ReadyStatus, RoomList, RoomSummary, RoomUpdate, Success, message

_MOST_ATTEMPTS = 100
_LOOKS_BEFORE_MOVING = 10
_LIST = TellServer(message("LIST_ROOMS"))
_NO_OPPONENT = Fail(f"the gateway left: it found no opponent in {_MOST_ATTEMPTS} rooms")


class GomokuSeat(BaseSeat):
    """Retells a game as the bot's conversation, once the `RoomFinder` has found one."""

    catalogue = LINES

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self._finder = RoomFinder(options.extra.get("name"), options.extra.get("room"))
        self._color: Color | None = None
        self._state = State()
        self._last: tuple[int, int] | None = None
        self._is_our_turn = False
        self._is_paused = False
        self._resend_on_resume = False
        self._late_return: Success | None = None

    def server_connected(self) -> list[SeatAction]:
        return [TellServer(message("LIST_ROOMS"))]

    def from_server(self, received: Message, /) -> list[SeatAction]:
        if received.type == "GAME_RESUMED":
            resend, self._resend_on_resume, self._is_paused = self._resend_on_resume, False, False
            return [TellServer(self.desk.last_encoded)] if resend and self.desk.last_encoded else []
        struct = messages.TYPES.get(received.type)
        if struct is None or struct is messages.Chat:
            return []
        try:
            parsed = msgspec.convert(received.data, struct)
            return self._in_game(parsed) if self._color else self._before_game(parsed)
        except ValueError as error:
            return [Notice(f"ignored a malformed {received.type} from the server: {error}")]

    def server_closed(self) -> list[SeatAction]:
        return self._finder.reconnect(CLOSED_EARLY)

    def close(self, error: str | None) -> list[SeatAction]:
        return [*conversation.goodbye(error), TellServer(message("LEAVE_ROOM"))]

    def _before_game(self, parsed: Struct) -> list[SeatAction]:
        match parsed:
            case messages.GameStart(turn, players, board) if not self._finder.pending:
                ours = [player.color for player in players if player.name == self._finder.name]
                if len(ours) != 1 or {player.color for player in players} != set(COLORS):
                    return self._finder.try_again(
                        Fail("the gateway left: the server gave both players one colour or name")
                    )
                return self._begin(ours[0], State.of(board or State().board, turn))
            case messages.Success(
                game_status="playing",
                your_color=str(color),
                current_turn=str(turn),
                board=list(board),
            ):
                self._is_paused = parsed.remaining_time is msgspec.UNSET
                return self._begin(color, State.of(board, turn))
            # Before PLAYER_RECONNECTED, our server repeats the GAME_END. The original does not.
            case messages.Success(game_status="finished"):
                self._late_return = parsed
                return []
            case messages.GameEnd() if (entry := self._late_return) and entry.your_color:
                self._color = entry.your_color
                self._state = State.of(entry.board or [], entry.current_turn or COLORS[0])
                welcome = self._welcome("gomoku", self._color, self._options.move_time)
                return welcome + self._in_game(parsed)
            case messages.Named() if self._late_return:
                return [Fail("the server took us back, but the game ended while we were away")]
        return self._finder.hear(parsed)

    def _begin(self, color: Color, state: State) -> list[SeatAction]:
        self._color, self._state, self._finder.pending = color, state, None
        return self._welcome("gomoku", color, self._options.move_time) + self._next_turn()

    def _in_game(self, parsed: Struct) -> list[SeatAction]:
        match parsed:
            case messages.BoardUpdate(x, y, _, board):
                self._state, self._last = State.of(board, self._state.player), (x, y)
                self._is_our_turn = self._resend_on_resume = False
            case messages.TurnChange(turn):
                self._state = self._state.with_player(turn)
                return self._next_turn()
            case messages.TimeUp(player) if player == self._color:
                self._is_our_turn = False
                self.desk.withdraw(is_late=True)
                return [Notice("the time for our move is up, so the turn passes")]
            case messages.GamePaused(reason):
                self._is_paused = True
                return [Notice(f"the game is paused: {reason}")]
            case messages.Error() if self._is_our_turn and self._is_paused:
                self._resend_on_resume = True
            case messages.Error(text) if self._is_our_turn:
                return self.desk.refused_by_server(View(self._state, self._last), text)
            case messages.GameEnd(winner, _, reason):
                return self._finish(winner, reason or ("five in a row" if winner else "a draw"))
            case messages.RoomUpdate():
                return [Fail("the opponent left the room, and the server gave no result")]
        return []

    def _next_turn(self) -> list[SeatAction]:
        if self._state.is_over and not self._state.winner:  # the original would play on for ever
            return self._finish(None, "the board is full")
        actions = self._show(View(self._state, self._last).block())
        if self._state.player == self._color and not self._is_our_turn:
            self._is_our_turn = True
            actions += self.desk.ask(View(self._state, self._last))
        return actions

    def _finish(self, winner: Color | None, reason: str) -> list[SeatAction]:
        best = [winner] if winner else COLORS
        scores: dict[str, list[int]] = {color: [] for color in COLORS}
        last_state = self._show(View(self._state, self._last).block())
        return [*last_state, *conversation.finish(self._color or "", best, reason, [], scores)]


class RoomFinder:
    """Finds a bot a room and an opponent, and gets it ready.

    A bot joins the oldest room in which one player waits, or opens a room. Bots that arrive
    together all do the same, so most of them end up in a room of their own. They then pair off by
    position in the server's list: the second moves to the first, the fourth to the third, and so
    on. A bot stops looking only when no older room has a lone player, so no two are left waiting.
    """

    def __init__(self, name: str | None, room: str | None) -> None:
        self.name = self._wanted_name = name or "Bot"
        self.pending: str | None = None
        """An unanswered CREATE_ROOM or JOIN_ROOM. Meanwhile, messages are about the old room."""

        self._wanted_room = room
        self._room: str | None = None
        self._attempts = 0
        self._is_creator = False
        self._has_company = False
        self._was_left = False
        self._is_getting_ready = False
        self._older: list[str] = []
        self._looks = 0

    def hear(self, parsed: Struct) -> list[SeatAction]:
        match parsed:
            case RoomList(rooms) if not self.pending:
                return self._choose(rooms)
            case Success(room_id=str(room_id)):
                self._room, self.pending = room_id, None
                notice = Notice(
                    f"joined {room_id} as {self.name}; waiting for the game", is_progress=True
                )
                # The original server makes a joiner black only in a room that was just emptied.
                is_alone = not parsed.board or parsed.your_color == "black"
                return [notice, _LIST] if is_alone and not self._wanted_room else [notice]
            case RoomUpdate() if not self._wanted_room:
                self._has_company, self._was_left = False, True
                return [_LIST]
            case ReadyStatus(status) if self._room:
                self._has_company = len(status) > 1
                if status.get(self.name, True):
                    self._is_getting_ready = False
                elif self._has_company and not self._is_getting_ready:  # READY toggles
                    self._is_getting_ready = True
                    return [TellServer(message("READY"))]
            case Error(text):
                failure = Fail(f"the server refused us a seat: {text}")
                return self.try_again(failure) if self.pending == "JOIN_ROOM" else [failure]
        return []

    def try_again(self, failure: Fail) -> list[SeatAction]:
        """Opens a new room if the one that we chose ourselves was of no use."""
        return [self._enter()] if self._may_try_again else [failure]

    def reconnect(self, failure: Fail) -> list[SeatAction]:
        """The original server hangs up on the loser of a close race for a room."""
        was_pending, self.pending = self.pending, None
        return [Reconnect()] if was_pending and self._may_try_again else [failure]

    @property
    def _may_try_again(self) -> bool:
        return not self._wanted_room and 0 < self._attempts < _MOST_ATTEMPTS

    def _choose(self, rooms: list[RoomSummary]) -> list[SeatAction]:
        own = next((r for r in rooms if r.room_id == (self._wanted_room or self._room)), None)
        lone = [room for room in rooms if _has_lone_player(room)]
        if self._wanted_room:
            return [] if self._room else [self._join(self._wanted_room, own.players if own else [])]
        if not self._room:
            return [self._join(lone[0].room_id, lone[0].players) if lone else self._enter()]
        if self._has_company or (own and len(set(own.players)) > 1):
            return []
        if own is None or own not in lone:  # it is gone, or both its players have one name
            return self.try_again(_NO_OPPONENT)
        if own.ready_status.get(self.name):  # a game must not start while we change rooms
            return [TellServer(message("READY")), _LIST]
        # Newer rooms have stopped looking, and the original would make the next joiner white too.
        if self._was_left and (lone != [own] or not self._is_creator):
            return self.try_again(_NO_OPPONENT)
        return self._pair_off(lone[: lone.index(own)])

    def _pair_off(self, older: list[RoomSummary]) -> list[SeatAction]:
        if not older:
            return []
        ids = [room.room_id for room in older]
        self._older, self._looks = ids, self._looks + 1 if ids == self._older else 1
        # An even number should pair off among themselves, but people and other clients may not.
        if len(older) % 2 == 0 and self._looks < _LOOKS_BEFORE_MOVING:
            return [_LIST]
        return [self._join(older[-1].room_id, older[-1].players)]

    def _join(self, room_id: str, taken: list[str]) -> TellServer:
        return self._enter("JOIN_ROOM", self._wanted_name in taken, room_id=room_id)

    def _enter(
        self, request: str = "CREATE_ROOM", is_name_taken: bool = False, **fields: str
    ) -> TellServer:
        """Either request also leaves the room that we are in."""
        self.name = self._wanted_name + " 2" * is_name_taken
        self.pending, self._room, self._is_creator = request, None, request == "CREATE_ROOM"
        self._has_company = self._was_left = self._is_getting_ready = False
        self._attempts += 1
        return TellServer(message(request, **fields, player_name=self.name))


def _has_lone_player(room: RoomSummary) -> bool:
    return room.status == "waiting" and room.player_count == len(room.ready_status) == 1
