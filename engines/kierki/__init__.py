"""Kierki: a trick-taking game for four, in which the fewest points win.

`rules` has what holds for any trick, and so all that one seat can work out. `state` has the
deals, with every hand known.
"""
