"""The flags that describe a server of the protocol `any`, in place of a description file."""

import argparse

from .. import plugins
from ..errors import UsageError
from .arguments import Parser

SYNTAXES = ("json", "xml", "pipe")
_FLAGS = {
    "type": ("--type-key", "KEY", "the JSON key of a message's type; * if it is the only key"),
    "data": ("--data-key", "KEY", "the JSON key of its fields (none: they are beside the type)"),
    "frame": ("--frame", "FRAME", "a delimiter (\\n), none, or u16be, u32be, u32le, decimal:"),
    "root": ("--root", "NAME", "the root of an XML stream (the one that the server opens)"),
}


def add_flags(parser: Parser) -> None:
    add = parser.add_argument_group(f"for the protocol {plugins.ANY}").add_argument
    for key, (flag, metavar, purpose) in _FLAGS.items():
        add(flag, dest=f"any_{key}", metavar=metavar, help=purpose)


def table(options: argparse.Namespace, protocol: str) -> dict[str, str]:
    """The description that the flags stand for."""
    given = {key: text for key in _FLAGS if (text := getattr(options, f"any_{key}")) is not None}
    if given and protocol != plugins.ANY:
        key = next(iter(given))
        advice = f"; write {key} into the file" if plugins.is_description(protocol) else ""
        raise UsageError(f"{_FLAGS[key][0]} is only for the protocol {plugins.ANY}{advice}")
    return given
