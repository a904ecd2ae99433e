"""The 2027 season: `season` for the seat, `match` for the host, `wire` for the server's elements
and `lines` for the bot's."""
