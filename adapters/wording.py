"""Phrases for reports: where two messages differ, and a count with its noun."""

import itertools
from collections.abc import Callable
from typing import Any

from turnwire.codecs import Message, json_values
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import same

Fits = Callable[[str, Any, Any], bool]
"""Whether a value found under a key will do for the one expected."""

_ABSENT = object()


def _is_same(key: str, expected: Any, found: Any) -> bool:
    return same(expected, found)


def first_difference(expected: Message, found: Message, fits: Fits = _is_same) -> str | None:
    """Such as `state/sheep[3]/node is 7, not 9`. Envelopes and indentation do not count."""
    if expected.type != found.type:
        return f"it is {found.type}, not {expected.type}"
    return _in_message(expected, found, expected.type, fits)


def _in_message(expected: Message, found: Message, path: str, fits: Fits) -> str | None:
    if fault := _in_value(_fields(expected), _fields(found), path, expected.type, fits):
        return fault
    seen: dict[str, int] = {}
    for ours, theirs in itertools.zip_longest(expected.lines, found.lines):
        if ours is None or theirs is None or ours.type != theirs.type:
            has, lacks = (line.type if line else "nothing more" for line in (theirs, ours))
            return f"{path} has {has} where {lacks} belongs"
        index = seen[ours.type] = seen.get(ours.type, -1) + 1
        if (fits is not _is_same or ours != theirs) and (
            fault := _in_message(ours, theirs, f"{path}/{ours.type}[{index}]", fits)
        ):
            return fault
    return None


def _fields(message: Message) -> dict[str, Any]:
    text = message.data.get(TEXT)
    if isinstance(text, str) and not text.strip():
        return {key: value for key, value in message.data.items() if key != TEXT}
    return message.data


def _in_value(expected: Any, found: Any, path: str, key: str, fits: Fits) -> str | None:
    if isinstance(expected, dict) and isinstance(found, dict):
        faults = (
            _in_value(
                expected.get(name, _ABSENT),
                found.get(name, _ABSENT),
                path if name == TEXT else f"{path}/{name}",
                key if name == TEXT else name,
                fits,
            )
            for name in {**expected, **found}
        )
    elif isinstance(expected, list) and isinstance(found, list):
        pairs = enumerate(itertools.zip_longest(expected, found, fillvalue=_ABSENT))
        faults = (_in_value(*pair, f"{path}[{index}]", key, fits) for index, pair in pairs)
    elif _ABSENT not in (expected, found) and fits(key, expected, found):
        return None
    else:
        return f"{path} is {_quote(found)}, not {_quote(expected)}"
    return next(filter(None, faults), None)


def _quote(value: Any) -> str:
    if value is _ABSENT:
        return "absent"
    text = value if isinstance(value, str) and value.isalnum() else json_values.dump(value)
    return shortened(text)


def shortened(text: str) -> str:
    return text if len(text) <= 80 else text[:80] + "..."


def on_one_line(text: str) -> str:
    """The 2011 server writes a line break as a backslash and an n."""
    return " ".join(text.replace("\\n", " ").split())


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
