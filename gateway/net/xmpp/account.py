"""The settings of an XMPP account. Unlike `login`, this needs no optional library."""

import socket
from dataclasses import dataclass, field

from turnwire.codecs import Limits

from ..tcp import Address

USUAL_PORT = 5222

PASSWORD_VARIABLE = "TURNWIRE_XMPP_PASSWORD"


@dataclass(frozen=True, kw_only=True)
class Account:
    """Who logs in where, and how."""

    name: str
    """As in `alice@example.org`."""

    password: str = field(repr=False)
    server: Address
    patience: float
    """Seconds for connecting, and again for logging in."""

    limits: Limits
    family: socket.AddressFamily = socket.AF_UNSPEC
    ca_file: str | None = None
    without_tls: bool = False

    @property
    def domain(self) -> str:
        return self.name.partition("@")[2]

    def describe_loss(self, cause: object) -> str:
        return f"lost the XMPP server at {self.server}: {cause}"
