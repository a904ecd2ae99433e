"""The bots that take part in a match: their names, and what their commands stand for."""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from turnwire.adapters.game import Game, Player

from .. import plugins
from ..errors import UsageError
from ..process.launch import split_command

_RANDOM, _GREEDY = "builtin:random", "builtin:greedy"
_PREFIX = re.compile(r"\s*([a-z]{2,}):(.*)", re.DOTALL)  # one letter is a drive
_STARTS_THE_GATEWAY = re.compile(
    rb"(?im)^(?![ \t]*(#|::|rem ))[^\n]*\b(xml_proxy|commands\.packed)\b[^\n]*(\$@|%\*)"
)


class Problem(Struct, frozen=True):
    """Why a bot is skipped. The first release kept no reason."""

    reason: str = "it failed its trial start"
    details: tuple[str, ...] = ()
    """Lines that may hold paths, commands or the bot's stderr."""

    def __str__(self) -> str:
        return ": ".join([self.reason, *self.details[-1:]])


class Entrant(Struct, frozen=True):
    name: str
    command: str
    folder: str | None = None
    move_time: float | None = None
    """Its own limit, in place of the match's."""

    problem: Problem | None = None

    def is_among(self, others: Sequence["Entrant"]) -> bool:
        """Whatever problem was found with either."""
        return any(replace(other, problem=self.problem) == self for other in others)


RANDOM_BOT = Entrant(_RANDOM, _RANDOM)


class Program(NamedTuple):
    """The command of a bot that is not built in."""

    words: list[str]
    is_client: bool
    """Whether it speaks the server's own protocol."""

    @property
    def looks_like_client(self) -> bool:
        """Whether it names one of the files with which contest clients are usually started."""
        names = [os.path.basename(word) for word in self.words]
        usual = ("start.sh", "start.bat", "logic.py", "xml_proxy")
        return any(name in usual or name.endswith(".jar") for name in names)

    def recognised_in(self, folder: str) -> "Program":
        """A script that passes its arguments to the gateway is a client, also without a prefix."""
        for script in (word for word in self.words[:2] if word.endswith((".sh", ".bat"))):
            with contextlib.suppress(OSError, ValueError):
                if _STARTS_THE_GATEWAY.search(Path(folder, script).read_bytes()):
                    return self._replace(is_client=True)
        return self

    def with_arguments(self, arguments: Sequence[str]) -> list[str]:
        """They go at the end, except that all after xml_proxy's `--` belongs to its bot."""
        end = self.words.index("--") if "--" in self.words else 0
        if not any("xml_proxy" in os.path.basename(word) for word in self.words[:end]):
            end = len(self.words)
        return [*self.words[:end], *arguments, *self.words[end:]]


def read_command(command: str, game: Game) -> Player | Program:
    prefixed = _PREFIX.fullmatch(command)
    prefix, rest = prefixed.groups() if prefixed else ("", command)
    if prefix == "builtin":
        builtins: dict[str, Player] = {_RANDOM: lambda state, moves, random: random.choice(moves)}
        builtins |= {_GREEDY: game.greedy} if game.greedy else {}
        builtins |= {f"builtin:{name}": player for name, player in game.more_players.items()}
        if command.strip() not in builtins:
            raise UsageError(f"{game.name} has no {command}, only {' and '.join(builtins)}")
        return builtins[command.strip()]
    if prefix not in plugins.names("protocols"):
        return Program(split_command(command), is_client=False)
    if prefix != game.protocol.name:
        raise UsageError(f"a {prefix} client cannot play {game.name}")
    if not game.protocol.client_arguments:
        raise UsageError(f"a match cannot start {prefix} clients; use a bot that reads lines")
    return Program(split_command(rest), is_client=True)


def line_up(entrants: Sequence[Entrant], seats: int) -> list[Entrant]:
    """Fill empty seats with random bots, and number the bots that share a name."""
    named: dict[str, Entrant] = {}
    for entrant in [*entrants, *[RANDOM_BOT] * (seats - len(entrants))]:
        name, copies = entrant.name, 1
        while name in named:
            copies += 1
            name = f"{entrant.name} ({copies})"
        named[name] = replace(entrant, name=name)
    return list(named.values())
