"""Piranhas, the Software-Challenge game of 2026.

A `State` never changes, so keeping one is all the copying that a search needs. `grid` holds sets
of squares as the bits of one integer, and `chance` lays out the first position.
"""
