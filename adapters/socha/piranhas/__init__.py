"""Piranhas, the game of 2026."""
