"""The timer of `--fallback-after`."""

from collections.abc import Callable

import trio

from turnwire.adapters.moves import MoveDesk

from ..log import Say
from ..net.timers import Timers

_NO_ENGINE = "warning: --fallback-after cannot help, as no engine of ours knows the legal moves"
_IN_DOUBT = "warning: --fallback-after goes on by our engine's rules, so its moves may be illegal"


class Fallback:
    """Calls `stand_in` with the reason when a turn has lasted `seconds`; never, if that is None."""

    def __init__(
        self,
        timers: Timers,
        seconds: float | None,
        desk: MoveDesk,
        stand_in: Callable[[str], None],
        say: Say,
    ) -> None:
        self._timers = timers
        self._stand_in = lambda: stand_in(f"the bot has not moved within {seconds:g} s")
        self._seconds = seconds
        self._desk = desk
        self._say = say
        self._warned: set[str] = set()
        self._turn = 0
        self._deadline = 0.0
        desk.has_fallback = seconds is not None

    @property
    def is_possible(self) -> bool:
        """Whether an engine knew the legal moves at the last request; assumed before the first."""
        return self._desk.has_fallback

    def asked(self) -> None:
        if not (self._seconds and self._desk.awaits_move):
            return
        self._desk.has_fallback = self._desk.can_stand_in
        if not self.is_possible:
            self._warn(_NO_ENGINE)
            return
        if self._desk.is_in_doubt:
            self._warn(_IN_DOUBT)  # still the better chance: no move at all is a certain loss
        # The server's clock runs on while a refused move is asked for again, and so does ours.
        if self._turn != self._desk.turns_asked:
            self._turn = self._desk.turns_asked
            self._deadline = trio.current_time() + self._seconds
        self._timers.set("fallback", self._deadline - trio.current_time(), self._stand_in)

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._say(warning)
