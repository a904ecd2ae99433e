"""Converts message streams and recordings from one format to another."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from turnwire.codecs import Catalogue, ProtocolError, raw

from ..errors import Failure
from ..formats import Format
from ..log import Say
from ..recording.decompression import in_chunks
from ..recording.reader import MemoryBudget, Recording
from ..recording.source import Source
from ..recording.writer import encode_line


@dataclass(frozen=True)
class Conversion:
    catalogue: Catalogue
    source: Format
    target: Format

    def sent_by(self, server: bool) -> "Conversion":
        return Conversion(self.catalogue, self.source.sent_by(server), self.target.sent_by(server))


class _Translator:
    """Converts one direction of one connection."""

    def __init__(self, conversion: Conversion, warn: Say, on_raw: Say | None = None) -> None:
        self.decoder = conversion.source.decoder(conversion.catalogue, warn)
        self.encoder = conversion.target.encoder(conversion.catalogue, warn)
        self._source = conversion.source
        self._on_raw = on_raw
        self._last_problem: object = None

    def translate(self, data: bytes | None) -> Iterator[bytes]:
        """Yields the converted messages. Pass None at the end of the input."""
        for message in self.decoder.finish() if data is None else self.decoder.feed(data):
            is_new = message.type == raw.RAW and message.data.get("format") == self._source.name
            problem = message.data.get("problem") if is_new else None
            if self._on_raw and problem and problem is not self._last_problem:
                self._on_raw(str(problem))
            # Without lines to resume at, the rest of the stream repeats the same problem.
            self._last_problem = None if self._source.codec.is_line_based else problem
            yield self.encoder.encode(message)


def convert_stream(
    source: Source, conversion: Conversion, must_parse: bool, say: Say
) -> Iterator[bytes]:
    has_lines = conversion.source.codec.is_line_based
    line, offset, starts_line = 0, 0, True

    def place() -> str:
        return f"{source.name}, line {line}" if has_lines else source.name

    def on_raw(problem: str) -> None:
        if must_parse:
            raise Failure(f"{place()}: {problem}")
        say(f"warning: {place()}: {problem}; carried through as RAW")

    translator = _Translator(conversion, lambda text: say(f"warning: {place()}: {text}"), on_raw)
    try:
        for piece in source.pieces_of_lines() if has_lines else source.chunks():
            line, offset = line + starts_line, offset + len(piece)
            starts_line = piece.endswith(b"\n")
            yield from translator.translate(piece)
            yield b""
        yield from translator.translate(None)
    except ProtocolError as error:
        where = f", in the message at byte {offset - translator.decoder.pending}"
        raise Failure(f"{place()}{'' if has_lines else where}: {error}") from None
    yield translator.encoder.finish()


def convert_recording(
    recording: Recording, conversion: Conversion, changes: Mapping[str, Any], say: Say
) -> Iterator[bytes]:
    """Converts the server's leg. The bot's leg is copied, and the header gets `changes`."""
    translators: dict[tuple[int, str], _Translator] = {}
    budget = MemoryBudget(recording.name)
    is_whole = conversion.source.codec.is_message_based
    is_copy = conversion.source.name == conversion.target.name

    def warn(text: str) -> None:
        say(f"warning: {recording.name}, line {recording.line_number}: {text}")

    def entries_of(fields: dict[str, Any], messages: Iterable[bytes]) -> bytes:
        kept = {k: v for k, v in fields.items() if k not in ("text", "base64", "event", "reason")}
        pieces = messages if conversion.target.codec.is_message_based else [b"".join(messages)]
        return b"".join(encode_line(kept | raw.content_fields(data)) for data in pieces if data)

    yield encode_line({**recording.header, **changes})
    now = 0.0
    try:
        for entry, fields in recording.entries():
            key, now = (entry.conn, entry.sender), entry.t
            if is_copy or entry.leg != "server" or entry.sender == "stderr":
                yield encode_line(fields)
            elif entry.event:
                if entry.event == "close" and (translator := translators.pop(key, None)):
                    budget.release(*key)
                    yield entries_of(
                        fields, [*translator.translate(None), translator.encoder.finish()]
                    )
                yield encode_line(fields)
            else:
                if key not in translators:
                    translators[key] = _Translator(
                        conversion.sent_by(entry.sender == "server"), warn
                    )
                for chunk in [entry.content] if is_whole else in_chunks(entry.content):
                    yield entries_of(fields, translators[key].translate(chunk))
                budget.hold(*key, translators[key].decoder.pending)
        for (number, sender), translator in translators.items():
            fields = {"t": now, "conn": number, "from": sender}
            yield entries_of(fields, translator.translate(None))
    except ProtocolError as error:
        raise Failure(f"{recording.name}, line {recording.line_number}: {error}") from None
