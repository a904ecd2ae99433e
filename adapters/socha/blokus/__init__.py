"""Blokus, the game of 2027."""
