"""One Gomoku room: who is in it, and the course of their game."""

import math
from typing import Any, Literal

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.gomoku import COLORS, Color, State, opponent

from ...host import Actions, HostOptions, Send, SetTimer, game_over
from ..messages import Status, message
from ..start import START
from .clock import TurnClock
from .history import History
from .members import MOST_RETURNS, Member, RateLimit, RequestError

RECONNECT_TIME = 180.0
_REMATCH_TIME = 30

Timer = Member | Literal["turn", "rematch"]
"""A member stands for the time that they have to come back."""


class Room:
    """One game with its players and spectators. A timer's key is the room and a `Timer`."""

    def __init__(self, room_id: str, options: HostOptions) -> None:
        self.id = room_id
        self.members: list[Member] = []
        self.status: Status = "waiting"
        self.barred: set[str] = set()  # names that have dropped once too often
        self.history = History()
        self.chat = RateLimit("chat messages", options.now)
        self.arrivals = RateLimit("new spectators", options.now)
        self._options = options
        self._reconnect_time = options.extra.get("reconnect_time") or RECONNECT_TIME
        self._state = State()
        self._clock = TurnClock((self, "turn"), options, self.tell)

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if member.color]

    @property
    def is_paused(self) -> bool:
        return any(player.connection is None for player in self.players)

    def summary(self) -> dict[str, Any]:
        present = [player.name for player in self.players if player.connection is not None]
        limit = self._options.move_time
        return {
            "room_id": self.id,
            "status": self.status,
            "player_count": len(present),
            "spectator_count": len(self.members) - len(self.players),
            "players": present,
            "current_turn": self._state.player,
            "ready_status": self._ready_status(),
            "turn_start_time": self._clock.turn_start,
            "time_limit": limit and math.ceil(limit),
        }

    def tell(self, sent: Message, only_spectators: bool = False) -> Actions:
        audience = [member for member in self.members if not (only_spectators and member.color)]
        self.history.note(sent, (member.identity for member in audience))
        for member in audience:
            if member.connection is not None:
                yield Send(member.connection, sent)

    def free_color(self, name: str, wish: str | None) -> Color:
        if self.status == "playing" and self.is_paused:
            raise RequestError("Cannot join: Game in progress")
        free = [color for color in COLORS if all(p.color != color for p in self.players)]
        if not free:
            raise RequestError("Room is full - already has 2 players")
        if any(player.name == name for player in self.players):
            raise RequestError(f"A player in this room is already called '{name}'")
        return next((color for color in free if color == wish), free[0])

    def enter(self, member: Member, is_creator: bool = False) -> Actions:
        if member.color and self.status == "finished":
            yield from self._start_waiting()
        self.members.append(member)
        self.barred.discard(member.name)
        if is_creator:
            yield from self._succeed(member, "Room created successfully")
        elif member.color:
            yield from self._succeed(member, "Joined room successfully", **self._position())
            yield from self.tell(
                message("USER_JOINED", user_name=member.name, role=member.role, color=member.color)
            )
            if len(self.players) == len(COLORS):
                yield from self.tell(message("READY_STATUS", ready_status=self._ready_status()))
        else:
            yield from self._succeed(
                member, "Spectating room", **self._position(), status=self.status
            )
            yield from self.tell(message("USER_JOINED", user_name=member.name, role=member.role))

    def leave(self, member: Member) -> Actions:
        self.members.remove(member)
        if member.color:
            if self.status == "playing":
                yield from self._end(opponent(member.color), f"{member.name} left the game")
            yield from self._start_waiting()
        yield from self.tell(message("USER_LEFT", user_name=member.name, role=member.role))

    def drop(self, member: Member) -> Actions:
        if not (member.color and self.status == "playing"):
            yield from self.leave(member)
            return
        member.connection, member.dropped_at = None, self._options.now()
        yield from self._clock.stop()
        yield from self.tell(message("PLAYER_DISCONNECTED", player_name=member.name))
        if not member.returns_left:
            self.barred.add(member.name)
            yield from self._give_up_on(
                member, f"Maximum reconnection attempts ({MOST_RETURNS}) exceeded"
            )
            return
        reason = f"Player {member.name} disconnected. Waiting for reconnection..."
        is_usual = self._reconnect_time == RECONNECT_TIME
        wait = {} if is_usual else {"reconnect_time": math.ceil(self._reconnect_time)}
        yield from self.tell(message("GAME_PAUSED", reason=reason, **wait))
        yield SetTimer((self, member), self._reconnect_time)

    def take_back(self, member: Member, connection: int) -> Actions:
        member.connection = connection
        member.returns_left -= 1
        yield SetTimer((self, member), None)
        resumes = self.status == "playing" and not self.is_paused
        fields = {**self._position(), "game_status": self.status}
        if resumes and self._options.move_time:
            fields["remaining_time"] = math.ceil(self._clock.time_left)
        yield from self._succeed(member, "Reconnected successfully", **fields)
        if self.status == "finished":
            yield Send(connection, self.history.game_end())
        yield from self.tell(message("PLAYER_RECONNECTED", player_name=member.name))
        if not self.is_paused:
            yield from self.tell(message("GAME_RESUMED"))
        if resumes:
            yield from self._clock.resume()

    def toggle_ready(self, member: Member) -> Actions:
        if not member.color:
            raise RequestError("Only players can ready up")
        if self.status != "waiting":
            raise RequestError("Cannot change ready status: the game has already started")
        member.is_ready = not member.is_ready
        yield from self.tell(message("READY_STATUS", ready_status=self._ready_status()))
        if sum(player.is_ready for player in self.players) == len(COLORS):
            yield from self._start()

    def place(self, member: Member, x: object, y: object) -> Actions:
        if not member.color:
            raise RequestError("Only players can place stones")
        if self.status != "playing":
            raise RequestError("Game is not in progress")
        if self.is_paused:
            raise RequestError("Game is paused")
        if member.color != self._state.player:
            raise RequestError("Not your turn")
        if type(x) is not int or type(y) is not int:
            raise RequestError("Invalid coordinates")
        try:
            self._state = self._state.after((x, y))
        except IllegalMove as fault:
            raise RequestError(str(fault)) from None
        yield from self.tell(
            message("BOARD_UPDATE", x=x, y=y, color=member.color, board=self._board())
        )
        if self._state.is_over:
            winner = self._state.winner
            yield from self._end(winner, None if winner else "Draw: the board is full")
        else:
            yield from self._announce_turn()

    def surrender(self, member: Member) -> Actions:
        if self.status != "playing":
            raise RequestError("Cannot surrender: not in an active game")
        yield from self._end(opponent(member.playing_color()), f"{member.name} surrendered")

    def ask_for_rematch(self, member: Member) -> Actions:
        self._check_finished()
        member.playing_color()
        text = f"{member.name} wants a rematch"
        yield from self.tell(
            message("REMATCH", requesting_player=member.name, message=text, timeout=_REMATCH_TIME)
        )
        yield from self._vote_for_rematch(member)

    def answer_rematch(self, member: Member, accepted: bool) -> Actions:
        member.playing_color()
        self._check_finished()
        if not accepted:
            yield from self._decline_rematch(member, "declined")
            return
        yield from self._vote_for_rematch(member)
        if self.status == "finished" and member.connection is not None:
            text = "Waiting for other player's response..."
            yield Send(member.connection, message("SUCCESS", message=text, rematch_accepted=True))

    def time_is_up(self, timer: Timer) -> Actions:
        if isinstance(timer, Member):
            minutes, seconds = divmod(self._reconnect_time, 60)
            span = f"{self._reconnect_time:g} seconds" if seconds else f"{minutes:g} minutes"
            yield from self._give_up_on(timer, f"Disconnection timeout ({span})")
        elif timer == "rematch":
            if asked := next((p for p in self.players if not p.wants_rematch), None):
                yield from self._decline_rematch(asked, "did not answer")
        else:
            yield from self._clock.tick()
            if not self._clock.time_left:
                yield from self.tell(message("TIME_UP", player=self._state.player))
                self._state = self._state.with_player(opponent(self._state.player))
                yield from self._announce_turn()

    def give_up_on_absentees(self) -> Actions:
        """As if their time had run out, so of two the first to drop loses."""
        away = [player for player in self.players if player.connection is None]
        for player in sorted(away, key=lambda player: player.dropped_at):
            yield SetTimer((self, player), None)
            yield from self._give_up_on(player, "The server is shutting down, so nobody can return")

    def _give_up_on(self, member: Member, reason: str) -> Actions:
        if self.status != "playing":
            yield from self.leave(member)
            return
        self.members.remove(member)
        winner = opponent(member.playing_color())
        names = {"winner_name": self._name_of(winner), "player_name": member.name}
        yield from self.tell(message("FORFEIT", winner=winner, **names, reason=reason))
        yield from self._end(winner, f"{member.name} forfeited")

    def _check_finished(self) -> None:
        if self.status != "finished":
            raise RequestError("Cannot request rematch: game not finished")

    def _vote_for_rematch(self, member: Member) -> Actions:
        member.wants_rematch = True
        if sum(player.wants_rematch for player in self.players) < len(COLORS):
            yield SetTimer((self, "rematch"), _REMATCH_TIME)
            return
        yield from self._forget_rematch()
        for player in self.players:
            player.color = opponent(player.playing_color())
        self._state = State()
        yield from self.tell(message("BOARD_UPDATE", board=self._board(), x=-1, y=-1, color=None))
        yield from self._start(is_rematch=True)

    def _decline_rematch(self, member: Member, how: str) -> Actions:
        yield from self._forget_rematch()
        text = f"{member.name} {how} the rematch request"
        yield from self.tell(message("REMATCH_DECLINED", message=text, declined_by=member.name))

    def _forget_rematch(self) -> Actions:
        for player in self.players:
            player.wants_rematch = False
        yield SetTimer((self, "rematch"), None)

    def _start_waiting(self) -> Actions:
        self.status, self._state = "waiting", State()
        yield from self._forget_rematch()
        for player in self.players:
            player.is_ready = False
            if player.connection is None:  # there is no game left to come back to
                self.members.remove(player)
                yield SetTimer((self, player), None)
        if self.players:
            text = "Waiting for another player to join"
            yield from self.tell(
                message("ROOM_UPDATE", status="waiting", message=text, board=self._board())
            )

    def _start(self, is_rematch: bool = False) -> Actions:
        self.status = "playing"
        for player in self.players:
            player.returns_left = MOST_RETURNS
        if self._options.position:
            self._state = START.from_text(self._options.position)
        board = {"board": self._board()} if is_rematch or self._state != State() else {}
        players = [{"name": player.name, "color": player.color} for player in self.players]
        yield from self.tell(
            message("GAME_START", current_turn=self._state.player, players=players, **board)
        )
        yield from self._clock.start_turn()

    def _announce_turn(self) -> Actions:
        yield from self.tell(message("TURN_CHANGE", current_turn=self._state.player))
        yield from self._clock.start_turn()

    def _end(self, winner: Color | None, reason: str | None) -> Actions:
        self.status = "finished"
        yield from self._clock.stop()
        why = {"reason": reason} if reason else {}
        yield from self.tell(
            message("GAME_END", winner=winner, winner_name=self._name_of(winner), **why)
        )
        yield game_over(f"the game in {self.id}", winner, reason or "five in a row")

    def _succeed(self, member: Member, text: str, **fields: Any) -> Actions:
        seat = {"your_color": member.color} if member.color else {}
        if member.connection is not None:
            reply = message(
                "SUCCESS", message=text, room_id=self.id, **seat, role=member.role, **fields
            )
            yield Send(member.connection, reply)

    def _position(self) -> dict[str, Any]:
        return {"board": self._board(), "current_turn": self._state.player}

    def _board(self) -> list[list[Color | None]]:
        return [list(row) for row in self._state.board]

    def _ready_status(self) -> dict[str, bool]:
        return {player.name: player.is_ready for player in self.players}

    def _name_of(self, color: Color | None) -> str | None:
        return next((player.name for player in self.players if player.color == color), None)
