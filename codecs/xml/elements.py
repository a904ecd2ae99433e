"""XML syntax: one element to a message whose fields are all text, and back."""

import contextlib
import re
from collections.abc import Iterable

from lxml import etree

from ..contract import Limits, ProtocolError, Unreadable, Warn
from ..message import TEXT, Message
from ..text import to_text

TAIL = "#tail"
"""The field for text that follows an element inside its parent."""

# lxml never frees a name that it has seen, so an endless stream must not bring endless names.
MAX_NAME_LENGTH = 128
MAX_NAMES = 4096
# libxml2 walks through all the prefixes in scope for each element.
MAX_PREFIXES = 256

# lxml's own values() and items() look each name up again, which takes quadratic time.
_attribute_values = etree.XPath("@*", smart_strings=False)
_SPACE = " \t\r\n"
_ASCII_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OTHER_NAMES = re.compile(rb"<\?[^\s?]+|\sxmlns(?::[^\s=<]*)?\s*=\s*[\"'][^\"']*")
_PREFIX = re.compile(rb"\sxmlns:[^\s=<]*\s*=")
_DECLARATION = re.compile(rb"<\?xml\s[^<>]{0,200}>")
_POSITION = re.compile(r", line \d+, column \d+$")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
    | {character: f"&#x{ord(character):x};" for character in "\t\n\r\x85\u2028\u2029"}
)


def is_name(name: str) -> bool:
    if name.isascii():
        return (
            len(name) <= MAX_NAME_LENGTH and name != "xmlns" and bool(_ASCII_NAME.fullmatch(name))
        )
    try:
        return len(name) <= MAX_NAME_LENGTH and etree.QName(name).localname == name
    except ValueError:
        return False


def is_text(value: object) -> bool:
    return isinstance(value, str) and not _FORBIDDEN.search(value)


def is_indentation(text: str) -> bool:
    return not text.strip(_SPACE)


def xml_text(data: bytes, start: bytes, warn: Warn) -> str:
    """In the encoding that the declaration at the `start` of its document names, if that fits."""
    if declaration := _DECLARATION.match(start):
        with contextlib.suppress(etree.XMLSyntaxError, LookupError, ValueError):
            encoding = etree.fromstring(declaration[0] + b"<a/>").getroottree().docinfo.encoding
            return data.decode(encoding)
    return to_text(data, warn)


def _parser(drop_indentation: bool) -> "etree.XMLParser[etree._Element]":
    return etree.XMLParser(
        remove_blank_text=drop_indentation,
        remove_comments=True,
        remove_pis=True,
        resolve_entities=False,
        collect_ids=False,
        huge_tree=True,  # our own limits apply
    )


class ElementReader:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._names: set[str] = set()
        self._exact = _parser(drop_indentation=False)
        self._quick = _parser(drop_indentation=True)

    def read(self, source: bytes) -> Message:
        """`source` is one element in UTF-8."""
        # libxml2 takes spaces before a CR, CDATA or a comment for indentation, even inside a text.
        is_plain = not (b"\r" in source or b"!" in source or b"?" in source)
        if not is_plain or b"xmlns" in source:
            self._admit(name.decode("latin-1") for name in _OTHER_NAMES.findall(source))
        if b"xmlns:" in source and len(_PREFIX.findall(source)) > MAX_PREFIXES:
            raise ProtocolError(
                f"a message declares more than the limit of {MAX_PREFIXES} XML namespace prefixes"
            )
        try:
            root = etree.fromstring(source, self._quick if is_plain else self._exact)
        except etree.XMLSyntaxError as error:
            raise Unreadable(_POSITION.sub("", error.msg).strip()) from None
        return self._messages([root], 1)[0]

    def _messages(self, elements: Iterable[etree._Element], depth: int) -> tuple[Message, ...]:
        self._limits.check_depth(depth)
        names = self._names
        messages = []
        for element in elements:
            name: str = element.tag  # type: ignore[assignment]  # only elements are kept
            keys = element.keys()
            if name not in names or not names.issuperset(keys):
                self._admit([name, *keys])
            values = element.values() if len(keys) < 64 else _attribute_values(element)
            data = dict(zip(keys, values, strict=True))
            lines = self._messages(element, depth + 1) if len(element) else ()
            if (text := element.text) and (not lines or text.strip(_SPACE)):
                data[TEXT] = text
            if (tail := element.tail) and tail.strip(_SPACE):
                data[TAIL] = tail
            messages.append(Message(name, data, lines))
        return tuple(messages)

    def _admit(self, names: Iterable[str]) -> None:
        for name in names:
            if len(name) > MAX_NAME_LENGTH:
                raise ProtocolError(
                    f"an XML name has {len(name)} characters, and the limit is {MAX_NAME_LENGTH}"
                )
            self._names.add(name)
        if len(self._names) > MAX_NAMES:
            raise ProtocolError(f"the stream has more than the limit of {MAX_NAMES} XML names")


def write(element: Message) -> str:
    """On one line. Names and texts must have passed `is_name` and `is_text`."""
    attributes = {key: value.translate(_ESCAPES) for key, value in element.data.items()}
    content = attributes.pop(TEXT, "") + "".join(map(write, element.lines))
    tail = attributes.pop(TAIL, "")
    start = element.type + "".join([f' {key}="{value}"' for key, value in attributes.items()])
    return f"<{start}>{content}</{element.type}>{tail}" if content else f"<{start}/>{tail}"
