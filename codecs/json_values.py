"""Reads and writes JSON values within the limits, for `json` and for JSON inside other formats."""

import json
from typing import Any

import msgspec

from .contract import Limits, Unreadable


def load(text: str, limits: Limits, depth: int = 0) -> Any:
    """Read a value that stands `depth` levels deep in its message."""
    value = parse(text, limits)
    check_depth(value, limits, depth)
    return value


def parse(text: str, limits: Limits) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise Unreadable(str(error)) from None
    except RecursionError:
        limits.check_depth(limits.depth + 1)


def check_depth(value: Any, limits: Limits, depth: int) -> None:
    if isinstance(value, dict | list):
        limits.check_depth(depth + 1)
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, limits, depth + 1)


def refuse_repeated_keys(text: str) -> None:
    """JSON readers keep the last of two equal keys, which would silently change a move."""

    def check(pairs: list[tuple[str, Any]]) -> None:
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise Unreadable(f"the key {key!r} is there twice; use a list")
            seen.add(key)

    json.loads(text, object_pairs_hook=check)


def dump(value: Any) -> str:
    """ASCII only, so that it fits wherever a format forbids some characters."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
