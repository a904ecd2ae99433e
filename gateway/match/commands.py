"""What a bot's command stands for."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from turnwire.adapters.game import Game, Player

from .. import plugins
from ..errors import UsageError
from ..process.launch import split_command
from .plan import GREEDY, RANDOM
from .players import any_move

_PREFIX = re.compile(r"\s*([a-z]{2,}):(.*)", re.DOTALL)  # one letter is a drive


class Launch(NamedTuple):
    words: list[str]
    is_client: bool
    """Whether it speaks the server's own protocol."""

    def with_arguments(self, arguments: Sequence[str]) -> list[str]:
        """At the end, except that all after our own xml_proxy's `--` belongs to its bot."""
        end = self.words.index("--") if "--" in self.words else 0
        if not any("xml_proxy" in os.path.basename(word) for word in self.words[:end]):
            end = len(self.words)
        return [*self.words[:end], *arguments, *self.words[end:]]


def read_command(command: str, game: Game) -> Player | Launch:
    prefixed = _PREFIX.fullmatch(command)
    prefix, rest = prefixed.groups() if prefixed else ("", command)
    if prefix == "builtin":
        builtins = {RANDOM: any_move} | ({GREEDY: game.greedy} if game.greedy else {})
        if command.strip() not in builtins:
            raise UsageError(f"{game.name} has no {command}, only {' and '.join(builtins)}")
        return builtins[command.strip()]
    if prefix not in plugins.names("protocols"):
        return Launch(split_command(command), is_client=False)
    if prefix != game.protocol.name:
        raise UsageError(f"a {prefix} client cannot play {game.name}")
    if not game.protocol.client_arguments:
        raise UsageError(f"a match cannot start {prefix} clients; use a bot that reads lines")
    return Launch(split_command(rest), is_client=True)
