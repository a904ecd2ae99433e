"""Reads a past game from a recording, a contest's replay file or a traffic log.

A `Timeline` turns any of these into `Event`s, such as whole messages. `annotate` adds what each
means for the game, and `summary`, `printout` and `verification` work on the result. Only games
in progress are kept in memory.
"""
