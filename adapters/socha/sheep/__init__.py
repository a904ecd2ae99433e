"""The 2011 season: `season` for the seat, `match` for the host, and `wire` for both."""
