"""Rules: one package a game, with its state, legal moves and result, and no wire format."""

__all__ = ["IllegalMove"]


class IllegalMove(ValueError):
    """The rules forbid the move. The text names the rule, for the player to read."""
