"""Finds formats, protocols, games and commands by their entry points, and loads them on use."""

import contextlib
import functools
import io
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from turnwire.adapters.game import Game, GameProtocol, SetupError
from turnwire.adapters.rules import GameFamily, Rules, RulesFault
from turnwire.codecs import Codec, Limits
from turnwire.codecs.text import to_text

from .errors import Failure, UsageError, describe
from .formats import Format

ANY = "any"
"""The protocol of a server that has neither a plugin nor a description file."""

RULES_FILES = "TURNWIRE_RULES"
"""The variable that lists the rules files which the user has named, for our child processes."""

_T = TypeVar("_T")
_LARGEST_DESCRIPTION = 1024 * 1024
_HINT = (
    'data that is not a line of JSON in our envelope, {"type": ..., "data": {...}}. Hint: name its '
    "own keys with --type-key and --data-key, and a length prefix or another delimiter with --frame"
)
_NOUNS = {
    "codecs": "format",
    "protocols": "protocol",
    "games": "game",
    "game_families": "family of games",
    "commands": "command",
}
_FILE_NAME = re.compile(r"[^/\\]{1,250}\.py", re.IGNORECASE)

_named_games: dict[str, Game] = {}
"""The games of files and families that the user has named, by the names that peers use."""


def names(group: str) -> list[str]:
    return sorted({point.name for point in _in_group(group)})


def codec(name: str) -> Codec:
    return _typed("codecs", name, Codec)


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
        return _described(stem, _read_description(name), name, over_websocket)
    if _family_of(name):
        found = _served(name, _family_rules(name))
    elif is_rules_file(name):
        found = _file_game(allow_rules_file(name))
    else:
        return installed_game(name)
    _named_games[found.name] = found
    return found


def installed_game(name: str) -> Game:
    """For a name that comes from a peer or a recording, and so must not lead to a file."""
    if name in _named_games:
        return _named_games[name]
    if _family_of(name) or _FILE_NAME.fullmatch(name):
        from turnwire.adapters.rules_game import client_game

        return client_game(name, _rules_if_any)
    plugin = _load("games", name)
    if isinstance(plugin, type) and issubclass(plugin, Rules):
        return _served(name, plugin)
    if not isinstance(plugin, Game):
        raise Failure(f"the plugin for the game {name} is not a Game or a subclass of Rules")
    return plugin


def family(prefix: str) -> GameFamily:
    return _typed("game_families", prefix, GameFamily)


def is_game(word: str) -> bool:
    """Whether a word of a command line has the form of a game's name."""
    is_file = is_description(word) or is_rules_file(word)
    return is_file or word in names("games") or bool(_family_of(word))


def game_choices() -> str:
    families = (f"{prefix}:NAME" for prefix in names("game_families"))
    return f"{', '.join([*names('games'), *families])}, a FILE.py or a FILE.toml"


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(".py")


def allow_rules_file(name: str) -> str:
    """Note that the user has named this file, so that bots may run it too. Returns its path."""
    path = os.path.abspath(name)
    os.environ[RULES_FILES] = os.pathsep.join(dict.fromkeys([path, *_allowed_files()]))
    return path


def is_description(name: str) -> bool:
    return name.lower().endswith(".toml")


def any_protocol(table: Mapping[str, Any], over_websocket: bool = False) -> GameProtocol:
    """`table` is as much of a description as the flags give."""
    return _described(ANY, table, "the flags", over_websocket, _HINT).protocol


def recorded_protocol(header: Mapping[str, Any], named: str | None, source: str) -> GameProtocol:
    """The protocol that the user has `named`, or else the one that a recording's header gives."""
    over_websocket, name = header.get("transport") == "websocket", header.get("protocol")
    if named and not (named == name == ANY):
        return protocol(named, over_websocket)
    if not isinstance(name, str):
        raise Failure(f"the header of {source} names no protocol; use --protocol")
    if "description" in header:
        place = f"the description in {source}"
        return _described(name, header["description"], place, over_websocket).protocol
    if name == ANY:
        return protocol(ANY, over_websocket)
    return _installed_protocol(name)


