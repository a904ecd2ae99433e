"""Reaching another server as the options say: by its address, or by logging in to XMPP."""

import argparse
import os
import re
import socket
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import quote

from turnwire.adapters.game import GameProtocol, OverXmpp

from ..errors import Failure, UsageError
from ..log import Log
from ..net import tcp, tls
from ..net.tcp import Address
from ..net.url import Connector, Url
from ..net.xmpp.account import PASSWORD_VARIABLE, USUAL_PORT, Account
from ..session.seating import Remote
from . import common
from .arguments import Parser, server_address, server_port, server_url

_ACCOUNT = re.compile(r"""([^\s"&'/:<>@]{1,255}@[^\s"&'/<>@]{1,255})(?:/.*)?""")
_GUEST_FLAGS = ("password", "host_jid", "no_tls")
_HOST_FLAGS = ("jid", "password", "audience_jid", "host", "port", "connect", "ca_file", "no_tls")
_taken_from_environment: dict[str, str] = {}  # a Python program may play more than once

_SERVER_PASSWORD = "TURNWIRE_PASSWORD"
_SECRET_IN_QUERY = re.compile("(?i)pass|pwd?$|token|secret|key|auth")


def add_connect(parser: Parser, purpose: str) -> None:
    forms = "HOST:PORT, tls://HOST:PORT, ws://... or wss://..."
    parser.add_argument("--connect", type=server_url, metavar="ADDRESS", help=f"{purpose}: {forms}")
    _add_ca_file(parser.add_argument)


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
    _add_no_tls(add)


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
    _add_ca_file(add)
    _add_no_tls(add)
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


def _add_ca_file(add: Callable[..., object]) -> None:
    add("--ca-file", metavar="FILE", help="trust these certificates instead of the system's")


def _add_no_tls(add: Callable[..., object]) -> None:
    add("--no-tls", action="store_true", help="log in without TLS, even to another machine")


def _role(use: OverXmpp) -> str:
    return use.account.partition("@")[0]


def _account(text: str) -> str:
    match = _ACCOUNT.fullmatch(text.strip())
    if not (match and match[1].isprintable()):
        raise argparse.ArgumentTypeError(f"'{text}' is not an account, such as alice@localhost")
    return match[1].lower()


def _address(options: argparse.Namespace, usual_host: str) -> Address:
    named: Address | Url | None = options.connect
    if isinstance(named, Url):
        raise UsageError("the address of an XMPP server is HOST:PORT")
    host, port = (getattr(options, name, None) for name in ("host", "port"))
    if named and (host or port):
        raise UsageError("name the server either with --connect or by host and port")
    return named or Address(host or usual_host, port or USUAL_PORT)


def _take_from_environment(variable: str) -> str | None:
    """Removes it, so that no bot inherits it and prints it into a recording."""
    if variable in os.environ:
        _taken_from_environment[variable] = os.environ.pop(variable)
    return _taken_from_environment.get(variable)


def _login(
    options: argparse.Namespace, name: str, server: Address, usual_password: str | None
) -> Account:
    if not find_spec("scramp"):
        raise Failure('XMPP needs scramp. Install it with: pip install "turnwire[poker]"')
    from_environment = _take_from_environment(PASSWORD_VARIABLE)
    password = options.password or from_environment or usual_password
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
    address: Address | Url,
    options: argparse.Namespace,
    protocol: GameProtocol,
    advice: str,
    log: Log | None = None,
) -> Remote:
    for name in ("seed", "opponent", *([] if protocol.client_picks_seat else ["seat"])):
        if getattr(options, name) is not None:
            raise UsageError(f"--{name} works only with our own engine, not with another server")
    if protocol.xmpp and options.jid and isinstance(address, Address):
        return Remote(xmpp_guest(address, options, protocol.xmpp).connect)
    return Remote(connector(address, options, protocol, advice, log).connect)


def connector(
    server: Address | Url,
    options: argparse.Namespace,
    protocol: GameProtocol,
    advice: str,
    log: Log | None,
) -> Connector:
    """Fills in the address. The log gets its secrets, and the seat's options get the password."""
    url = server if isinstance(server, Url) else None
    names, described = url.placeholders if url else [], protocol.described
    values = {"name": getattr(options, "name", None) or "Bot", "password": "", "n": "1"}
    if unknown := [name for name in names if name not in values]:
        raise UsageError(f"an address cannot have {{{unknown[0]}}}; write {{name}} or {{password}}")
    if described or "password" in names:
        options.password = values["password"] = _take_from_environment(_SERVER_PASSWORD) or ""
    logs_in = described and described.needs_password and hasattr(options, "logic_class")
    if (logs_in or "password" in names) and not values["password"]:
        raise UsageError(f"give the password for {{password}} in the variable {_SERVER_PASSWORD}")
    secrets = [values["password"], *(described.secrets if described else ())]
    if url:
        server = url = url.filled(values)
        fields = protocol.secret_fields
        secrets += url.secrets(lambda key: key in fields or bool(_SECRET_IN_QUERY.search(key)))
        secrets += [quote(secret, safe="") for secret in secrets]  # a server may quote the address
    if log:
        log.secrets = [*log.secrets, *filter(None, secrets)]
    ca_file = getattr(options, "ca_file", None)
    if ca_file:
        if url is None or url.scheme == "ws":
            ways = ", or for XMPP with --jid NAME@DOMAIN" if protocol.xmpp else ""
            raise UsageError(f"--ca-file is for an address that starts with tls:// or wss://{ways}")
        tls.client_context(ca_file)  # so that a wrong file is reported before a client connects
    family = getattr(options, "family", None) or socket.AF_UNSPEC
    limits = common.limits_of(options)
    return Connector(server, options.connect_timeout, advice, limits, ca_file, family)


def xmpp_guest(server: tcp.Address, options: argparse.Namespace, use: OverXmpp) -> "Guest":
    account, host = guest_login(options, use, server)
    from ..net.xmpp.guest import Guest  # needs an extra

    return Guest(account, host, use)
