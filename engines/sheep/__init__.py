"""Schäfchen im Trockenen, the Software-Challenge game of 2011.

A `State` never changes, so keeping one is all the copying that a search needs. Chance comes from
outside: `State.after` leaves two dice, and `State.with_die` or `roll` adds the third.
"""
