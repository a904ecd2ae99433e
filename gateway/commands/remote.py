"""Reaching another server as the options say: over TCP, or by logging in to XMPP."""

import argparse
import os
import re
import socket
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from turnwire.adapters.game import GameProtocol, OverXmpp

from ..errors import Failure, UsageError
from ..log import Say
from ..net import tcp
from ..net.tcp import Address
from ..net.transport import Transport
from ..net.xmpp.account import PASSWORD_VARIABLE, USUAL_PORT, Account
from ..session.seating import Remote
from . import common
from .arguments import Parser, server_address, server_port

_ACCOUNT = re.compile(r"""([^\s"&'/:<>@]{1,255}@[^\s"&'/<>@]{1,255})(?:/.*)?""")
_GUEST_FLAGS = ("password", "host_jid", "ca_file", "no_tls")
_HOST_FLAGS = ("jid", "password", "audience_jid", "host", "port", "connect", "ca_file", "no_tls")
_taken_from_environment: dict[str, str] = {}  # a Python program may play more than once


def add_guest_options(parser: Parser, protocol: GameProtocol) -> None:
    if (use := protocol.xmpp) is None:
        return
    add = parser.add_argument_group("over XMPP").add_argument
    role = _role(use)
    add("--jid", type=_account, metavar="NAME@DOMAIN", help="log in to this account")
    add("--password", help=f"its password (${PASSWORD_VARIABLE}, which other users cannot see)")
    add(
        *use.flags["account"],
        dest="host_jid",
        type=_account,
        metavar="NAME@DOMAIN",
        help=f"the {role}'s account ({role} in our domain)",
    )
    _add_tls_options(add)


def add_host_options(parser: Parser, use: OverXmpp) -> None:
    add = parser.add_argument_group("over XMPP (any of these turns it on)").add_argument
    role, flags = _role(use), use.flags
    for setting, dest, purpose in (
        (flags["account"], "jid", f"the {role}'s account ({use.account})"),
        (flags["audience"], "audience_jid", f"the audience's (audience in the {role}'s domain)"),
    ):
        add(*setting, dest=dest, type=_account, metavar="NAME@DOMAIN", help=purpose)
    add(*flags["password"], dest="password", help=f"the {role}'s password (${PASSWORD_VARIABLE})")
    add(*flags["host"], dest="host", help="the XMPP server's host (localhost)")
    add(*flags["port"], dest="port", type=server_port, help=f"its port ({USUAL_PORT})")
    add("--connect", type=server_address, metavar="HOST:PORT", help="both of these at once")
    _add_tls_options(add)
    common.add_connect_timeout(parser)


def guest_address(options: argparse.Namespace) -> Address | None:
    """The XMPP server of a player, if the options ask for one."""
    if getattr(options, "jid", None):
        return _address(options, options.jid.partition("@")[2])
    if any(getattr(options, name, None) for name in _GUEST_FLAGS):
        raise UsageError("to play over XMPP, name your account with --jid NAME@DOMAIN")
    return None


def guest_login(options: argparse.Namespace, use: OverXmpp, server: Address) -> tuple[Account, str]:
    """Our account, and the host's."""
    account = _login(options, options.jid, server, usual_password=None)
    host = options.host_jid or f"{_role(use)}@{account.domain}"
    if host == account.name:
        raise UsageError(f"{host} is the {_role(use)}'s account; a player needs another")
    return account, host


def host_login(options: argparse.Namespace, use: OverXmpp | None) -> tuple[Account, str] | None:
    """The host's account and the audience's, if the options ask for XMPP."""
    if use is None or not any(getattr(options, name) for name in _HOST_FLAGS):
        return None
    if options.listen or options.format != "native":
        raise UsageError("over XMPP, the server neither listens (--listen) nor has a --format")
    server = _address(options, "localhost")
    account = _login(options, options.jid or use.account, server, use.password)
    return account, options.audience_jid or f"audience@{account.domain}"


def _add_tls_options(add: Callable[..., object]) -> None:
    add("--ca-file", metavar="FILE", help="trust these certificates instead of the system's")
    add("--no-tls", action="store_true", help="log in without TLS, even to another machine")


def _role(use: OverXmpp) -> str:
    return use.account.partition("@")[0]


def _account(text: str) -> str:
    match = _ACCOUNT.fullmatch(text.strip())
    if not (match and match[1].isprintable()):
        raise argparse.ArgumentTypeError(f"'{text}' is not an account, such as alice@localhost")
    return match[1].lower()


def _address(options: argparse.Namespace, usual_host: str) -> Address:
    named: Address | None = options.connect
    host, port = (getattr(options, name, None) for name in ("host", "port"))
    if named and (host or port):
        raise UsageError("name the server either with --connect or by host and port")
    return named or Address(host or usual_host, port or USUAL_PORT)


def _login(
    options: argparse.Namespace, name: str, server: Address, usual_password: str | None
) -> Account:
    if not find_spec("scramp"):
        raise Failure('XMPP needs scramp. Install it with: pip install "turnwire[poker]"')
    # Taken out, so that no bot inherits it and prints it into a recording.
    if PASSWORD_VARIABLE in os.environ:
        _taken_from_environment[PASSWORD_VARIABLE] = os.environ.pop(PASSWORD_VARIABLE)
    password = options.password or _taken_from_environment.get(PASSWORD_VARIABLE) or usual_password
    if not password:
        raise UsageError(f"give the password of {name} in {PASSWORD_VARIABLE}, or with --password")
    return Account(
        name=name,
        password=password,
        server=server,
        patience=options.connect_timeout,
        limits=common.limits_of(options),
        family=getattr(options, "family", None) or socket.AF_UNSPEC,
        ca_file=options.ca_file,
        without_tls=options.no_tls,
    )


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
    account, host = guest_login(options, use, server)
    from ..net.xmpp.guest import Guest  # needs an extra

    return Guest(account, host, use)
