"""The rules of the games: one package for each, with its state, legal moves and result."""

__all__ = ["IllegalMove"]


class IllegalMove(ValueError):
    """The rules forbid the move. The text names the rule, for the player to read."""
