"""What the protocols share in which a client sends JOIN and then MOVE: host, game and seat."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import cast

from turnwire.codecs import Message, raw

from .base_seat import BaseSeat
from .conversation import error, line
from .host import Close, HostAction, Send, SetTimer, game_over
from .seat import Fail, Notice, SeatAction, TellServer


class HostedGame(ABC):
    """One game between its connections. It is the key of its own timer."""

    def __init__(self, number: int, connections: dict[str, int]) -> None:
        self.number = number
        self.connections = connections
        self.is_over = False

    @abstractmethod
    def begin(self) -> list[HostAction]: ...

    @abstractmethod
    def move(self, seat: str, request: Message) -> list[HostAction]: ...

    @abstractmethod
    def time_is_up(self) -> list[HostAction]: ...

    @abstractmethod
    def leave(self, seat: str) -> list[HostAction]:
        """The seat is no longer among the `connections`."""

    def _end_with_result(self, result: Message, winner: str | None) -> list[HostAction]:
        return [*self._end(result), game_over(f"game {self.number}", winner, result.data["reason"])]

    def _end(self, last_words: Message) -> list[HostAction]:
        self.is_over = True
        actions: list[HostAction] = [SetTimer(self, None)]
        for connection in self.connections.values():
            actions += [Send(connection, last_words), Close(connection, "")]
        return actions


class LobbyHost(ABC):
    """Starts a `HostedGame` whenever the wishes of those who wait fill all seats."""

    def __init__(self, seats: Sequence[str]) -> None:
        self._seats = seats
        self._games = 0
        self._kept: dict[int, str] = {}
        # Who waits for each seat, or for any, in the order of joining.
        self._queues: dict[str | None, dict[int, None]] = {seat: {} for seat in (*seats, None)}
        self._playing: dict[int, tuple[HostedGame, str]] = {}

    @abstractmethod
    def _new_game(self, number: int, connections: dict[str, int]) -> HostedGame:
        """Games are numbered from 1."""

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if seat:
            self._kept[connection] = seat
        return []

    def received(self, connection: int, request: Message, /) -> list[HostAction]:
        place = self._playing.get(connection)
        match request.type:
            case "JOIN" if place or any(connection in queue for queue in self._queues.values()):
                fault = "you have joined already"
            case "JOIN" if request.data.get("seat") not in (None, *self._seats):
                fault = f"the seat must be {' or '.join(self._seats)}"
            case "JOIN":
                return self._join(connection, self._kept.pop(connection, request.data.get("seat")))
            case "MOVE" if place:
                game, seat = place
                return self._after(game, game.move(seat, request))
            case "MOVE":
                fault = "your game has not begun"
            case raw.RAW if request.data.get("format") == "xml":
                # After broken XML no further request could be read.
                return self.closed(connection, f"broken XML: {request.data.get('problem')}")
            case raw.RAW:
                fault = f"the line cannot be read: {request.data.get('problem')}"
            case _:
                fault = "a client sends only JOIN and MOVE"
        return [Send(connection, error(fault))]

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        self._kept.pop(connection, None)
        for queue in self._queues.values():
            queue.pop(connection, None)
        actions: list[HostAction] = [Send(connection, error(fault))] if fault else []
        actions.append(Close(connection, fault or ""))
        if place := self._playing.pop(connection, None):
            game, seat = place
            del game.connections[seat]
            actions += self._after(game, game.leave(seat))
        return actions

    def is_in_game(self, connection: int) -> bool:
        return connection in self._playing

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        game = cast(HostedGame, key)
        return self._after(game, game.time_is_up())

    def _join(self, connection: int, wish: str | None) -> list[HostAction]:
        queues = self._queues
        queues[wish][connection] = None
        if sum(not queues[seat] for seat in self._seats) > len(queues[None]):
            return []
        connections = {}
        for seat in self._seats:
            queue = queues[seat] or queues[None]
            connections[seat] = next(iter(queue))
            del queue[connections[seat]]
        self._games += 1
        game = self._new_game(self._games, connections)
        self._playing |= {seated: (game, seat) for seat, seated in connections.items()}
        return self._after(game, game.begin())

    def _after(self, game: HostedGame, actions: list[HostAction]) -> list[HostAction]:
        if game.is_over:
            for connection in game.connections.values():
                del self._playing[connection]
        return actions


class LobbySeat(BaseSeat, ABC):
    """Joins a `LobbyHost`, and leaves at a message that it cannot read."""

    waits_for: str
    """For the log, until the game begins."""

    def server_connected(self) -> list[SeatAction]:
        waiting = Notice(f"waiting for {self.waits_for}", is_progress=True)
        return [TellServer(line("JOIN", seat=self._options.seat)), waiting]

    def from_server(self, message: Message, /) -> list[SeatAction]:
        try:
            return self._hear(message)
        except ValueError as fault:
            return [Fail(f"the gateway left, as the server's {message.type} is amiss: {fault}")]

    @abstractmethod
    def _hear(self, message: Message) -> list[SeatAction]:
        """Raises ValueError."""
