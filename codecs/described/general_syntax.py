"""The xml and pipe formats as a described server speaks them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .. import raw, xml
from ..catalogue import Catalogue
from ..contract import Codec, Limits, Unreadable, Warn
from ..message import TEXT, Message
from ..shapes import spell
from ..xml.framing import ROOTS


@dataclass(frozen=True)
class GeneralSyntax:
    """One of our own formats, with one message in each frame."""

    codec: Codec
    catalogue: Catalogue

    is_verbatim = False

    def reader(self, limits: Limits, warn: Warn) -> Callable[[bytes], Message]:
        decoder = self.codec.decoder(self.catalogue, limits, warn)

        def read(payload: bytes) -> Message:
            nonlocal decoder
            messages = [*decoder.feed(payload), *decoder.finish()]
            if problems := [m.data.get("problem") for m in messages if m.type == raw.RAW]:
                decoder = self.codec.decoder(self.catalogue, limits, warn)
                raise Unreadable(problems[0])
            if len(messages) != 1:
                raise Unreadable(f"the frame holds {len(messages)} messages instead of one")
            return messages[0]

        return read

    def write(self, message: Message) -> bytes:
        encoder = self.codec.encoder(self.catalogue, lambda _: None)
        return encoder.encode(message).removesuffix(b"\n")


def foreign_xml(root: str | None) -> Codec:
    """XML with plain elements for nested fields. An empty `root` means that there is none."""
    return replace(
        xml.CODEC,
        decoder=partial(_RootGuesser if root is None else xml.XmlDecoder, root=root),
        encoder=partial(_ElementEncoder, root=root),
    )


class _RootGuesser(xml.XmlDecoder):
    """Takes the first element for the root, and says so if that looks wrong."""

    _has_read = False

    def _feed(self, data: bytes) -> Iterator[Message]:
        is_opening = self.root is None
        for message in super()._feed(data):
            if message.type == raw.RAW and (self.ended or not self._has_read):
                self._doubt_root()
            self._has_read = True
            yield message
        if is_opening and self.ended:
            self._doubt_root()

    def _doubt_root(self) -> None:
        if self.root not in (None, *ROOTS):
            self._warn_once(
                f"<{self.root}> first, which was taken for the root of an endless stream. "
                'Hint: if it is a message, write root = "", or pass --root='
            )


class _ElementEncoder(xml.XmlEncoder):
    def encode(self, message: Message) -> bytes:
        return super().encode(_as_element(message))


def _as_element(message: Message) -> Message:
    """Numbers become texts, a record becomes a child element, and a list repeats one."""
    attributes, children = {}, []
    for key, value in message.data.items():
        if isinstance(value, dict | list):
            children += [_child(key, item) for item in (value if type(value) is list else [value])]
        else:
            attributes[key] = spell(value)
    lines = tuple(map(_as_element, (*children, *message.lines)))
    return Message(message.type, attributes, lines, message.envelope)


def _child(name: str, value: Any) -> Message:
    return Message(name, value if isinstance(value, dict) else {TEXT: value} if value != "" else {})
