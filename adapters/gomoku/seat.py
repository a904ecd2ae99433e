"""One player in a Gomoku room, as the bot's conversation."""

from dataclasses import replace

import msgspec
from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines.gomoku import COLORS, SIZE, Color, State

from .. import conversation
from ..base_seat import CLOSED_EARLY, BaseSeat
from ..seat import Fail, Notice, SeatAction, SeatOptions, TellBot, TellServer
from . import messages
from .lobby import Lobby
from .messages import Board, message
from .view import LINES, View


class GomokuSeat(BaseSeat):
    catalogue = LINES

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self._lobby = Lobby(options.extra.get("name"), options.extra.get("room"))
        self._color: Color | None = None
        self._state = State()
        self._last: tuple[int, int] | None = None
        self._is_our_turn = False
        self._is_paused = False
        self._resend_on_resume = False

    @property
    def has_begun(self) -> bool:
        return self._color is not None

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
            news = msgspec.convert(received.data, struct)
            return self._in_game(news) if self._color else self._before_game(news)
        except ValueError as error:
            return [Notice(f"ignored a malformed {received.type} from the server: {error}")]

    def server_closed(self) -> list[SeatAction]:
        return self._lobby.reconnect(CLOSED_EARLY)

    def close(self, error: str | None) -> list[SeatAction]:
        return [*conversation.goodbye(error), TellServer(message("LEAVE_ROOM"))]

    def _before_game(self, news: Struct) -> list[SeatAction]:
        match news:
            case messages.GameStart(turn, players) if not self._lobby.pending:
                ours = [player.color for player in players if player.name == self._lobby.name]
                if len(ours) != 1 or {player.color for player in players} != set(COLORS):
                    return self._lobby.try_again(
                        Fail("the gateway left: the server gave both players one colour or name")
                    )
                return self._begin(ours[0], State(player=turn))
            case messages.Success(
                game_status="playing",
                your_color=str(color),
                current_turn=str(turn),
                board=list(board),
            ):
                self._is_paused = news.remaining_time is msgspec.UNSET
                return self._begin(color, _position(board, turn))
            case messages.Success(game_status="finished"):
                return [Fail("the server took us back, but the game ended while we were away")]
        return self._lobby.hear(news)

    def _begin(self, color: Color, state: State) -> list[SeatAction]:
        self._color, self._state, self._lobby.pending = color, state, None
        welcome = conversation.welcome("gomoku", color, self._options.move_time)
        return [TellBot(welcome), *self._next_turn()]

    def _in_game(self, news: Struct) -> list[SeatAction]:
        match news:
            case messages.BoardUpdate(x, y, _, board):
                self._state, self._last = _position(board, self._state.player), (x, y)
                self._is_our_turn = self._resend_on_resume = False
            case messages.TurnChange(turn):
                self._state = replace(self._state, player=turn)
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
        if self._state.is_over:  # the original server would play on for ever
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


def _position(board: Board, player: Color) -> State:
    if [len(row) for row in board] != [SIZE] * SIZE:
        raise ValueError(f"the board is not {SIZE} by {SIZE}")
    return State(tuple(map(tuple, board)), player)
