"""Shutting down without losing a game: nobody new comes in, and those who play may finish."""

import contextlib
from collections.abc import Callable, Iterator

import trio

from ..log import Say
from ..net.transport import SocketTransport

SHUTTING_DOWN = "the gateway is shutting down"

_TIME_TO_BEGIN = 5.0
_POLL_INTERVAL = 0.25
_LONGEST_SILENCE = 5 * 60.0
_LONGEST_GUESS = 60 * 60.0

_offered: trio.lowlevel.RunVar["Drain | None"] = trio.lowlevel.RunVar("drain", None)


class Drain:
    """Knows which connections are in a game, and on shutdown closes the others."""

    def __init__(self, say: Say, give_up_on_absentees: Callable[[], None] = lambda: None) -> None:
        self.wanted = trio.Event()
        self._say = say
        self._give_up_on_absentees = give_up_on_absentees
        self._watched: dict[Callable[[], None], Callable[[], bool]] = {}

    @contextlib.contextmanager
    def watching(
        self, is_in_game: Callable[[], bool], dismiss: Callable[[], None]
    ) -> Iterator[None]:
        """Register a connection for as long as it lives. `dismiss` may be called repeatedly."""
        self._watched[dismiss] = is_in_game
        try:
            yield
        finally:
            del self._watched[dismiss]

    async def wait_for_games(self, handlers: trio.Nursery) -> None:
        """Wait for the games to end. Some of the `handlers` may not have registered yet."""
        playing = sum(is_in_game() for is_in_game in self._watched.values())
        self._say(
            f"draining: no new connections, and those in a game ({playing}) may finish it. "
            "Ctrl-C or a second signal stops at once"
        )
        too_late_to_begin = trio.current_time() + _TIME_TO_BEGIN
        while self._watched or handlers.child_tasks:
            if trio.current_time() >= too_late_to_begin:
                self._give_up_on_absentees()
                for dismiss, is_in_game in list(self._watched.items()):
                    if not is_in_game():
                        dismiss()
            await trio.sleep(_POLL_INTERVAL)
        self._say("drained: no game is left")


@contextlib.contextmanager
def offered(drain: Drain) -> Iterator[None]:
    """While it lasts, `begin` starts this drain."""
    token = _offered.set(drain)
    try:
        yield
    finally:
        _offered.reset(token)


def begin() -> bool:
    """False if nothing offers a drain, or it has begun already."""
    drain = _offered.get()
    if drain is None or drain.wanted.is_set():
        return False
    drain.wanted.set()
    return True


class GuessFromTraffic:
    """Guesses that a client is in a game while it is being sent data, for at most an hour."""

    def __init__(self, client: SocketTransport) -> None:
        self._client = client
        self._sent = 0
        self._first_asked: float | None = None
        self._last_sent_at = 0.0

    def __call__(self) -> bool:
        now = trio.current_time()
        if self._first_asked is None:
            self._first_asked = now
        if self._sent != self._client.bytes_sent:
            self._sent, self._last_sent_at = self._client.bytes_sent, now
        return (
            self._sent > 0
            and now - self._last_sent_at < _LONGEST_SILENCE
            and now - self._first_asked < _LONGEST_GUESS
        )
