"""Tests somebody's kierki server from all four seats, within the one game that it plays.

`table` follows the game as the server tells it, right or wrong, and `cards` chooses what to play.
The `script` slips each of the `probes` into the first tricks. The `judge` hears only the game
itself, so that a failed probe does not count against play and scores.
"""

from ...server_check import ServerCheck
from ..host import DEFAULT_TIMEOUT
from .script import check_server

SERVER_CHECK = ServerCheck(check_server, DEFAULT_TIMEOUT)