def command(name: str) -> Callable[[Sequence[str]], int]:
    run: Callable[[Sequence[str]], int] = _load("commands", name)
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
    found = _typed("protocols", name, GameProtocol)
    return found.with_rules(_find_rules) if found.with_rules else found


def _family_of(name: str) -> str | None:
    prefix, colon, _ = name.partition(":")
    return prefix if colon and prefix in names("game_families") else None


def _family_rules(name: str) -> type[Rules]:
    prefix, _, member = name.partition(":")
    try:
        return family(prefix).rules(member)
    except SetupError as error:
        raise UsageError(f"{name} cannot be served: {error}") from None


def _allowed_files() -> list[str]:
    return list(filter(None, os.environ.get(RULES_FILES, "").split(os.pathsep)))


def _find_rules(name: str) -> type[Rules] | None:
    """By a name from a peer or a recording. It can only choose among the user's files."""
    if _family_of(name):
        return _family_rules(name)
    if name in names("games"):
        return installed_game(name).rules
    path = next((path for path in _allowed_files() if os.path.basename(path) == name), None)
    return _file_game(os.path.abspath(path)).rules if path else None


def _rules_if_any(name: str) -> type[Rules] | None:
    try:
        return _find_rules(name)
    except Failure:  # a bot can play without them
        return None


def _file_game(path: str) -> Game:
    try:
        return _game_in(path, Path(path).read_bytes())
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None


@functools.lru_cache(maxsize=8)
def _game_in(path: str, content: bytes) -> Game:
    """Runs the file once, however often a command looks its game up."""
    from turnwire.adapters.rules_game.file import rules_in

    with _reporting_faults():
        return replace(_served(os.path.basename(path), rules_in(path, content)), file=path)


@functools.lru_cache(maxsize=32)
def _served(name: str, rules: type[Rules]) -> Game:
    from turnwire.adapters.rules_game import served_game

    with _reporting_faults():
        return served_game(name, rules)


@contextlib.contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except RulesFault as fault:
        raise Failure(str(fault)) from None


def _read_description(path: str) -> dict[str, Any]:
    import tomllib

    try:
        with open(path, "rb") as file:
            content = file.read(_LARGEST_DESCRIPTION + 1)
        if len(content) > _LARGEST_DESCRIPTION:
            raise UsageError(f"{path} is over the limit of {_LARGEST_DESCRIPTION} bytes")
        return tomllib.loads(io.StringIO(to_text(content), newline=None).read())
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{path} is not valid TOML: {error}. Write each text, and each key that holds more "
            'than letters, digits, _ and -, in plain "quotes"'
        ) from None


def _described(
    name: str, table: object, place: str, over_websocket: bool, hint: str | None = None
) -> Game:
    from turnwire.adapters.described import DescriptionError, described_game

    try:
        return described_game(name, table, over_websocket, hint)
    except DescriptionError as error:
        raise UsageError(f"{place}: {error}") from None


def _working(load: Callable[[str], _T], group: str) -> list[_T]:
    found = []
    for name in names(group):
        with contextlib.suppress(Failure):  # whoever asks for that one is told what is wrong
            found.append(load(name))
    return found


@functools.cache
def _in_group(group: str) -> list[metadata.EntryPoint]:
    return list(metadata.entry_points(group=f"turnwire.{group}"))


def _typed(group: str, name: str, expected: type[_T]) -> _T:
    plugin = _load(group, name)
    if not isinstance(plugin, expected):
        raise Failure(f"the plugin for the {_NOUNS[group]} {name} is not a {expected.__name__}")
    return plugin


def _load(group: str, name: str) -> Any:
    noun = _NOUNS[group]
    points = {point.value: point for point in _in_group(group) if point.name == name}
    if not points:
        others = f", {ANY} or a FILE.toml" if group == "protocols" else ""
        choices = game_choices() if group == "games" else ", ".join(names(group)) + others
        raise UsageError(f"there is no {noun} '{name}'; choose from {choices}")
    if len(points) > 1:
        raise Failure(f"several plugins claim the {noun} {name}: {', '.join(sorted(points))}")
    try:
        return points.popitem()[1].load()
    except Exception as error:
        raise Failure(f"the plugin for the {noun} {name} is broken: {error!r}") from error
