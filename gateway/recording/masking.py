"""Keeps passwords and reservation codes out of recordings and logs, however reads are cut."""

import re
from collections.abc import Sequence

MASK = b"***"

# A shorter value would also be found in ordinary text. In its own field it is masked anyway.
_SHORTEST_SECRET = 6
_CONTEXT = 1024
_OUTSIDE_VALUES = re.compile(rb"""<(?:[^"'>]|"[^"]*"|'[^']*')*""")


def mask_text(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK.decode())
    return text


class ValueMask:
    """Masks known values wherever they stand. A chunk's end that may begin one is held back."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._secrets = [secret.encode() for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._held = b""

    def apply(self, chunk: bytes) -> bytes:
        data = self.release() + chunk
        for secret in self._secrets:
            data = data.replace(secret, MASK)
        beginnings = (s[:length] for s in self._secrets for length in range(1, len(s)))
        self._held = max(filter(data.endswith, beginnings), key=len, default=b"")
        return data[: len(data) - len(self._held)]

    def release(self) -> bytes:
        held, self._held = self._held, b""
        return held


class FieldMask:
    """Masks the XML attributes and elements of the given names."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = [name.encode() for name in names]
        choice = b"|".join(map(re.escape, self._names))
        self._opening = re.compile(
            rb"""\s(?:%b)\s*=\s*(["'])|<(?:%b)(?:\s[^<>]*)?(?<!/)>""" % (choice, choice)
        )
        self._tag = b""  # what has passed since the last <
        self._secret_ends: re.Pattern[bytes] | None = None

    def apply(self, chunk: bytes) -> bytes:
        passed = []
        while chunk:
            if self._secret_ends:
                end = self._secret_ends.search(chunk)
                if not end:
                    break
                chunk, self._secret_ends = chunk[end.start() :], None
            text = self._tag + chunk
            opening = self._find_opening(text)
            if opening:
                self._secret_ends = re.compile(b"[<%b]" % (opening[1] or b""))
                text, chunk = text[: opening.end()] + MASK, text[opening.end() :]
            else:
                chunk = b""
            passed.append(text[len(self._tag) :])
            self._tag = text[max(text.rfind(b"<"), len(text) - _CONTEXT, 0) :]
        return b"".join(passed)

    def _find_opening(self, text: bytes) -> re.Match[bytes] | None:
        if not any(name in text for name in self._names):
            return None
        for match in self._opening.finditer(text):
            tag_start = text.rfind(b"<", 0, match.start() + 1)
            is_markup = tag_start < 0 or _OUTSIDE_VALUES.fullmatch(
                text, tag_start, match.start() + 1
            )
            if is_markup and match.end() > len(self._tag):
                return match
        return None
