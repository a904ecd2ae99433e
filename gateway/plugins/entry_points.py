"""Finds installed plugins by their entry points, and loads them on use."""

import functools
from importlib import metadata
from typing import Any, TypeVar

from ..errors import Failure, UsageError
from .descriptions import ANY

_T = TypeVar("_T")
_NOUNS = {
    "codecs": "format",
    "protocols": "protocol",
    "games": "game",
    "game_families": "family of games",
    "commands": "command",
}


def names(group: str) -> list[str]:
    return sorted({point.name for point in _in_group(group)})


def game_choices() -> str:
    families = (f"{prefix}:NAME" for prefix in names("game_families"))
    return f"{', '.join([*names('games'), *families])}, a FILE.py or a FILE.toml"


def load_as(group: str, name: str, expected: type[_T]) -> _T:
    plugin = load(group, name)
    if not isinstance(plugin, expected):
        raise Failure(f"the plugin for the {_NOUNS[group]} {name} is not a {expected.__name__}")
    return plugin


def load(group: str, name: str) -> Any:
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


@functools.cache
def _in_group(group: str) -> list[metadata.EntryPoint]:
    return list(metadata.entry_points(group=f"turnwire.{group}"))
