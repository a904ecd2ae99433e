"""The server for any `Rules`."""

from collections.abc import Callable

from turnwire.codecs import Message

from ..conversation import error, line
from ..host import HostAction, HostOptions, Send, SetTimer
from ..lobby import HostedGame, LobbyHost
from ..rules import Rules, RulesFault
from ..seat import Notice
from .messages import Cause
from .progress import Progress, game_seed
from .start import first_position


class RulesHost(LobbyHost):
    """Holds what all its games have in common."""

    def __init__(self, name: str, summary: str, rules: type[Rules], options: HostOptions) -> None:
        super().__init__(rules.seats)
        self.last_fault: str | None = None
        self.name = name
        self.board = Message("Board", {}, (line("GAME", seats=[*rules.seats], summary=summary),))
        self.rules = rules
        self.options = options
        self.move_limit = options.extra.get("move_limit") or rules.move_limit
        self.start = first_position(rules, options.position) if options.position else None

    def _new_game(self, number: int, connections: dict[str, int]) -> "RulesGame":
        return RulesGame(self, number, connections)


class RulesGame(HostedGame):
    """One game. A fault in the rules ends it without a result."""

    _progress: Progress

    def __init__(self, host: RulesHost, number: int, connections: dict[str, int]) -> None:
        super().__init__(number, connections)
        self._host = host

    def begin(self) -> list[HostAction]:
        host, move_time = self._host, self._host.options.move_time
        actions: list[HostAction] = []
        for seat, connection in self.connections.items():
            welcome = line(
                "WELCOME",
                game=host.name,
                gameId=self.number,
                seat=seat,
                moveLimit=host.move_limit,
                timeLimit=move_time and round(move_time * 1000),
                fromPosition=None if host.start is None else True,
            )
            actions += [Send(connection, welcome), Send(connection, host.board)]
        return actions + self._unless_faulty(self._start)

    def move(self, seat: str, request: Message) -> list[HostAction]:
        if seat != self._progress.player:
            return [Send(self.connections[seat], error("it is not your turn"))]
        name = request.data.get("name")
        if not (isinstance(name, str) and name in self._progress.moves):
            return self._forfeit(seat, "RULE_VIOLATION")
        return self._unless_faulty(lambda: self._play(name))

    def time_is_up(self) -> list[HostAction]:
        return self._forfeit(self._progress.player, "SOFT_TIMEOUT")

    def leave(self, seat: str) -> list[HostAction]:
        return self._forfeit(seat, "LEFT")

    def _start(self) -> list[HostAction]:
        host = self._host
        seed = game_seed(host.options.seed, self.number)
        self._progress = Progress(host.rules, seed, host.move_limit, host.start)
        return self._next_turn()

    def _play(self, name: str) -> list[HostAction]:
        self._progress.play(name)
        return self._next_turn()

    def _forfeit(self, seat: str | None, cause: Cause) -> list[HostAction]:
        return self._unless_faulty(lambda: self._finish(self._progress.result(seat, cause)))

    def _next_turn(self) -> list[HostAction]:
        progress = self._progress
        states = [Send(c, progress.state(seat)) for seat, c in self.connections.items()]
        if progress.player is None:
            return [*states, *self._finish(progress.result())]
        asking = Send(self.connections[progress.player], progress.request())
        return [*states, asking, SetTimer(self, self._host.options.move_time)]

    def _finish(self, result: Message) -> list[HostAction]:
        winners = (score["seat"] for score in result.data["scores"] if score["outcome"] == "win")
        return self._end_with_result(result, next(winners, None))

    def _unless_faulty(self, step: Callable[[], list[HostAction]]) -> list[HostAction]:
        try:
            return step()
        except RulesFault as fault:
            self._host.last_fault = text = fault.as_cause()
            notice = Notice(f"game {self.number} ends without a result, after {text}")
            return [notice, *self._end(line("ABORT", message=text))]
