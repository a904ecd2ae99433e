"""Finds formats, protocols, games and commands by their entry points, and loads them on use."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Any, TypeVar

from turnwire.adapters.game import Game, GameProtocol
from turnwire.codecs import Codec, Limits

from .errors import Failure, UsageError
from .formats import Format

_T = TypeVar("_T")
_NOUNS = {"codecs": "format", "protocols": "protocol", "games": "game", "commands": "command"}


def names(group: str) -> list[str]:
    return sorted({point.name for point in _in_group(group)})


def codec(name: str) -> Codec:
    return _typed("codecs", name, Codec)


def protocol(name: str) -> GameProtocol:
    return _typed("protocols", name, GameProtocol)


def game(name: str) -> Game:
    return _typed("games", name, Game)


def command(name: str) -> Callable[[Sequence[str]], int]:
    run: Callable[[Sequence[str]], int] = _load("commands", name)
    return run


def format(name: str, protocol: GameProtocol, limits: Limits) -> Format:
    name = protocol.native_format if name == "native" else name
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
        raise UsageError(f"there is no {noun} '{name}'; choose from {', '.join(names(group))}")
    if len(points) > 1:
        raise Failure(f"several plugins claim the {noun} {name}: {', '.join(sorted(points))}")
    try:
        return points.popitem()[1].load()
    except Exception as error:
        raise Failure(f"the plugin for the {noun} {name} is broken: {error!r}") from error
