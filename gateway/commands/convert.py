"""The `turnwire convert` command."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence

from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Limits, ProtocolError, documents
from turnwire.codecs.text import BOM, to_text

from .. import plugins
from ..errors import Failure, UsageError
from ..files import write_output
from ..log import Log
from ..proxy.conversion import Conversion, convert_recording, convert_stream
from ..recording.reader import Recording, is_header
from ..recording.source import Source, guess_format
from . import common, reviewing, running
from .arguments import Parser

_LARGEST_DOCUMENT = 64 * 1024 * 1024
_FIRST_TAG = re.compile(rb"<([^?!\s<>/][^\s<>/]*)[\s>/]")


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Turn a recording, a stream of messages, a replay or an XML document into another format."""
    parser = Parser("turnwire convert", run.__doc__ or "", "%(prog)s [FILE] --to F [OPTIONS]")
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="gzipped or not (stdin)")
    add("--to", required=True, metavar="F", help=common.format_choices())
    add(
        "--from",
        dest="source_format",
        metavar="F",
        help="of a bare stream (guessed from its start)",
    )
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
    with reviewing.open_input(options.file) as (source, bar):
        write_output(options.output, _convert(source, options, log), before_terminal=bar.close)
    return 0


def _convert(source: Source, options: argparse.Namespace, log: Log) -> Iterable[bytes]:
    def conversion(protocol: GameProtocol, source_format: str) -> Conversion:
        formats = (common.format_named(n, options, protocol) for n in (source_format, options.to))
        return Conversion(protocol.catalogue, *formats)

    first = source.first_line()
    if is_header(first):
        recording = Recording(source, lambda text: log.say(f"warning: {text}"))
        name = options.protocol or recording.header.get("protocol")
        protocol = plugins.protocol(str(name))
        chosen = conversion(protocol, str(recording.header.get("format", "native")))
        return convert_recording(recording, chosen, options.to, log.say)
    if options.protocol:
        seen = guess_format(first)
        chosen = conversion(plugins.protocol(options.protocol), options.source_format or seen)
        return convert_stream(source, chosen, False, log.say)
    if first == "<":
        protocol = plugins.protocol_speaking("xml")
        if _is_document(source, protocol):
            if options.to == "json":
                return [_convert_document(source, options, log)]
            root = "".join(f"<{tag}>" for tag in protocol.playback().stream_roots[:1]).encode()
            source = Source(source.name, iter([root + _whole(source).removeprefix(BOM)]))
        return convert_stream(source, conversion(protocol, "xml"), True, log.say)
    if first[:1] == "{" and options.to == "xml" and not _starts_with_message(first):
        return [_convert_document(source, options, log)]
    raise UsageError(
        f"{source.name} is not a recording, a replay or an XML document. For a bare stream of "
        f"messages, name its protocol: --protocol {' or '.join(plugins.names('protocols'))}"
    )


def _starts_with_message(line: str) -> bool:
    return bool(re.search(r'"type"\s*:\s*"', line)) and not re.match(r'\{\s*"[^"]*"\s*:\s*\{', line)


def _is_document(source: Source, protocol: GameProtocol) -> bool:
    """Tells a single XML document from a replay, which has a stream's root or starts mid-stream."""
    tag = source.peek_until(_FIRST_TAG.search)
    if tag is None or (root := to_text(tag[1])) in protocol.playback().stream_roots:
        return tag is None
    if root not in protocol.catalogue:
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
        raise Failure(
            f"{source.name} is over the limit of {_LARGEST_DOCUMENT} bytes for a document"
        )
    return document


def _convert_document(source: Source, options: argparse.Namespace, log: Log) -> bytes:
    convert = documents.xml_to_json if options.to == "json" else documents.json_to_xml
    limits = common.limits_of(options)
    try:
        return convert(_whole(source), limits, lambda t: log.say(f"warning: {source.name}: {t}"))
    except ProtocolError as error:
        raise Failure(f"{source.name}, {error}") from None
