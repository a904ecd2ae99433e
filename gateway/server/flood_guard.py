"""How long a client of our server may take to speak, and how much it may say to no effect."""

from collections.abc import Sequence

import trio

from turnwire.adapters.host import HostAction, Send
from turnwire.codecs import ProtocolError

# Enough to type a first line by hand. After it, a client may wait for as long as it likes.
HANDSHAKE_TIME = 120.0
_MOST_IDLE = 5000
_FORGIVEN_A_SECOND = 10


class FloodGuard:
    """Counts a client's messages that change nothing for anybody else, such as refused moves."""

    def __init__(self, connection: int) -> None:
        self._connection = connection
        self._count = 0.0
        self._last = 0.0

    def note(self, actions: Sequence[HostAction]) -> None:
        """Count one message by the actions that it caused. Raises ProtocolError for a flood."""
        for action in actions:
            if type(action) is not Send or action.connection != self._connection:
                self._count = 0
                return
        now = trio.current_time()
        self._count = max(0, self._count - (now - self._last) * _FORGIVEN_A_SECOND) + 1
        self._last = now
        if self._count > _MOST_IDLE:
            raise ProtocolError(
                f"a flood: more than the limit of {_MOST_IDLE} messages in a row "
                "that are refused or concern nobody else"
            )
