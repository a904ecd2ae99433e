"""Checks what one connection was told in a Gomoku room."""

from collections import deque
from dataclasses import dataclass, field

from msgspec import UNSET, Struct

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.gomoku import COLORS, SIZE, Color, State, opponent

from ...playback import Disagreement, Tally
from .. import messages
from ..messages import Board

_MOST_REQUESTS = 256
_LEAVING_REQUESTS = (
    "SURRENDER",
    "LEAVE_ROOM",
    "CREATE_ROOM",
    "JOIN_ROOM",
    "SPECTATE_ROOM",
    "RECONNECT",
)


@dataclass(eq=False)
class RoomRecord:
    """What a room's connections share, so that each thing is counted once."""

    id: str
    start: State | None
    """Where its games begin, if that is known not to be the empty board."""

    connections: list["ConnectionCheck"] = field(default_factory=list)
    game: int = 0
    stones: int = 0
    has_result: bool = True
    result: messages.GameEnd | None = None
    names: dict[Color, str] = field(default_factory=dict)
    boards: set[object] = field(default_factory=set)
    """Those of this game. A newcomer's entry may be recorded after the moves that followed it."""


class ConnectionCheck:
    """Checks what one connection was told in a room against the engine.

    `has_requests` says whether the recording also holds what the client sent.
    """

    def __init__(
        self, room: RoomRecord, entry: messages.Success, tally: Tally, has_requests: bool
    ) -> None:
        self.room = room
        self.state = State()
        self._tally = tally
        self._color = entry.your_color or None
        self._has_requests = has_requests
        self._is_playing = "playing" in (entry.status, entry.game_status)
        self._missed_the_end = entry.game_status == "finished"
        self._came_late = self._is_playing
        # The original server changes the turn a while after it has placed the stone.
        self._may_be_between_turns = self._is_playing and not self._color
        self._was_cleared = False
        self._away: set[str] = set()
        self._turns_to_announce: deque[Color] = deque()
        self._requests: deque[Message] = deque(maxlen=_MOST_REQUESTS)
        self._deadline: float | None = None
        if entry.board is not UNSET:
            self._adopt(entry.board, entry.current_turn or COLORS[0])
        if self._is_playing and not room.game:
            self._count_game(1)
            room.stones = self.state.turn
        self._game = room.game
        is_waiting = entry.status == "waiting" and not self._is_playing
        if is_waiting and any(other._is_playing for other in room.connections):
            self._game -= 1  # it has yet to hear of the start that the others know
        if self._color and not has_requests:
            tally.gap("players whose requests the recording does not hold")
        room.connections.append(self)

    def leave(self) -> None:
        self.room.connections.remove(self)
        if not (self.room.connections or self.room.has_result):
            self._tally.gap("games that break off")

    def requested(self, request: Message) -> None:
        if request.type in ("PLACE_STONE", *_LEAVING_REQUESTS):
            self._requests.append(request)

    def note_presence(self, name: str, is_away: bool) -> None:
        self._away = self._away | {name} if is_away else self._away - {name}
        self._deadline = None

    def hear(self, parsed: Struct, time: float | None) -> None:
        match parsed:
            case messages.GameStart():
                self._start(parsed)
            case messages.BoardUpdate(color=None):
                if self._is_playing or (parsed.x, parsed.y) != (-1, -1):
                    raise Disagreement("only a rematch clears the board")
                self._was_cleared = True
                self._clear(parsed.board)
            case messages.BoardUpdate():
                self._place(parsed)
            case messages.RoomUpdate(board=board):
                self._clear(board)
            case messages.TurnChange(turn):
                self._change_turn(turn)
            case messages.TimerUpdate(seconds) if self._deadline is None and time is not None:
                self._deadline = time + 0.9 * seconds - 1  # it is rounded, and takes time to arrive
            case messages.TimeUp(player):
                self._time_up(player, time)
            case messages.Forfeit(winner, _, loser, _):
                if self.room.names.get(opponent(winner), loser) != loser:
                    raise Disagreement(f"{loser} forfeits, so {winner} cannot be the winner")
            case messages.GameEnd() if self._missed_the_end:  # our server repeats it
                self._missed_the_end = False
                if self.room.result not in (None, parsed):
                    raise Disagreement("a player who returns is told another result than the room")
            case messages.GameEnd():
                self._end(parsed)
            case messages.Error(text):
                self._check_refusal(text)

    def _adopt(self, board: Board, player: Color) -> None:
        self.state = State.of(board, player)
        rows = self.state.board
        others = [check.state for check in self.room.connections]
        if (
            rows in {*self.room.boards, *(other.board for other in others)}
            or self.state.turn == len(others) == 0
        ):
            self._tally.states += 1
        elif not others or any(f._awaits(self.state) for f in self.room.connections):
            self._tally.gap("boards of games that began before")
        else:
            _compare(others[0], board)

    def _awaits(self, ahead: State) -> bool:
        """Whether `ahead` only adds a stone that we have asked for, and not yet heard of."""
        points = [(request.data.get("x"), request.data.get("y")) for request in self._requests]
        legal = (point for point in self.state.legal_moves() if point in points)
        return any(self.state.after(point).board == ahead.board for point in legal)

    def _count_game(self, number: int) -> None:
        room = self.room
        if number > room.game:
            if not room.has_result:
                self._tally.gap("games that break off")
            room.game, room.stones, room.has_result, room.result = number, 0, False, None
            room.boards = {self.state.board}
            self._tally.games += 1

    def _start(self, parsed: messages.GameStart) -> None:
        if self._is_playing or self.state.turn:
            bug = "READY during or after a game starts it again, on the old board"
            raise Disagreement("a game starts, but the last one is still on the board", bug)
        if sorted(player.color for player in parsed.players) != sorted(COLORS):
            bug = "whoever joins is white, even if black has left"
            raise Disagreement("a game needs a black and a white player", bug)
        is_rematch = self._was_cleared
        if parsed.board is not UNSET:
            shown = State.of(parsed.board, parsed.current_turn)
            is_rematch |= shown == State()
            if not (is_rematch or self.room.start):
                self.room.start = shown
                self._tally.gap("beginnings that the recording does not hold")
        start = self.room.start or State()
        if parsed.current_turn != start.player:
            raise Disagreement(f"{start.player} moves first")
        if parsed.board is not UNSET:
            self._clear(parsed.board, start)
            if is_rematch:
                self._color = self._color and opponent(self._color)
        self.state, self._is_playing, self._deadline = start, True, None
        self._was_cleared = self._missed_the_end = False
        self._away.clear()
        self._game += 1
        self._count_game(self._game)
        self.room.names = {player.color: player.name for player in parsed.players}

    def _clear(self, board: Board, start: State | None = None) -> None:
        self.state, self._is_playing, self._may_be_between_turns = start or State(), False, False
        self._turns_to_announce.clear()
        _compare(self.state, board)
        self._tally.states += 1

    def _place(self, parsed: messages.BoardUpdate) -> None:
        if not self._is_playing:
            raise Disagreement("a stone is placed, but no game is in progress")
        if self._away:
            raise Disagreement("a stone is placed while a player is away", "it plays on in a pause")
        if parsed.color != self.state.player:
            raise Disagreement(f"it is the turn of {self.state.player}")
        if parsed.color == self._color and self._has_requests:
            self._check_own_stone(parsed.x, parsed.y)
        try:
            self.state = self.state.after((parsed.x, parsed.y))
        except IllegalMove as fault:
            raise Disagreement(f"the server accepted an illegal move: {fault}") from None
        _compare(self.state, parsed.board)
        self._may_be_between_turns = False
        if not self.state.is_over:
            self._turns_to_announce.append(self.state.player)
        self._tally.states += 1
        if self._game == self.room.game and self.state.turn > self.room.stones:
            self.room.stones = self.state.turn
            self.room.boards.add(self.state.board)
            self._tally.moves += 1

    def _check_own_stone(self, x: int, y: int) -> None:
        while self._requests:
            request = self._requests.popleft()
            if (request.data.get("x"), request.data.get("y")) == (x, y):
                return
        raise Disagreement(f"{self._color} never asked for a stone at {x}, {y}")

    def _change_turn(self, turn: Color) -> None:
        if self.state.is_over and not self._turns_to_announce:
            bug = None if self.state.winner else "a full board does not end the game"
            raise Disagreement("the turn changes, but the game is over", bug)
        if self._may_be_between_turns:
            self.state, self._may_be_between_turns = self.state.with_player(turn), False
        expected = (
            self._turns_to_announce.popleft() if self._turns_to_announce else self.state.player
        )
        if turn != expected:
            raise Disagreement(f"it is the turn of {expected}")
        self._deadline = None

    def _time_up(self, player: Color, time: float | None) -> None:
        if player != self.state.player or not self._is_playing:
            raise Disagreement(f"it is not the turn of {player}")
        if time is not None and self._deadline is not None and time < self._deadline:
            raise Disagreement(f"the time of {player} is not up yet")
        self.state, self._may_be_between_turns = self.state.with_player(opponent(player)), False
        self._turns_to_announce.append(self.state.player)

    def _end(self, parsed: messages.GameEnd) -> None:
        if not self._is_playing:
            raise Disagreement("a game ends, but none is in progress")
        names, winner = self.room.names, parsed.winner
        if self.state.is_over or winner is None or parsed.reason is UNSET:
            if not self.state.is_over:
                raise Disagreement("the game is not over: nobody has five in a row")
            if winner != self.state.winner:
                raise Disagreement(f"the winner is {self.state.winner or 'nobody'}")
        else:
            self._check_giving_up(opponent(winner), parsed.reason)
        if winner and parsed.winner_name not in (None, names.get(winner, parsed.winner_name)):
            raise Disagreement(f"{winner} is played by {names[winner]}")
        self._is_playing = False
        self._turns_to_announce.clear()
        if self._game == self.room.game and not self.room.has_result:
            self.room.has_result, self.room.result = True, parsed
            self._tally.results += 1

    def _check_giving_up(self, loser: Color, reason: str) -> None:
        name = self.room.names.get(loser)
        only_placed_stones = all(request.type == "PLACE_STONE" for request in self._requests)
        if name is not None and not reason.startswith(f"{name} "):
            raise Disagreement(f"{loser} loses, but the reason is not about {name}")
        if reason.endswith("forfeited"):
            if name is not None and name not in self._away and not self._came_late:
                raise Disagreement(f"{name} forfeits without having been away")
        elif loser == self._color and self._has_requests and only_placed_stones:
            raise Disagreement(f"{loser} never gave up")

    def _check_refusal(self, text: str) -> None:
        """Errors arrive in order with the moves, so this one is about the current position."""
        words, _, point = text.partition(": (")
        state, is_between_turns = self.state, bool(self._turns_to_announce)
        if text == "Not your turn":
            is_right = self._color != state.player or is_between_turns
        elif text == "Game is not in progress":
            is_right = not self._is_playing or state.is_over
        elif words in ("Invalid position", "Position already occupied"):
            is_right = point not in {f"{x}, {y})" for x, y in state.legal_moves()}
        else:
            return
        if not is_right:
            raise Disagreement("the server refuses a move that is legal")
        self._tally.refusals += 1


def _compare(state: State, board: Board) -> None:
    shown = State.of(board, state.player).board
    for x, (ours, theirs) in enumerate(zip(state.board, shown, strict=True)):
        if ours != theirs:
            y = next(y for y in range(SIZE) if ours[y] != theirs[y])
            raise Disagreement(
                f"board[{x}][{y}] is {theirs[y] or 'empty'}, not {ours[y] or 'empty'}"
            )
