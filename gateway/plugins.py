"""Finds formats, protocols, games and commands by their entry points, and loads them on use."""

import functools
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Any, TypeVar

from turnwire.adapters.plugins import Game, GameProtocol
from turnwire.codecs import Codec

from .errors import Failure, UsageError

_T = TypeVar("_T")
_NOUNS = {"codecs": "format", "protocols": "protocol", "games": "game", "commands": "command"}


def names(group: str) -> list[str]:
    return sorted(_installed().select(group=f"turnwire.{group}").names)


def codec(name: str) -> Codec:
    return _typed("codecs", name, Codec)


def protocol(name: str) -> GameProtocol:
    return _typed("protocols", name, GameProtocol)


def game(name: str) -> Game:
    return _typed("games", name, Game)


def command(name: str) -> Callable[[Sequence[str]], int]:
    run: Callable[[Sequence[str]], int] = _load("commands", name)
    return run


def games_with_engines() -> list[str]:
    found = []
    for name in names("games"):
        try:
            if game(name).host:
                found.append(name)
        except Failure:
            continue  # whoever asks for that game is told what is wrong with it
    return found


@functools.cache
def _installed() -> metadata.EntryPoints:
    return metadata.EntryPoints(
        point for distribution in metadata.distributions() for point in distribution.entry_points
    )


def _typed(group: str, name: str, expected: type[_T]) -> _T:
    plugin = _load(group, name)
    if not isinstance(plugin, expected):
        raise Failure(f"the plugin for the {_NOUNS[group]} {name} is no {expected.__name__}")
    return plugin


def _load(group: str, name: str) -> Any:
    noun = _NOUNS[group]
    points = {p.value: p for p in _installed().select(group=f"turnwire.{group}", name=name)}
    if not points:
        raise UsageError(f"there is no {noun} '{name}'; choose from {', '.join(names(group))}")
    if len(points) > 1:
        raise Failure(f"several plugins claim the {noun} {name}: {', '.join(sorted(points))}")
    try:
        return points.popitem()[1].load()
    except Exception as error:
        raise Failure(f"the plugin for the {noun} {name} is broken: {error!r}") from error
