"""Turns the name of a format, protocol, game or command into the thing itself.

`entry_points` has what is installed. `descriptions` and `rules_classes` make games of what users
write in place of a plugin. `trial` keeps a game that would crash out of this process.
"""

import contextlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from turnwire.adapters.game import Game, GameProtocol
from turnwire.adapters.rules import Rules
from turnwire.codecs import Codec, Limits

from ..errors import Failure, UsageError
from ..formats import Format
from .descriptions import ANY, any_protocol, described, is_description, read_description
from .entry_points import game_choices, load, load_as, names
from .rules_classes import (
    allow_rules_file,
    allowed_file,
    family,
    family_of,
    family_rules,
    file_game,
    is_rules_file,
    served,
)

__all__ = [
    "ANY",
    "allow_rules_file",
    "any_protocol",
    "codec",
    "command",
    "family",
    "format",
    "game",
    "game_choices",
    "games_with_engines",
    "installed_game",
    "is_description",
    "is_game",
    "is_rules_file",
    "names",
    "protocol",
    "protocol_speaking",
    "protocol_with_traffic_log",
    "recorded_protocol",
]

_T = TypeVar("_T")
_FILE_NAME = re.compile(r"[^/\\]{1,250}\.py", re.IGNORECASE)

_named_games: dict[str, Game] = {}
"""The games of files and families that the user has named, by the names that peers use."""


def codec(name: str) -> Codec:
    return load_as("codecs", name, Codec)


def protocol(name: str, over_websocket: bool = False) -> GameProtocol:
    """An installed protocol, `any`, or that of a description file or a `Rules` class."""
    if name == ANY:
        return any_protocol({}, over_websocket)
    if name not in names("protocols") and is_game(name):
        found = game(name, over_websocket)
        if found.protocol.described or found.rules:
            return found.protocol
    return _installed_protocol(name)


def game(name: str, over_websocket: bool = False) -> Game:
    """The game that a user names: an installed one, `PREFIX:NAME`, or a file."""
    if is_description(name):
        stem = os.path.splitext(os.path.basename(name))[0]
        return described(stem, read_description(name), name, over_websocket)
    if family_of(name):
        found = served(name, family_rules(name))
    elif is_rules_file(name):
        found = file_game(allow_rules_file(name))
    else:
        return installed_game(name)
    _named_games[found.name] = found
    return found


def installed_game(name: str) -> Game:
    """For a name that comes from a peer or a recording, and so must not lead to a file."""
    if name in _named_games:
        return _named_games[name]
    if family_of(name) or _FILE_NAME.fullmatch(name):
        from turnwire.adapters.rules_game import client_game

        return client_game(name, _rules_if_any)
    plugin = load("games", name)
    if isinstance(plugin, type) and issubclass(plugin, Rules):
        return served(name, plugin)
    if not isinstance(plugin, Game):
        raise Failure(f"the plugin for the game {name} is not a Game or a subclass of Rules")
    return plugin


def is_game(word: str) -> bool:
    """Whether a word of a command line has the form of a game's name."""
    is_file = is_description(word) or is_rules_file(word)
    return is_file or word in names("games") or bool(family_of(word))


def recorded_protocol(header: Mapping[str, Any], named: str | None, source: str) -> GameProtocol:
    """The protocol that the user has `named`, or else the one that a recording's header gives."""
    over_websocket, name = header.get("transport") == "websocket", header.get("protocol")
    if named and not (named == name == ANY):
        return protocol(named, over_websocket)
    if not isinstance(name, str):
        raise Failure(f"the header of {source} names no protocol; use --protocol")
    if "description" in header:
        place = f"the description in {source}"
        return described(name, header["description"], place, over_websocket).protocol
    if name == ANY:
        return protocol(ANY, over_websocket)
    return _installed_protocol(name)


def command(name: str) -> Callable[[Sequence[str]], int]:
    run: Callable[[Sequence[str]], int] = load("commands", name)
    return run


def format(name: str, protocol: GameProtocol, limits: Limits) -> Format:
    name = protocol.native_format if name == "native" else name
    if protocol.described and name == protocol.native_format:
        return Format(name, protocol.described.codec, limits)
    found = codec(name)
    if found.only_for not in (None, protocol.name):
        raise UsageError(
            f"the format {name} can express only {found.only_for}, not {protocol.name}"
        )
    return Format(name, found, limits)


def protocol_with_traffic_log() -> GameProtocol:
    found = [p for p in _working(protocol, "protocols") if p.prints_traffic]
    if len(found) != 1:
        raise UsageError("name the protocol of this traffic log with --protocol")
    return found[0]


def protocol_speaking(format: str) -> GameProtocol:
    """The only protocol with this native format, for a file that does not name its protocol."""
    found = [p for p in _working(protocol, "protocols") if p.native_format == format]
    if len(found) != 1:
        raise UsageError(f"name the protocol of this {format} with --protocol")
    return found[0]


def games_with_engines() -> list[str]:
    return [found.name for found in _working(game, "games") if found.host]


def _installed_protocol(name: str) -> GameProtocol:
    found = load_as("protocols", name, GameProtocol)
    return found.with_rules(_find_rules) if found.with_rules else found


def _find_rules(name: str) -> type[Rules] | None:
    """By a name from a peer or a recording. It can only choose among the user's files."""
    if family_of(name):
        return family_rules(name)
    if name in names("games"):
        return installed_game(name).rules
    path = allowed_file(name)
    return file_game(path).rules if path else None


def _rules_if_any(name: str) -> type[Rules] | None:
    try:
        return _find_rules(name)
    except Failure:  # a bot can play without them
        return None


def _working(find: Callable[[str], _T], group: str) -> list[_T]:
    found = []
    for name in names(group):
        with contextlib.suppress(Failure):  # whoever asks for that one is told what is wrong
            found.append(find(name))
    return found
