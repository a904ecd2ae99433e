"""Finds formats, protocols, games and commands by their entry points, and loads them on use."""

import contextlib
import functools
import io
import os
from collections.abc import Callable, Mapping, Sequence
from importlib import metadata
from typing import Any, TypeVar

from turnwire.adapters.game import Game, GameProtocol
from turnwire.codecs import Codec, Limits
from turnwire.codecs.text import to_text

from .errors import Failure, UsageError, describe
from .formats import Format

ANY = "any"
"""The protocol of a server that has neither a plugin nor a description file."""

_T = TypeVar("_T")
_LARGEST_DESCRIPTION = 1024 * 1024
_HINT = (
    'what is not a line of JSON in our envelope, {"type": ..., "data": {...}}. Hint: name its own '
    "keys with --type-key and --data-key, and a length prefix or another delimiter with --frame"
)
_NOUNS = {"codecs": "format", "protocols": "protocol", "games": "game", "commands": "command"}


def names(group: str) -> list[str]:
    return sorted({point.name for point in _in_group(group)})


def codec(name: str) -> Codec:
    return _typed("codecs", name, Codec)


def protocol(name: str, over_websocket: bool = False) -> GameProtocol:
    """An installed protocol, `any`, or the one that a description file gives."""
    if name == ANY:
        return any_protocol({}, over_websocket)
    if is_description(name):
        return game(name, over_websocket).protocol
    return _typed("protocols", name, GameProtocol)


def game(name: str, over_websocket: bool = False) -> Game:
    """The game that a user names: an installed one, or a description file."""
    if is_description(name):
        stem = os.path.splitext(os.path.basename(name))[0]
        return _described(stem, _read_description(name), name, over_websocket)
    return installed_game(name)


def installed_game(name: str) -> Game:
    """For a name that comes from a peer or a recording, and so must not lead to a file."""
    return _typed("games", name, Game)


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
    return protocol(ANY, over_websocket) if name == ANY else _typed("protocols", name, GameProtocol)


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
        others = {"protocols": f", {ANY} or a FILE.toml", "games": ", or a FILE.toml"}
        choices = ", ".join(names(group)) + others.get(group, "")
        raise UsageError(f"there is no {noun} '{name}'; choose from {choices}")
    if len(points) > 1:
        raise Failure(f"several plugins claim the {noun} {name}: {', '.join(sorted(points))}")
    try:
        return points.popitem()[1].load()
    except Exception as error:
        raise Failure(f"the plugin for the {noun} {name} is broken: {error!r}") from error
