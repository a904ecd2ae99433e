"""`turnwire check`: puts a bot, or somebody's server, through awkward cases.

For a bot, each of the `cases` is one `trial`: a fresh `candidate` process at a `table` of our own
engine, with the check carrying the lines between them. `symptoms` words what went wrong, and
`bot_check` runs it all. For a server, the protocol brings the script and `bench` the connections.
Both end in a `report`.
"""
