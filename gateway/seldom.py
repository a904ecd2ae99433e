import math

import trio

from .log import Say

_INTERVAL = 10.0


class Seldom:
    """Logs what can happen a thousand times a second at most once in a while, with a count."""

    def __init__(self, say: Say) -> None:
        self._say = say
        self._quiet_until = -math.inf
        self._unsaid = 0

    def say(self, text: str) -> None:
        if trio.current_time() < self._quiet_until:
            self._unsaid += 1
            return
        self._say(f"{text}; {self._unsaid} more since the last such line" if self._unsaid else text)
        self._quiet_until, self._unsaid = trio.current_time() + _INTERVAL, 0
