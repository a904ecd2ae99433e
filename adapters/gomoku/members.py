"""Who is in a Gomoku room."""

from dataclasses import dataclass

from turnwire.engines.gomoku import Color


class Refusal(Exception):
    """Becomes an ERROR with this text. Nothing has changed when it is raised."""


@dataclass(eq=False)
class Member:
    name: str
    connection: int | None
    """None while a player who dropped may still come back."""

    peer: str
    color: Color | None = None
    """None for a spectator."""

    is_ready: bool = False
    wants_rematch: bool = False
    returns: int = 0
    dropped_at: float = 0.0

    @property
    def role(self) -> str:
        return "player" if self.color else "spectator"
