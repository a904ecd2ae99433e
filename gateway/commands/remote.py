"""Reaching somebody else's server as the options say."""

import argparse
import socket
from typing import TYPE_CHECKING

from turnwire.adapters.game import GameProtocol, OverXmpp

from ..errors import UsageError
from ..log import Say
from ..net import tcp
from ..net.transport import Transport
from ..session.seating import Remote
from . import xmpp_options

if TYPE_CHECKING:
    from ..net.xmpp.guest import Guest


def remote_server(
    address: tcp.Address, options: argparse.Namespace, protocol: GameProtocol, advice: str
) -> Remote:
    for name in ("seed", "opponent", *([] if protocol.client_picks_seat else ["seat"])):
        if getattr(options, name) is not None:
            raise UsageError(f"--{name} works only with our own engine, not with another server")
    if protocol.xmpp and options.jid:
        return Remote(xmpp_guest(address, options, protocol.xmpp).connect)

    async def connect(say: Say) -> Transport:
        family = options.family or socket.AF_UNSPEC
        return await tcp.connect(address, options.connect_timeout, say, advice, family)

    return Remote(connect)


def xmpp_guest(server: tcp.Address, options: argparse.Namespace, use: OverXmpp) -> "Guest":
    account, host = xmpp_options.guest_login(options, use, server)
    from ..net.xmpp.guest import Guest  # loads TLS and SCRAM

    return Guest(account, host, use)
