"""Bounds what reading a recording keeps in memory for connections that have not ended."""

from collections.abc import Hashable

from ..errors import Failure

MOST_CONNECTIONS = 10_000
_MOST_UNFINISHED_MIB = 64


class MemoryBudget:
    """A connection counts for as long as one of its parts, such as a direction, is held."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._parts: dict[Hashable, dict[Hashable, int]] = {}
        self._unfinished = 0

    def hold(self, connection: Hashable, part: Hashable = None, unfinished: int = 0) -> None:
        parts = self._parts.setdefault(connection, {})
        self._unfinished += unfinished - parts.get(part, 0)
        parts[part] = unfinished
        if len(self._parts) > MOST_CONNECTIONS:
            raise Failure(
                f"{self._name} has more than the limit of {MOST_CONNECTIONS} connections "
                "open at once"
            )
        if self._unfinished > _MOST_UNFINISHED_MIB * 2**20:
            raise Failure(
                f"{self._name} has more than the limit of {_MOST_UNFINISHED_MIB} MiB "
                "of unfinished messages at once"
            )

    def release(self, connection: Hashable, part: Hashable = None) -> None:
        parts = self._parts.get(connection, {})
        self._unfinished -= parts.pop(part, 0)
        if not parts:
            self._parts.pop(connection, None)
