"""Reading command lines."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from turnwire.adapters.options import whole_number

from ..errors import UsageError
from ..files import write_lines
from ..net.tcp import Address
from ..net.url import Url


class Parser(argparse.ArgumentParser):
    """An argument parser that raises UsageError, and takes a bot's command after `--`."""

    def __init__(self, prog: str, description: str, usage: str, add_help: bool = True) -> None:
        # No abbreviations: a flag added later must not break a command that works today.
        super().__init__(prog, usage, description, add_help=add_help, allow_abbrev=False)

    def print_help(self, file: object = None) -> None:
        write_lines(self.format_help().splitlines())

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See: {self.prog} --help")

    def parse_with_bot(self, arguments: Sequence[str]) -> argparse.Namespace:
        """All after `--` is the bot's command, which becomes `bot`."""
        ours, bot = split_at_dashes(arguments)
        options, unknown = self.parse_known_args(ours)
        if unknown:
            advice = "" if unknown[0].startswith("-") else " (a bot's command goes after --)"
            self.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
        if bot == []:
            self.error("the bot's command is missing after --")
        options.bot = bot
        return options


def split_at_dashes(arguments: Sequence[str]) -> tuple[list[str], list[str] | None]:
    words = list(arguments)
    if "--" not in words:
        return words, None
    return words[: words.index("--")], words[words.index("--") + 1 :]


server_port = whole_number(1, 65535, "port")


def listen_address(text: str) -> Address:
    host, _, port = text.rpartition(":")
    return Address(host.strip("[]") or None, whole_number(0, 65535, "port")(port))


def server_address(text: str) -> Address:
    host, _, port = text.rpartition(":")
    if not port.strip().isdigit():
        raise argparse.ArgumentTypeError(f"'{text}' has no port; write HOST:PORT")
    return Address(host.strip("[]") or None, server_port(port))


def server_url(text: str) -> Address | Url:
    """HOST:PORT, or an address that starts with tls://, ws:// or wss://."""
    try:
        if re.search("[/?@]", text):
            return Url.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return server_address(text)
