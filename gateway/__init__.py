"""Everything that waits: sockets, child processes, clocks and commands.

A `Transport` moves bytes. A `Link` adds a queue and a `Tap` for recordings and logs, and a
`Channel` adds a codec. A `Session` runs one seat between a bot's channel and a server's; a
`Server` runs a host for many channels. Games and formats are reached only through `plugins`.
"""
