"""Keeps the secrets that the user gave us out of recordings and logs, wherever they turn up."""

from collections.abc import Sequence

from turnwire.codecs.masking import MASK

# A shorter value would also be found in ordinary text. In its own field it is masked anyway.
_SHORTEST_SECRET = 6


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
