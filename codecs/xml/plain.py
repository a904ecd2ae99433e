"""A short cut for writing a message of words and numbers only, as moves and states are."""

import functools
import re

from ..message import TEXT, Message
from .elements import is_name
from .fields import ENVELOPE, WAY_OUT

_is_plain = re.compile(r"[A-Za-z0-9_.:-]*").fullmatch


class _NotPlain(Exception):
    pass


def write_plain(message: Message) -> str | None:
    """For a catalogue that types no fields: what the long way would write, or None."""
    values: list[str] = []
    try:
        template = _template(message, values)
        return template % tuple(values) if _is_plain("".join(values)) else None
    except (_NotPlain, TypeError):
        return None


def _template(element: Message, values: list[str]) -> str:
    data, children = element.data, element.lines
    if element.envelope or (TEXT in data and (children or not data[TEXT])):
        raise _NotPlain
    values += data.values()
    start, end = _tags(element.type, bool(children), *data)
    return (
        start + "".join([_template(child, values) for child in children]) + end
        if children
        else start
    )


@functools.lru_cache(maxsize=256)
def _tags(name: str, has_children: bool, *keys: str) -> tuple[str, str]:
    """Without children, the first is the whole element."""
    has_text = keys[-1:] == (TEXT,)
    attributes = keys[:-1] if has_text else keys
    if not all(map(is_name, (name, *attributes))):
        raise _NotPlain
    if any(key == WAY_OUT or key.startswith(ENVELOPE) for key in attributes):
        raise _NotPlain
    start = name + "".join(f' {key}="%s"' for key in attributes)
    if has_children:
        return f"<{start}>", f"</{name}>"
    return f"<{start}>%s</{name}>" if has_text else f"<{start}/>", ""
