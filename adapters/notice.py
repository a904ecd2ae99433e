from msgspec import Struct


class Notice(Struct, frozen=True):
    """Something for the person at the terminal to read."""

    text: str
    is_progress: bool = False
    """Only worth saying when there is somebody else's server to wait for."""
