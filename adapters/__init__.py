"""Meaning: one package a protocol, with no sockets, clocks or tasks.

A *seat* (`seat.Seat`) turns a server's messages into the bot's conversation and the bot's moves
into the server's. A *host* (`host.Host`) puts an engine behind the server's messages. Both are
told what happened and return what they want done. `plugins` holds what entry points name.
"""
