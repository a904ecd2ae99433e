"""Our Jaipur server: it pairs those who join, and runs any number of games."""

from collections.abc import Hashable
from typing import cast

from turnwire.codecs import Message, raw
from turnwire.engines.jaipur import SEATS, new_game
from turnwire.engines.jaipur.rules import opponent

from ..conversation import error
from ..host import Close, HostAction, HostOptions, Send
from .options import rules_of
from .table import Table


class JaipurHost:
    def __init__(self, options: HostOptions) -> None:
        self._options = options
        self._rules = rules_of(options.extra.get("rules_of"), options.extra.get("turn_limit"))
        self._games = 0
        self._kept: dict[int, str] = {}
        self._waiting: dict[int, str | None] = {}
        self._playing: dict[int, tuple[Table, str]] = {}

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if seat:
            self._kept[connection] = seat
        return []

    def received(self, connection: int, request: Message, /) -> list[HostAction]:
        place = self._playing.get(connection)
        match request.type:
            case "JOIN" if place or connection in self._waiting:
                fault = "you have joined already"
            case "JOIN" if request.data.get("seat") not in (None, *SEATS):
                fault = "the seat must be A or B"
            case "JOIN":
                return self._join(connection, self._kept.pop(connection, request.data.get("seat")))
            case "MOVE" if place:
                return self._at(place[0], place[0].move(place[1], request))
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
        self._waiting.pop(connection, None)
        place = self._playing.pop(connection, None)
        actions = self._at(place[0], place[0].leave(place[1])) if place else []
        why = [Send(connection, error(fault))] if fault else []
        return [*why, Close(connection, fault or ""), *actions]

    def is_in_game(self, connection: int) -> bool:
        return connection in self._playing

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        table = cast(Table, key)
        return self._at(table, table.time_is_up())

    def _join(self, connection: int, wish: str | None) -> list[HostAction]:
        fitting = (other for other, its in self._waiting.items() if its is None or its != wish)
        if (partner := next(fitting, None)) is None:
            self._waiting[connection] = wish
            return []
        seat = self._waiting.pop(partner) or (opponent(wish) if wish else SEATS[0])
        connections = {s: partner if s == seat else connection for s in SEATS}
        state = new_game(self._options.seed + self._games, self._rules)
        self._games += 1
        table = Table(self._games, state, connections, self._options.move_time)
        self._playing |= {seated: (table, s) for s, seated in connections.items()}
        return table.begin()

    def _at(self, table: Table, actions: list[HostAction]) -> list[HostAction]:
        if table.is_over:
            for connection in table.connections.values():
                del self._playing[connection]
        return actions
