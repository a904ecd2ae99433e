class IllegalMove(ValueError):
    """The rules forbid the move. The text names the rule, for the player to read."""
