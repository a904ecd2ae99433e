"""How a protocol asks the gateway to carry its native lines as XMPP chat messages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from .host import HostAction

AUDIENCE = "audience"
"""The seat that `Host.opened` is given for the audience's account."""

Setting = Literal["account", "password", "audience", "host", "port"]


@dataclass(frozen=True, kw_only=True)
class OverXmpp:
    """The host has an account. Each account that writes to it is a connection, and its `peer`."""

    account: str
    """The host's usual account. The part before the @ is what users call the host."""

    password: str
    flags: Mapping[Setting, Sequence[str]]
    """How `turnwire serve` spells the settings of the host's login."""

    unsigned: Callable[[str, str], str]
    """From a client's line and its account to the body, as a stanza names its sender anyway."""


@runtime_checkable
class WaitingHost(Protocol):
    """A host whose clock runs before anybody has connected."""

    def started(self) -> Sequence[HostAction]: ...
