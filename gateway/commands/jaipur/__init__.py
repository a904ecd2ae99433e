"""Jaipur in a terminal. This is the only part of the gateway that imports a game."""
