"""The `turnwire jaipur` command: the one part of the gateway that knows a game by name."""
