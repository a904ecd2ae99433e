"""Rules: one package a game, with its state, legal moves and result, and no wire format."""

from .errors import IllegalMove

__all__ = ["IllegalMove"]
