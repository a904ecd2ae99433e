"""The `turnwire convert` command."""

import argparse
import contextlib
import re
import sys
from collections.abc import Iterable, Sequence

from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Limits, ProtocolError, documents
from turnwire.codecs.decoding import BOM

from .. import plugins
from ..errors import Failure, UsageError
from ..files import write_output
from ..log import Log
from ..proxy.conversion import Conversion, convert_recording, convert_stream
from ..recording import sniffing
from ..recording.reader import Recording
from ..recording.source import Source, open_source
from . import common, running
from .arguments import Parser
from .progress import ReadingBar

_LARGEST_DOCUMENT = 64 * 1024 * 1024
_FIRST_TAG = re.compile(rb"<([^?!\s<>/][^\s<>/]*)[\s>/]")
_STREAM_ROOTS = (b"protocol", b"object-stream")


def run(arguments: Sequence[str]) -> int:
    """Turn a recording, a stream of messages, a replay or an XML document into another format."""
    return running.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    parser = Parser("turnwire convert", run.__doc__ or "", "%(prog)s [FILE] --to F [OPTIONS]")
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="gzipped or not (stdin)")
    add("--to", required=True, metavar="F", help=common.format_choices())
    add("--from", dest="source_format", metavar="F", help="of a bare stream (seen from its start)")
    add(
        "--protocol", metavar="P", help=f"of a bare stream: {', '.join(plugins.names('protocols'))}"
    )
    add("-o", "--output", metavar="OUT", help="a name in .gz is compressed (stdout)")
    common.add_size_limits(parser)
    options = parser.parse_args(arguments)
    if options.to != "native":
        plugins.codec(options.to)
    if options.output in (None, "-") and not sys.__stdout__:
        raise Failure("cannot write stdout: it is closed")
    with (
        contextlib.closing(ReadingBar(options.file)) as bar,
        open_source(options.file, bar.advance) as source,
    ):
        write_output(options.output, _convert(source, options, log), before_terminal=bar.close)
    return 0


def _convert(source: Source, options: argparse.Namespace, log: Log) -> Iterable[bytes]:
    def conversion(protocol: GameProtocol, source_format: str) -> Conversion:
        wires = (
            common.format_named(name, options, protocol) for name in (source_format, options.to)
        )
        return Conversion(protocol.catalogue, *wires)

    first = sniffing.first_line(source)
    if sniffing.is_recording(first):
        recording = Recording(source, lambda text: log.say(f"warning: {text}"))
        name = options.protocol or recording.header.get("protocol")
        protocol = plugins.protocol(str(name))
        chosen = conversion(protocol, str(recording.header.get("format", "native")))
        return convert_recording(recording, chosen, options.to, log.say)
    if options.protocol:
        seen = sniffing.format_of(first)
        chosen = conversion(plugins.protocol(options.protocol), options.source_format or seen)
        return convert_stream(source, chosen, False, log.say)
    if first[:1] == b"<":
        protocol = plugins.protocol_speaking("xml")
        if _is_document(source, protocol):
            if options.to == "json":
                return [_convert_document(source, options, log)]
            source = Source(source.name, iter([b"<protocol>" + _whole(source).removeprefix(BOM)]))
        return convert_stream(source, conversion(protocol, "xml"), True, log.say)
    if first[:1] == b"{" and options.to == "xml" and not _starts_with_message(first):
        return [_convert_document(source, options, log)]
    raise UsageError(
        f"{source.name} is no recording, replay or XML document. For a bare stream of messages, "
        f"name its protocol: --protocol {' or '.join(plugins.names('protocols'))}"
    )


def _starts_with_message(line: bytes) -> bool:
    return bool(re.search(rb'"type"\s*:\s*"', line)) and not re.match(
        rb'\{\s*"[^"]*"\s*:\s*\{', line
    )


def _is_document(source: Source, protocol: GameProtocol) -> bool:
    """A replay has a stream's root, or starts in mid-stream with one message after another."""
    tag = source.peek_until(_FIRST_TAG)
    if tag is None or tag[1] in _STREAM_ROOTS:
        return tag is None
    if tag[1].decode("latin-1") not in protocol.catalogue:
        return True
    limits = Limits()
    head = source.peek(limits.size + 1)
    try:
        documents.xml_to_json(head, limits, lambda _: None)
    except ProtocolError:
        return False
    return len(head) <= limits.size


def _whole(source: Source) -> bytes:
    document = source.peek(_LARGEST_DOCUMENT + 1)
    if len(document) > _LARGEST_DOCUMENT:
        raise Failure(f"{source.name}: a document may have {_LARGEST_DOCUMENT} bytes at most")
    return document


def _convert_document(source: Source, options: argparse.Namespace, log: Log) -> bytes:
    document = _whole(source)
    convert = documents.xml_to_json if options.to == "json" else documents.json_to_xml
    try:
        return convert(
            document,
            common.limits_of(options),
            lambda text: log.say(f"warning: {source.name}: {text}"),
        )
    except ProtocolError as error:
        raise Failure(f"{source.name}, {error}") from None
