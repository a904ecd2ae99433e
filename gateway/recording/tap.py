"""Where a copy of the traffic goes: to a recording, to a viewer, to the log, or nowhere."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from turnwire.codecs.masking import FieldMask, Mask, MaskChain, SecretSyntax, ValueMask

from ..log import Say, mask_text
from .writer import EntryWriter

Side = Literal["client", "server", "stderr"]

OPENING_NOTE = "opening: the match played "
"""Starts the note before a move that was made for the bot, which was not asked."""

FALLBACK_NOTE = "fallback: "
"""Starts the note after a move that was made for a bot that was asked, but failed."""

OPPONENT_NOTE = "opponent: "
"""Starts the note with the error that ended the game of an `--opponent`."""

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

    own_mask: Callable[[bool, Side], Mask] | None = None
    """A described protocol's mask, by whether it is for the bot's leg, and by the sender."""

    numbers: "itertools.count[int]" = field(default_factory=itertools.count)

    def new_tap(self, bot_leg: bool = False) -> "Tap":
        return Tap(self, next(self.numbers), bot_leg)

    def new_mask(self, bot_leg: bool, sender: Side) -> Mask:
        if self.own_mask:
            return self.own_mask(bot_leg, sender)
        syntax = self.bot_syntax if bot_leg else self.server_syntax
        masks: list[Mask] = [ValueMask(self.secrets)] if self.secrets else []
        if syntax and self.secret_fields and sender != "stderr":
            masks.insert(0, FieldMask(syntax, self.secret_fields))
        return MaskChain(masks)


class Tap:
    """Masks and records one connection's bytes. On the bot's leg, the gateway is the server."""

    def __init__(self, traffic: Traffic, number: int, bot_leg: bool = False) -> None:
        self.traffic = traffic
        self.number = number
        self._bot_leg = bot_leg
        self._recorders = [writer for writer in (traffic.recorder, traffic.viewer) if writer]
        self._is_wanted = bool(self._recorders or traffic.verbose)
        senders = get_args(Side) if self._is_wanted else ()
        self._masks = {sender: traffic.new_mask(bot_leg, sender) for sender in senders}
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
            data = self._masks[sender].apply(data)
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
        if self._is_wanted:
            self._chunk(sender, self._masks[sender].release())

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
