"""Hides the values of secret fields in a stream's bytes, however reads are cut."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

MASK = b"***"
# A shorter value would also be found in ordinary text. In its own field it is masked anyway.
SHORTEST_SECRET = 6
_CONTEXT = 1024
_UNFINISHED_ESCAPES = [b"\\" * count for count in range(4)]  # JSON inside JSON doubles them


class Mask(Protocol):
    """Hides the secrets in one direction of one stream."""

    def apply(self, chunk: bytes) -> bytes:
        """The bytes to pass on now. Some may be held back for the next call."""

    def release(self) -> bytes:
        """All that is held back."""


@dataclass(frozen=True)
class SecretSyntax:
    """Where a field's value stands in a format's bytes."""

    forms: Sequence[tuple[bytes, bytes]]
    """Patterns for what comes before a secret, with NAME for the field, and for the secret."""

    boundary: bytes
    """No opening reaches back beyond this byte."""

    markup: bytes = rb"(?s).*"
    """What may stand between the boundary and an opening; else it is only some value's text."""


class FieldMask:
    """Replaces the values of the named fields by `MASK`, in one direction of one stream."""

    def __init__(
        self, syntax: SecretSyntax, names: Sequence[str], keeps_length: bool = False
    ) -> None:
        """With `keeps_length`, each byte of a secret becomes one star."""
        self._syntax = syntax
        self._keeps_length = keeps_length
        self._clues = [n.encode() for n in names if not any(o in n for o in set(names) - {n})]
        choice = b"(?:%b)" % b"|".join(re.escape(name.encode()) for name in names)
        openings = (b"(%b)" % opening.replace(b"NAME", choice) for opening, _ in syntax.forms)
        self._opening = re.compile(b"|".join(openings))
        self._context = b""  # what has passed since the last boundary
        self._secret: bytes | None = None  # the pattern, while we are inside one
        self._backslash = b""

    def apply(self, chunk: bytes) -> bytes:
        if not (self._secret or self._may_hold_opening(text := self._context + chunk)):
            self._keep_context(text)
            return chunk
        # In pieces, because each secret copies and searches what is left of its piece.
        pieces = (chunk[start : start + _CONTEXT] for start in range(0, len(chunk), _CONTEXT))
        return b"".join(map(self._mask, pieces))

    def release(self) -> bytes:
        return b""

    def _mask(self, chunk: bytes) -> bytes:
        passed = []
        chunk, self._backslash = self._backslash + chunk, b""
        while chunk:
            if self._secret and (secret := re.match(self._secret, chunk)):
                chunk = chunk[secret.end() :]
                if self._keeps_length:
                    passed.append(b"*" * secret.end())
                if chunk in _UNFINISHED_ESCAPES:
                    self._backslash = chunk
                    break
                self._secret = None
            text, chunk = self._context + chunk, b""
            if opening := self._find_opening(text):
                self._secret = self._syntax.forms[(opening.lastindex or 1) - 1][1]
                text, chunk = text[: opening.end()], text[opening.end() :]
            mask = MASK if opening else b""
            passed.append(text[len(self._context) :] + (b"" if self._keeps_length else mask))
            self._keep_context(text + mask)
        return b"".join(passed)

    def _keep_context(self, text: bytes) -> None:
        start = text.rfind(self._syntax.boundary, -_CONTEXT)
        self._context = text[start:] if start >= 0 else text[-_CONTEXT:]

    def _may_hold_opening(self, text: bytes) -> bool:
        return any(map(text.__contains__, self._clues))

    def _find_opening(self, text: bytes) -> re.Match[bytes] | None:
        if not self._may_hold_opening(text):
            return None
        for match in self._opening.finditer(text):
            # One that was found before has its mask behind it, and so ends earlier.
            if match.end() >= len(self._context):
                start = text.rfind(self._syntax.boundary, 0, match.start() + 1)
                if start < 0 or re.fullmatch(self._syntax.markup, text[start : match.start() + 1]):
                    return match
        return None


class ValueMask:
    """Masks known values wherever they stand. A chunk's end that may begin one is held back."""

    def __init__(self, secrets: Sequence[str], keeps_length: bool = False) -> None:
        self._secrets = [secret.encode() for secret in secrets if len(secret) >= SHORTEST_SECRET]
        self._keeps_length = keeps_length
        self._held = b""

    def apply(self, chunk: bytes) -> bytes:
        data = self.release() + chunk
        for secret in self._secrets:
            data = data.replace(secret, b"*" * len(secret) if self._keeps_length else MASK)
        beginnings = (s[:length] for s in self._secrets for length in range(1, len(s)))
        self._held = max(filter(data.endswith, beginnings), key=len, default=b"")
        return data[: len(data) - len(self._held)]

    def release(self) -> bytes:
        held, self._held = self._held, b""
        return held


@dataclass(frozen=True)
class MaskChain:
    """Applies several masks, one after the other."""

    masks: Sequence[Mask]

    def apply(self, chunk: bytes) -> bytes:
        for mask in self.masks:
            chunk = mask.apply(chunk)
        return chunk

    def release(self) -> bytes:
        held = b""
        for mask in self.masks:
            held = mask.apply(held) + mask.release()
        return held
