"""Schäfchen im Trockenen, the game of 2011."""
