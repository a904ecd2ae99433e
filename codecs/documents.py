"""A single XML document as JSON in xmltodict's `@attribute` and `#text` convention, and back."""

import itertools
import json
import re
from typing import Any
from xml.parsers import expat

import xmltodict

from . import json_values
from .contract import Limits, ProtocolError, Unreadable, Warn
from .text import FORBIDDEN_REFERENCE, FORBIDDEN_WARNING, to_text, xml_to_text


def xml_to_json(document: bytes, limits: Limits, warn: Warn) -> bytes:
    """Raises ProtocolError, with the line, as does `json_to_xml`."""
    # A pasted document may have blank lines above its declaration. Moving them keeps the numbers.
    text = re.sub(r"\A(\s+)(<\?xml\s[^<>]*>)", r"\2\1", xml_to_text(document, document, warn))
    try:
        _inspect(text, limits, warn)
    except ProtocolError:
        text, count = re.subn(FORBIDDEN_REFERENCE, "&#xfffd;", text)
        if not count:
            raise
        _inspect(text, limits, warn)
        warn(FORBIDDEN_WARNING)
    return json.dumps(xmltodict.parse(text), indent=2, ensure_ascii=False).encode() + b"\n"


def json_to_xml(document: bytes, limits: Limits, warn: Warn) -> bytes:
    text = to_text(document, warn)
    try:
        value = json.loads(text)
        json_values.refuse_repeated_keys(text)
        json_values.check_depth(value, Limits(depth=2 * limits.depth), 0)
        if not isinstance(value, dict) or len(value) != 1:
            raise Unreadable("a document is an object with one key, the root element")
        written: str = xmltodict.unparse(value, pretty=not _has_mixed_text(value), indent="  ")
    except json.JSONDecodeError as error:
        raise ProtocolError(f"line {error.lineno}: {error.msg}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ProtocolError(f"line 1: this does not describe an XML document: {error}") from None
    try:
        _inspect(written, limits, warn)
    except (ProtocolError, UnicodeEncodeError) as error:
        raise ProtocolError(f"the result would not be XML: {error}") from None
    return written.encode() + b"\n"


def _has_mixed_text(value: Any) -> bool:
    """Indentation would change a text that stands beside child elements."""
    if isinstance(value, dict):
        has_children = any(not key.startswith(("@", "#")) for key in value)
        return ("#text" in value and has_children) or any(map(_has_mixed_text, value.values()))
    return isinstance(value, list) and any(map(_has_mixed_text, value))


def _inspect(text: str, limits: Limits, warn: Warn) -> None:
    """Enforce our limits, and say so if the convention cannot keep the order."""
    parser = expat.ParserCreate()
    children: list[list[str]] = [[]]
    regrouped: list[str] = []
    mixed: list[str] = []
    has_late_text = [False]

    def refuse(*_: object) -> None:
        raise ProtocolError("DOCTYPE and entity declarations are refused")

    def start(name: str, attributes: object) -> None:
        limits.check_depth(len(children))
        children[-1].append(name)
        children.append([])
        has_late_text.append(False)

    def characters(data: str) -> None:
        has_late_text[-1] |= bool(children[-1] and data.strip())

    def end(name: str) -> None:
        if has_late_text.pop():
            mixed.append(f"line {parser.CurrentLineNumber}: the text in <{name}>")
        runs = [child for child, _ in itertools.groupby(children.pop())]
        if len(runs) != len(set(runs)):
            regrouped.append(f"line {parser.CurrentLineNumber}: the children of <{name}>")

    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ProtocolError(f"line {error.lineno}: {expat.ErrorString(error.code)}") from None
    except ProtocolError as error:
        raise ProtocolError(f"line {parser.CurrentLineNumber}: {error}") from None
    if mixed:
        warn(f"{mixed[0]} is moved before its child elements; --protocol keeps their order")
    if regrouped:
        warn(f"{regrouped[0]} alternate, and are grouped by name; --protocol keeps their order")
