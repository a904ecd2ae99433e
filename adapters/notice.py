from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Notice:
    """Something for the person at the terminal to read."""

    text: str
