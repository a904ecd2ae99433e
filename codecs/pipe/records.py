"""The fields of one line, put together as a nested record."""

from collections.abc import Sequence
from typing import Any

from ..dotted import Field
from ..shapes import Shape


class _Built(dict[str, Any]):
    """A record made from dotted keys, as opposed to one that was given as JSON."""


def nest(fields: Sequence[Field], shape: Shape) -> dict[str, Any] | None:
    """None if a record cannot say it: a key repeats, or returns to an unknown element."""
    root = _Built()
    previous: Sequence[str] = ()
    for path, value in fields:
        record, inner = root, shape
        for level, name in enumerate(path[:-1], 1):
            inner = inner.child(name)
            if name in record and not inner.is_container and path[:level] != previous[:level]:
                return None
            record = record.setdefault(name, _Built())
            if not isinstance(record, _Built):
                return None
        if path[-1] in record:
            return None
        record[path[-1]] = value
        previous = path
    return {key: _finished(value, shape.child(key)) for key, value in root.items()}


def _finished(value: Any, shape: Shape) -> Any:
    if not isinstance(value, _Built):
        return value
    record = {key: _finished(item, shape.child(key)) for key, item in value.items()}
    indexes = [str(index) for index in range(len(record))]
    if shape.kind == "list" and record.keys() == set(indexes):
        return [record[index] for index in indexes]
    return record
