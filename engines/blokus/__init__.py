"""Blokus, the Software-Challenge game of 2027.

A `State` never changes, so keeping one is all the copying that a search needs. `pieces` has the
shapes and what a `Move` is, `fitting` finds where they fit, and `grid` holds sets of squares as the
bits of one integer.
"""
