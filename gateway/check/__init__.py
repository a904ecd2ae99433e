"""`turnwire check`: puts a bot, or somebody's server, through awkward cases.

`bot_check` tries each of the `cases` in a `BotRun`: a new `CheckedBot` process plays a
`CheckedGame`, and the case decides how the lines reach it. `rules_check` asks a bot what its own
rules say in positions that the game supplies. For a server, the protocol supplies the script and
`server_check` the connections. All end in a `report`.
"""
