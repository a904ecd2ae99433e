"""`turnwire check`: puts a bot, or somebody's server, through awkward cases.

`bot_check` tries each of the `cases` in a `BotRun`: a new `CheckedBot` process plays a
`CheckedGame`, and the case decides how the lines reach it. For a server, the protocol supplies the
script and `server_check` the connections. Both end in a `report`.
"""
