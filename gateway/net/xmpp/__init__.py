"""Carries a protocol's native lines as XMPP chat messages, one line a body.

`stream` is the connection and `login` makes it an account's. On it, `guest` is the transport to a
host's account, and `server.xmpp` gives a server a connection for each account that writes.
The rest of the gateway sees only lines, so no login can reach a log or a recording.
"""
