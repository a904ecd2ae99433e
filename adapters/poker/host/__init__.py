"""Our poker server: it waits for players, deals one tournament and then stops."""

from collections.abc import Hashable, Iterable
from itertools import count

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines.poker.cards import MOST_PLAYERS

from ...host import AUDIENCE, Actions, Close, HostAction, HostOptions, Send, SetTimer, Stop
from ...seat import Notice
from .. import messages
from ..messages import Chips, Go, Gone, Join, Name, Out, Text, Watch
from ..options import PLAIN_NAME, USUAL_WAIT, seats_with, structure_of
from .dealer import Announcement, Dealer

_WAIT, _ANSWER = "wait", "answer"
_MOST_SPECTATORS = 100


class PokerHost:
    """Gathers players and spectators, and then passes their messages to and from a `Dealer`."""

    def __init__(self, options: HostOptions) -> None:
        self._options = options
        self._structure = structure_of(options.extra)
        self._size: int | None = options.extra.get("players")
        self._wait: float | None = options.extra.get("wait")
        self._seats = seats_with(options.extra)
        self._strangers: dict[int, str | None] = {}  # with the name that is theirs, if one is
        self._audience: list[int] = []
        self._players: dict[int, str] = {}
        self._dealer: Dealer | None = None

    def started(self) -> list[HostAction]:
        return [SetTimer(_WAIT, self._wait)]

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if seat == AUDIENCE:
            return [*self._watch(connection), *self._wait_as_usual()]
        if seat:
            self._size = len(self._seats)
        self._strangers[connection] = seat or (peer if "@" in peer else None)
        return []

    def received(self, connection: int, message: Message) -> list[HostAction]:
        request = messages.read(message)
        if self._dealer and connection in self._players:
            return list(self._pass_on(self._dealer.hear(self._players[connection], request)))
        if connection not in self._strangers:
            return []
        if isinstance(request, Join):
            return list(self._join(connection, request.name))
        if isinstance(request, Watch):
            if len(self._audience) >= _MOST_SPECTATORS:
                full = f"the table is at its limit of {_MOST_SPECTATORS} spectators"
                return [*_tell([connection], Out("NO_SEAT")), *self.closed(connection, full)]
            del self._strangers[connection]
            return list(self._watch(connection))
        # Any account can write to ours, and none of them ever hangs up.
        is_account = "@" in (self._strangers[connection] or "")
        return self.closed(connection, None) if is_account else []

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        actions: list[HostAction] = [Close(connection, fault or "")]
        self._strangers.pop(connection, None)
        if connection in self._audience:
            self._audience.remove(connection)
        name = self._players.pop(connection, None)
        if name and self._dealer:
            actions += self._pass_on(self._dealer.expel(name, "LEFT"))
        elif name:
            actions.append(Notice(f"{name} left before the first hand"))
        return actions

    def is_in_game(self, connection: int) -> bool:
        return self._dealer is not None and connection not in self._strangers

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        if self._dealer and (late := self._dealer.asked):
            return list(self._pass_on(self._dealer.expel(late, "TIMEOUT")))
        if len(self._players) > 1:
            return list(self._begin())
        sentence = messages.TOO_FEW_PLAYERS if self._players else messages.NO_PLAYERS
        who = "only one player" if self._players else "no player"
        return [
            *_tell([*self._audience, *self._players], Text(sentence)),
            *self._stop(),
            Stop(f"{who} joined within {self._wait:g} s; allow more time with --wait"),
        ]

    def _wait_as_usual(self) -> Actions:
        if self._wait is None and self._size is None:
            self._wait = USUAL_WAIT
            yield SetTimer(_WAIT, self._wait)

    def _watch(self, connection: int) -> Actions:
        self._audience.append(connection)
        yield from _tell([] if self._dealer else [connection], Text(messages.STARTED))

    def _join(self, connection: int, wish: str | None) -> Actions:
        given = self._strangers.pop(connection)
        # In the messages, a comma would make two names of one.
        if self._dealer or len(self._players) == MOST_PLAYERS or "," in (given or ""):
            yield from _tell([connection], Out("NO_SEAT"))
            yield Close(connection, "there is no seat for it")
            return
        name = self._players[connection] = given or self._free_name(wish)
        if wish not in (None, name):
            yield from _tell([connection], Name(name))
        yield from _tell([connection], Chips(self._structure.chips))
        yield Notice(f"{name} joined")
        if len(self._players) == self._size:
            yield from self._begin()
        elif len(self._players) == 2:
            yield from self._wait_as_usual()

    def _free_name(self, wish: str | None) -> str:
        stem = wish if wish and PLAIN_NAME.fullmatch(wish) else "player"
        names = (stem if (n, stem) == (1, wish) else f"{stem}{n}" for n in count(1))
        return next(name for name in names if name not in self._players.values())

    def _begin(self) -> Actions:
        names = list(self._players.values())
        if set(names) == set(self._seats):
            names = list(self._seats)
        self._dealer = Dealer(names, self._structure, self._options.seed)
        yield SetTimer(_WAIT, None)
        yield from self._pass_on(self._dealer.begin())

    def _pass_on(self, parsed: Iterable[Announcement]) -> Actions:
        assert self._dealer
        for what, to, but in parsed:
            players = (n for n, name in self._players.items() if to in (None, name) and name != but)
            yield from _tell([*([] if to else self._audience), *players], what)
            if isinstance(what, Go):
                yield SetTimer(_ANSWER, self._options.move_time)
            elif isinstance(what, Gone):
                yield Notice(f"{what.player} is expelled: {what.reason}")
        if self._dealer.is_over:
            tournament = self._dealer.tournament
            stacks = ", ".join(f"{name} {chips}" for name, chips in tournament.standing.items())
            yield from _tell(self._audience, Text(messages.GAME_OVER))
            yield from self._stop()
            yield Notice(f"game over after hand {tournament.hand_number}: {stacks or 'all left'}")
            yield Stop()

    def _stop(self) -> Actions:
        yield SetTimer(_ANSWER, None)
        for connections in (self._audience, self._players, self._strangers):
            yield from (Close(connection, "") for connection in connections)
            connections.clear()


def _tell(connections: Iterable[int], what: Struct) -> Actions:
    message = messages.write(what)
    return (Send(connection, message) for connection in connections)
