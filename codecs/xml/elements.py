"""XML syntax: one element to a message whose fields are all text, and back."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from lxml import etree

from ..contract import Limits, ProtocolError, Unreadable
from ..message import TEXT, Columns, Lines, Message

TAIL = "#tail"
"""The field for text that follows an element inside its parent."""

# lxml never frees a name that it has seen, so an endless stream must not bring endless names.
MAX_NAME_LENGTH = 128
MAX_NAMES = 4096
# libxml2 walks through all the prefixes in scope for each element.
MAX_PREFIXES = 256

# lxml's own values() and items() look each name up again, which takes quadratic time.
_attribute_values = etree.XPath("@*", smart_strings=False)
_FEW_ATTRIBUTES = 64
_FEWEST_ROWS = 6
_SPACE = " \t\r\n"
_ASCII_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OTHER_NAMES = re.compile(rb"<\?[^\s?]+|\sxmlns(?::[^\s=<]*)?\s*=\s*[\"'][^\"']*")
_PREFIX = re.compile(rb"\sxmlns:[^\s=<]*\s*=")
_WORDS = re.compile(r"[A-Za-z0-9_-]*")
_POSITION = re.compile(r", line \d+, column \d+$")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
    | {character: f"&#x{ord(character):x};" for character in "\t\n\r\x85\u2028\u2029"}
)


def is_name(name: str) -> bool:
    if len(name) > MAX_NAME_LENGTH or name == "xmlns":
        return False
    if name.isascii():
        return name.isidentifier() or bool(_ASCII_NAME.fullmatch(name))
    try:
        return etree.QName(name).localname == name
    except ValueError:
        return False


def is_text(value: object) -> bool:
    return isinstance(value, str) and (value.isprintable() or not _FORBIDDEN.search(value))


def is_indentation(text: str) -> bool:
    return not text.strip(_SPACE)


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
    """Parses one element at a time with lxml, within the limits on depth and names."""

    def __init__(self, limits: Limits, wants_columns: bool = False) -> None:
        self._wants_columns = wants_columns
        self._limits = limits
        self._names: set[str] = set()
        self._exact = _parser(drop_indentation=False)
        self._quick = _parser(drop_indentation=True)

    def read(self, source: bytes) -> Message:
        """`source` is one element in UTF-8."""
        # libxml2 takes spaces before a CR, CDATA or a comment for indentation, even inside a text.
        is_plain = not (b"\r" in source or b"!" in source or b"?" in source)
        has_namespaces = b"xmlns" in source
        if has_namespaces or not is_plain:
            self._admit(name.decode("latin-1") for name in _OTHER_NAMES.findall(source))
        if has_namespaces and len(_PREFIX.findall(source)) > MAX_PREFIXES:
            raise ProtocolError(
                f"a message declares more than the limit of {MAX_PREFIXES} XML namespace prefixes"
            )
        try:
            root = etree.fromstring(source, self._quick if is_plain else self._exact)
        except etree.XMLSyntaxError as error:
            raise Unreadable(_POSITION.sub("", error.msg).strip()) from None
        return self._message(root, 1)

    def _message(self, element: etree._Element, depth: int) -> Message:
        name: str = element.tag  # type: ignore[assignment]  # only elements are kept
        keys = element.keys()
        if name not in self._names or not self._names.issuperset(keys):
            self._admit([name, *keys])
        if len(keys) < _FEW_ATTRIBUTES:
            data = dict(element.items()) if keys else {}
        else:
            data = dict(zip(keys, _attribute_values(element), strict=True))
        lines = self._lines(element, depth + 1) if len(element) else ()
        if (text := element.text) and (not lines or text.strip(_SPACE)):
            data[TEXT] = text
        if (tail := element.tail) and tail.strip(_SPACE):
            data[TAIL] = tail
        return Message(name, data, lines)

    def _lines(self, parent: etree._Element, depth: int) -> Sequence[Message]:
        self._limits.check_depth(depth)
        if self._wants_columns and len(parent) >= _FEWEST_ROWS and (found := _columns(parent)):
            self._admit([found.type, *found.values.keys() - {TEXT}])
            return Lines(found)
        return tuple([self._message(element, depth) for element in parent[:]])

    def _admit(self, names: Iterable[str]) -> None:
        for name in names:
            if len(name) > MAX_NAME_LENGTH:
                raise ProtocolError(
                    f"an XML name has {len(name)} characters, and the limit is {MAX_NAME_LENGTH}"
                )
            self._names.add(name)
        if len(self._names) > MAX_NAMES:
            raise ProtocolError(f"the stream has more than the limit of {MAX_NAMES} XML names")


def _columns(parent: etree._Element) -> Columns | None:
    """Its children, if they differ only in their values, as the squares of a board do."""
    name, keys = str(parent[0].tag), parent[0].keys()
    if len(keys) >= _FEW_ATTRIBUTES or not "".join([name, *keys]).isalnum():
        return None
    elements = list(parent.iterchildren(name))
    if len(elements) < len(parent) or any(map(len, elements)):
        return None
    if list(map(etree._Element.keys, elements)).count(keys) < len(elements):
        return None
    rows = map(etree._Element.values, elements) if keys else ()
    values: dict[str, Sequence[Any]] = dict(zip(keys, zip(*rows, strict=True), strict=True))
    content = etree.tostring(parent, method="text", encoding=str, with_tail=False)
    if content or not keys:
        values[TEXT] = texts = tuple([element.text or "" for element in elements])
        if len("".join(texts)) < len(content):  # the rest stands between them
            return None
    are_words = all(all(column) and _WORDS.fullmatch("".join(column)) for column in values.values())
    return Columns(name, values) if are_words else None


def write(element: Message) -> str:
    """On one line. Names and texts must have passed `is_name` and `is_text`."""
    return tag(element.type, element.data, "".join(map(write, element.lines)))


def tag(name: str, fields: dict[str, str], children: str) -> str:
    """One element around its children, which are XML already."""
    attributes, tail = [name], ""
    for key, value in fields.items():
        text = value if value.isalnum() else value.translate(_ESCAPES)
        if key == TEXT:
            children = text + children
        elif key == TAIL:
            tail = text
        else:
            attributes.append(f'{key}="{text}"')
    start = " ".join(attributes)
    return f"<{start}>{children}</{name}>{tail}" if children else f"<{start}/>{tail}"
