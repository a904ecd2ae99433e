"""Streams of messages and recordings, from one format into another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from turnwire.codecs import Catalogue, ProtocolError, raw

from ..errors import Failure
from ..formats import Format
from ..log import Say
from ..recording.decompression import in_chunks
from ..recording.memory_budget import MemoryBudget
from ..recording.reader import Recording
from ..recording.source import Source
from ..recording.writer import encode_line


@dataclass(frozen=True)
class Conversion:
    catalogue: Catalogue
    source: Format
    target: Format


class _Translator:
    """For one direction of one connection. `on_raw` hears the problem with what does not parse."""

    def __init__(self, conversion: Conversion, warn: Say, on_raw: Say) -> None:
        catalogue, source = conversion.catalogue, conversion.source
        self.decoder = source.codec.decoder(catalogue, source.limits, warn)
        self._encoder = conversion.target.codec.encoder(catalogue, warn)
        self._source_format = source.name
        self._on_raw = on_raw
        self._last_problem: object = None

    def translate(self, data: bytes | None) -> Iterator[bytes]:
        """None is the end of the input."""
        for message in self.decoder.finish() if data is None else self.decoder.feed(data):
            is_new = message.type == raw.RAW and message.data.get("format") == self._source_format
            problem = message.data.get("problem") if is_new else None
            if problem and problem is not self._last_problem:
                self._on_raw(str(problem))
            self._last_problem = problem if self._source_format == "xml" else None
            yield self._encoder.encode(message)

    def close(self) -> bytes:
        return self._encoder.finish()


def convert_stream(
    source: Source, conversion: Conversion, must_parse: bool, say: Say
) -> Iterator[bytes]:
    # XML is read in chunks and counts its own bytes; for every other format we count lines.
    is_xml = conversion.source.name == "xml"
    line, offset, starts_line = 0, 0, True

    def place() -> str:
        return source.name if is_xml else f"{source.name}, line {line}"

    def on_raw(problem: str) -> None:
        if must_parse:
            raise Failure(f"{place()}: {problem}")
        say(f"warning: {place()}: {problem}; carried through as RAW")

    translator = _Translator(conversion, lambda text: say(f"warning: {place()}: {text}"), on_raw)
    try:
        for piece in source.chunks() if is_xml else source.pieces_of_lines():
            line, offset, starts_line = (
                line + starts_line,
                offset + len(piece),
                piece.endswith(b"\n"),
            )
            yield from translator.translate(piece)
            yield b""
        yield from translator.translate(None)
    except ProtocolError as error:
        where = f", in the message at byte {offset - translator.decoder.pending}" if is_xml else ""
        raise Failure(f"{place()}{where}: {error}") from None
    yield translator.close()


def convert_recording(
    recording: Recording, conversion: Conversion, format: str, say: Say
) -> Iterator[bytes]:
    """The server's leg gets the new format; the bot's leg is what the bot saw, and stays."""
    translators: dict[tuple[int, str], _Translator] = {}
    budget = MemoryBudget(recording.name)
    is_copy = conversion.source.name == conversion.target.name

    def warn(text: str) -> None:
        say(f"warning: {recording.name}, line {recording.line_number}: {text}")

    def entry_of(fields: dict[str, Any], data: bytes) -> bytes:
        kept = {k: v for k, v in fields.items() if k not in ("text", "base64", "event", "reason")}
        return encode_line(kept | raw.content_fields(data)) if data else b""

    yield encode_line(recording.header | {"format": format})
    now = 0.0
    try:
        for entry, fields in recording.entries():
            key, now = (entry.conn, entry.sender), entry.t
            if is_copy or entry.leg != "server" or entry.sender == "stderr":
                yield encode_line(fields)
            elif entry.event:
                if entry.event == "close" and (translator := translators.pop(key, None)):
                    budget.release(*key)
                    yield entry_of(
                        fields, b"".join(translator.translate(None)) + translator.close()
                    )
                yield encode_line(fields)
            else:
                if key not in translators:
                    translators[key] = _Translator(conversion, warn, on_raw=lambda _: None)
                for chunk in in_chunks(entry.content):
                    yield entry_of(fields, b"".join(translators[key].translate(chunk)))
                budget.hold(*key, translators[key].decoder.pending)
        for (number, sender), translator in translators.items():
            fields = {"t": now, "conn": number, "from": sender}
            yield entry_of(fields, b"".join(translator.translate(None)))
    except ProtocolError as error:
        raise Failure(f"{recording.name}, line {recording.line_number}: {error}") from None
