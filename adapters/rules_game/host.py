"""The server for any `Rules`: it seats those who join, and runs any number of games."""

from collections.abc import Callable, Hashable
from typing import cast

from turnwire.codecs import Message, raw

from ..conversation import error, line
from ..host import Close, HostAction, HostOptions, Send, SetTimer
from ..rules import Rules, RulesFault
from ..seat import Notice
from .messages import Cause
from .progress import Progress, game_seed


class HostedGame:
    """One game between its connections. Each method may raise RulesFault."""

    _progress: Progress

    def __init__(self, number: int, connections: dict[str, int], move_time: float | None) -> None:
        self.number = number
        self.connections = connections
        self.is_over = False
        self._move_time = move_time

    def begin(self, progress: Progress) -> list[HostAction]:
        self._progress = progress
        return self._next_turn()

    def move(self, seat: str, name: object) -> list[HostAction]:
        if seat != self._progress.player:
            return [Send(self.connections[seat], error("it is not your turn"))]
        if not (isinstance(name, str) and name in self._progress.moves):
            return self._forfeit(seat, "RULE_VIOLATION")
        self._progress.play(name)
        return self._next_turn()

    def time_is_up(self) -> list[HostAction]:
        return self._forfeit(self._progress.player, "SOFT_TIMEOUT")

    def leave(self, seat: str) -> list[HostAction]:
        del self.connections[seat]
        return self._forfeit(seat, "LEFT")

    def end(self, last_words: Message) -> list[HostAction]:
        self.is_over = True
        actions: list[HostAction] = [SetTimer(self, None)]
        for connection in self.connections.values():
            actions += [Send(connection, last_words), Close(connection, "")]
        return actions

    def _forfeit(self, seat: str | None, cause: Cause) -> list[HostAction]:
        return self.end(self._progress.result(seat, cause))

    def _next_turn(self) -> list[HostAction]:
        progress = self._progress
        states = [Send(c, progress.state(seat)) for seat, c in self.connections.items()]
        if progress.player is None:
            return [*states, *self.end(progress.result())]
        request = Message("MOVE_REQUEST", {"moves": list(progress.moves)})
        asking = Send(self.connections[progress.player], request)
        return [*states, asking, SetTimer(self, self._move_time)]


class RulesHost:
    """Starts a `HostedGame` whenever the wishes of those who wait fill all seats."""

    def __init__(self, name: str, summary: str, rules: type[Rules], options: HostOptions) -> None:
        self.last_fault: str | None = None
        self._name = name
        self._board = Message("Board", {}, (line("GAME", seats=[*rules.seats], summary=summary),))
        self._rules = rules
        self._options = options
        self._move_limit = options.extra.get("move_limit") or rules.move_limit
        self._games = 0
        self._kept: dict[int, str] = {}
        # Who waits for each seat, or for any, in the order of joining.
        self._queues: dict[str | None, dict[int, None]] = {s: {} for s in (*rules.seats, None)}
        self._playing: dict[int, tuple[HostedGame, str]] = {}

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if seat:
            self._kept[connection] = seat
        return []

    def received(self, connection: int, request: Message, /) -> list[HostAction]:
        place, seats = self._playing.get(connection), self._rules.seats
        match request.type:
            case "JOIN" if place or any(connection in queue for queue in self._queues.values()):
                fault = "you have joined already"
            case "JOIN" if request.data.get("seat") not in (None, *seats):
                fault = f"{self._name} has only the seats {', '.join(seats)}"
            case "JOIN":
                return self._join(connection, self._kept.pop(connection, request.data.get("seat")))
            case "MOVE" if place:
                game, seat = place
                return self._run(game, lambda: game.move(seat, request.data.get("name")))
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
            actions += self._run(game, lambda: game.leave(seat))
        return actions

    def is_in_game(self, connection: int) -> bool:
        return connection in self._playing

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        game = cast(HostedGame, key)
        return self._run(game, game.time_is_up)

    def _join(self, connection: int, wish: str | None) -> list[HostAction]:
        queues, seats = self._queues, self._rules.seats
        queues[wish][connection] = None
        if sum(not queues[seat] for seat in seats) > len(queues[None]):
            return []
        connections = {}
        for seat in seats:
            queue = queues[seat] or queues[None]
            connections[seat] = next(iter(queue))
            del queue[connections[seat]]
        return self._begin(connections)

    def _begin(self, connections: dict[str, int]) -> list[HostAction]:
        self._games += 1
        move_time, seed = self._options.move_time, game_seed(self._options.seed, self._games)
        game = HostedGame(self._games, connections, move_time)
        actions: list[HostAction] = []
        for seat, connection in connections.items():
            self._playing[connection] = game, seat
            welcome = line(
                "WELCOME",
                game=self._name,
                gameId=game.number,
                seat=seat,
                moveLimit=self._move_limit,
                timeLimit=move_time and round(move_time * 1000),
            )
            actions += [Send(connection, welcome), Send(connection, self._board)]
        first = self._run(game, lambda: game.begin(Progress(self._rules, seed, self._move_limit)))
        return actions + first

    def _run(self, game: HostedGame, step: Callable[[], list[HostAction]]) -> list[HostAction]:
        try:
            actions = step()
        except RulesFault as fault:
            self.last_fault = text = fault.as_cause()
            notice = Notice(f"game {game.number} ends without a result, after {text}")
            actions = [notice, *game.end(line("ABORT", message=text))]
        if game.is_over:
            for connection in game.connections.values():
                del self._playing[connection]
        return actions
