"""Where a copy of the traffic goes: to a recording, to a viewer, to the log, or nowhere."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from turnwire.codecs.masking import MASK, FieldMask, SecretSyntax

from ..log import SHORTEST_SECRET, Say, mask_text
from .writer import EntryWriter


class ValueMask:
    """Masks known values wherever they stand. A chunk's end that may begin one is held back."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._secrets = [secret.encode() for secret in secrets if len(secret) >= SHORTEST_SECRET]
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


Side = Literal["client", "server", "stderr"]

OPENING_NOTE = "opening: the match played "
"""Starts the note before a move that was made for the bot, which was not asked."""

WITHHELD_NOTE = "the client saw neither the next request nor the move that answers it"

# A bot that prints in a loop writes over 100 MB a second. Its last words explain a crash.
_STDERR_START = 4 * 1024 * 1024
_STDERR_END = 64 * 1024


@dataclass
class Traffic:
    """The destinations and secrets that all taps of one command share."""

    recorder: EntryWriter | None = None
    verbose: Say | None = None
    secrets: Sequence[str] = ()
    secret_fields: Sequence[str] = ()
    server_syntax: SecretSyntax | None = None
    bot_syntax: SecretSyntax | None = None
    header: dict[str, Any] = field(default_factory=dict)
    viewer: EntryWriter | None = None
    """A second recording. Set it before the first tap is made."""

    numbers: "itertools.count[int]" = field(default_factory=itertools.count)

    def new_tap(self, bot_leg: bool = False) -> "Tap":
        return Tap(self, next(self.numbers), bot_leg)


class Tap:
    """Masks and records one connection's bytes. On the bot's leg, the gateway is the server."""

    def __init__(self, traffic: Traffic, number: int, bot_leg: bool = False) -> None:
        self.traffic = traffic
        self.number = number
        self._bot_leg = bot_leg
        self._recorders = [writer for writer in (traffic.recorder, traffic.viewer) if writer]
        self._is_wanted = bool(self._recorders or traffic.verbose)
        self._fields: dict[Side, FieldMask] = {}
        syntax = traffic.bot_syntax if bot_leg else traffic.server_syntax
        if self._is_wanted and syntax and traffic.secret_fields:
            self._fields["client"] = FieldMask(syntax, traffic.secret_fields)
            self._fields["server"] = FieldMask(syntax, traffic.secret_fields)
        self._values: dict[Side, ValueMask] = defaultdict(lambda: ValueMask(traffic.secrets))
        self._closed: set[Side] = set()
        self._stderr_size = 0
        self._stderr_end = b""
        leg = {"leg": "bot"} if bot_leg else {}
        sides = get_args(Side) if self._recorders else ()
        self._origins = {side: {"conn": number, "from": side, **leg} for side in sides}

    def opened(self, **details: Any) -> None:
        self._event("client", "open", details)

    def open_server_leg(self, is_first: bool) -> "Tap":
        """A tap for a connection to the server, on behalf of this tap's bot."""
        tap = Tap(self.traffic, self.number) if is_first else self.traffic.new_tap()
        tap.opened(**({} if is_first else {"continues": self.number}))
        return tap

    def passed(self, sender: Side, data: bytes) -> None:
        if self._is_wanted:
            if sender in self._fields:
                data = self._fields[sender].apply(data)
            if self.traffic.secrets:
                data = self._values[sender].apply(data)
            self._chunk(sender, self._start_of_stderr(data) if sender == "stderr" else data)

    def note(self, text: str) -> None:
        """Record a remark. Its empty `text` lets an older reader treat it as a chunk."""
        for recorder in self._recorders:
            note = mask_text(text, self.traffic.secrets)
            recorder.entry(self._origins["server"], text="", note=note)

    def flush(self, sender: Side) -> None:
        if sender == "stderr" and self._stderr_end:
            end, self._stderr_end = self._stderr_end, b""
            if (left_out := self._stderr_size - _STDERR_START - len(end)) > 0:
                end = f"\n[turnwire left out {left_out} bytes here]\n".encode() + end
            self._stderr_size = _STDERR_START
            self._chunk(sender, end)
        self._chunk(sender, self._values[sender].release())

    def closed(self, sender: Side, reason: str | None = None) -> None:
        if sender not in self._closed:
            self._closed.add(sender)
            self.flush(sender)
            details = {"reason": mask_text(reason, self.traffic.secrets)} if reason else {}
            self._event(sender, "close", details)

    def _start_of_stderr(self, data: bytes) -> bytes:
        """The part to record now. Of the rest, the end is kept for `flush`."""
        room = max(0, _STDERR_START - self._stderr_size)
        self._stderr_size += len(data)
        self._stderr_end = (self._stderr_end + data[room:])[-_STDERR_END:]
        return data[:room]

    def _chunk(self, sender: Side, data: bytes) -> None:
        for recorder in self._recorders if data else ():
            recorder.chunk(self._origins[sender], data)
        if data and self.traffic.verbose and sender != "stderr":
            for line in data.decode(errors="backslashreplace").removesuffix("\n").split("\n"):
                self.traffic.verbose(f"{self._label(sender)} {line}")

    def _event(self, sender: Side, event: str, details: dict[str, Any]) -> None:
        for recorder in self._recorders:
            recorder.entry(self._origins[sender], event=event, **details)
        if self.traffic.verbose:
            self.traffic.verbose(f"{self._label(sender)} ({event})")

    def _label(self, sender: Side) -> str:
        if self._bot_leg:
            return f"[{self.number}] {'from' if sender == 'client' else 'to'} bot:"
        return f"[{self.number}] {'to' if sender == 'client' else 'from'} server:"
