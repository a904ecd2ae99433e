"""Reaching somebody else's server as the options say."""

import argparse
import socket

from turnwire.adapters.plugins import GameProtocol

from .. import tcp
from ..errors import UsageError
from ..log import Say
from ..seating import Remote
from ..transport import Transport


def remote_server(
    address: tcp.Address, options: argparse.Namespace, protocol: GameProtocol, advice: str
) -> Remote:
    for name in ("seed", "opponent", *([] if protocol.client_picks_seat else ["seat"])):
        if getattr(options, name) is not None:
            raise UsageError(f"--{name} works only with our own engine, not with another server")

    async def connect(say: Say) -> Transport:
        family = options.family or socket.AF_UNSPEC
        return await tcp.connect(address, options.connect_timeout, say, advice, family)

    return Remote(connect)
