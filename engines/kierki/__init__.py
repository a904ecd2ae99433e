"""Kierki: a trick-taking game for four, in which the fewest points win.

`rules` has what holds for any trick, and so all that one seat can work out. `state` is a deal with
every hand known, and never changes. `deals` reads deal files and shuffles.
"""
