"""Looking back at a game: a recording, a contest's replay file or a traffic log.

A `Timeline` opens any of them as `Moment`s, which are whole messages. `story` adds what each means
for the game, in the terms of the bot's conversation. `summary`, `printout` and `verification` read
that story. Nothing here keeps more than the games in progress.
"""
