"""The starter bots and start scripts that `turnwire new` copies."""
