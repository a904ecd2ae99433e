"""One bot in one game.

A session runs a seat between a server's channel and a `BotEndpoint`. `Seating` sets one up, against
a remote server or our own engine.
"""
