"""The checks that every codec must pass, for a plugin's own tests."""

from collections.abc import Sequence

import msgspec

from . import raw
from .catalogue import Catalogue
from .contract import Codec, Limits, ProtocolError
from .message import Message

__all__ = ["check_codec"]

_AWKWARD = (
    Message("EMPTY"),
    Message("TEXT", {"separators": "%|;:,.= <&>\"'\\\t", "breaks": "a\r\nb\u2028", "odd": "\0😀"}),
    Message("TYPES", {"text": "7", "number": 7, "real": 7.0, "yes": True, "none": None, "no": ""}),
    Message("NESTED", {"empty": [], "one": ["a"], "record": {"a.b": [[1], {}]}}),
    Message("a type | with <syntax>\n", {"": "an empty key"}),
    Message("BLOCK", {"n": "1"}, (Message("A"), Message("B", {}, (Message("C"),)), Message("A"))),
    Message("STAMPED", {"time": "data"}, (), {"time": "envelope"}),
    raw.wrap(b"\xff\x00", "some other format", "for the checks"),
)
_RUBBISH = b"}{ \xff rubbish <<\r\n"


def check_codec(
    codec: Codec, catalogue: Catalogue | None = None, messages: Sequence[Message] = _AWKWARD
) -> None:
    """Raise AssertionError if the codec breaks its contract.

    A codec for one protocol only passes that protocol's catalogue and some of its messages.
    """
    checks = _Checks(codec, catalogue or Catalogue({}), messages)
    checks.round_trip()
    checks.prompt_delivery()
    checks.size_limit()
    checks.rubbish()


def _require(condition: object, rule: str) -> None:
    if not condition:  # not `assert`, which -O would switch off
        raise AssertionError(rule)


class _Checks:
    def __init__(self, codec: Codec, catalogue: Catalogue, messages: Sequence[Message]) -> None:
        self._codec, self._catalogue, self._messages = codec, catalogue, messages

    def round_trip(self) -> None:
        data = self._encode(self._messages)
        for step in (len(data), 1):
            found = self._decode(data, step)
            _require(len(found) == len(self._messages), f"wrong count, in reads of {step} bytes")
            for sent, got in zip(self._messages, found, strict=True):
                exact = [msgspec.json.encode(message, order="sorted") for message in (sent, got)]
                _require(exact[0] == exact[1], f"{sent} came back as {got}")

    def prompt_delivery(self) -> None:
        encoder = self._codec.encoder(self._catalogue, _ignore)
        decoder = self._codec.decoder(self._catalogue, Limits(), _ignore)
        for message in self._messages:
            count = len(list(decoder.feed(encoder.encode(message))))
            _require(count == 1, f"{message} must be delivered with its last byte")
            _require(decoder.pending == 0, "nothing may be held between messages")

    def size_limit(self) -> None:
        longest = max((self._encode([message]) for message in self._messages), key=len)
        decoder = self._codec.decoder(self._catalogue, Limits(size=len(longest) // 3), _ignore)
        for data, rule in (
            (longest[: len(longest) * 3 // 4], "an unfinished message above the limit must fail"),
            (b"\r\n", "a decoder that has failed must stay failed"),
        ):
            try:
                list(decoder.feed(data))
            except ProtocolError:
                continue
            raise AssertionError(rule)

    def rubbish(self) -> None:
        found = self._decode(_RUBBISH, 1)
        contents = [raw.unwrap(message) or b"" for message in found]
        _require(b"".join(contents) == _RUBBISH, "bytes that do not parse must become RAW")
        _require(_RUBBISH in self._encode(found), "RAW must come out unchanged in its own format")

    def _encode(self, messages: Sequence[Message]) -> bytes:
        encoder = self._codec.encoder(self._catalogue, _ignore)
        return b"".join(map(encoder.encode, messages)) + encoder.finish()

    def _decode(self, data: bytes, step: int) -> list[Message]:
        decoder = self._codec.decoder(self._catalogue, Limits(), _ignore)
        chunks = (data[start : start + step] for start in range(0, len(data), step))
        return [
            *(message for chunk in chunks for message in decoder.feed(chunk)),
            *decoder.finish(),
        ]


def _ignore(warning: str) -> None:
    pass
