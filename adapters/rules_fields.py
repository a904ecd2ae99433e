"""A dataclass as JSON values and back, as a `Rules` position travels to a Python bot."""

import contextlib
import dataclasses
from collections.abc import Mapping, Set
from typing import Any, TypeVar

import msgspec

_T = TypeVar("_T")
_SCALARS = (str, int, float, bool, type(None))


def to_fields(position: object) -> dict[str, Any]:
    """Raises TypeError for a value that JSON cannot hold."""
    return msgspec.json.decode(msgspec.json.encode(_plain(position)), type=dict[str, Any])


def from_fields(kind: type[_T], fields: dict[str, Any]) -> _T:
    """The annotations say what is a tuple, a set or an enum. Raises ValueError."""
    return msgspec.convert(_with_tuple_keys(fields), kind, str_keys=True)


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {_key(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Set):  # its own order differs from one run of Python to the next
        return sorted(map(_plain, value), key=msgspec.json.encode)
    if dataclasses.is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    return value


def _key(key: object) -> object:
    """A square such as (3, 4) becomes the text `[3,4]`."""
    return msgspec.json.encode(key).decode() if isinstance(key, tuple) else key


def _with_tuple_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_tuple_keys(item) for item in value]
    if isinstance(value, dict):
        return {_read_key(key): _with_tuple_keys(item) for key, item in value.items()}
    return value


def _read_key(key: str) -> object:
    if key.startswith("["):
        with contextlib.suppress(msgspec.DecodeError):
            return _as_tuple(msgspec.json.decode(key))
    return key


def _as_tuple(value: object) -> object:
    return tuple(map(_as_tuple, value)) if isinstance(value, list) else value
