"""The dealer's options."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from turnwire.engines.poker.cards import MOST_PLAYERS
from turnwire.engines.poker.tournament import Structure

from ..game import OverXmpp
from ..options import seconds, whole_number

USUAL_WAIT = 5.0
RULE_OPTIONS = tuple(field.name for field in fields(Structure))
PLAIN_NAME = re.compile(r"[\w.@+-]{1,64}")
XMPP = OverXmpp(
    account="dealer@pokerchat",
    password="password",
    flags={
        "account": ("-d", "--dealerjid"),
        "password": ("-p", "--dealerpwd"),
        "audience": ("-a", "--audiencejid"),
        "host": ("-o", "--domain"),
        "port": ("-r", "--port"),
    },
    unsigned=lambda line, account: "JOIN" if line == f"JOIN {account}" else line,
)
_USUAL_PLAYERS = 2
_MOST = 10**7


def seats_with(options: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(f"P{n + 1}" for n in range(options.get("players") or _USUAL_PLAYERS))


def structure_of(options: Mapping[str, Any]) -> Structure:
    return Structure(**{name: options[name] for name in RULE_OPTIONS if options.get(name)})


def add_seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("--name", type=_name, help="the player's name over plain lines (bot)")


def add_host_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the tournament").add_argument

    def add_rule(*flags: str, least: int = 1, default: int, help: str) -> None:
        count = whole_number(least, _MOST, "whole number")
        add(*flags, type=count, default=default, metavar="N", help=help)

    add_rule("-c", "--chips", default=Structure.chips, help="each player's stack (%(default)s)")
    add_rule(
        "--hands", default=Structure.hands, help="after so many, most chips wins (%(default)s)"
    )
    add_rule("--blinds", least=0, default=Structure.blinds, help="the first small blind (none)")
    add_rule(
        "--double-every",
        default=Structure.double_every,
        help="hands until blinds double (%(default)s)",
    )
    add(
        "--players",
        type=whole_number(2, MOST_PLAYERS, "whole number"),
        metavar="N",
        help=f"begin once so many have joined (play: {_USUAL_PLAYERS}; serve: all who come)",
    )
    add(
        *("-w", "--wait"),
        type=seconds,
        metavar="SECONDS",
        help=f"how long serve waits for players ({USUAL_WAIT:g})",
    )


def _name(text: str) -> str:
    if not PLAIN_NAME.fullmatch(text):
        raise ArgumentTypeError(f"'{text}' is not a name of up to 64 letters, digits and . @ + - _")
    return text
