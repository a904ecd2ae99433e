"""The `turnwire convert` command."""

import argparse
import copy
import re
import sys
from collections.abc import Iterable, Sequence

import msgspec

from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Catalogue, Limits, ProtocolError, documents
from turnwire.codecs.shapes import untyped
from turnwire.codecs.text import BOM, to_text

from .. import plugins
from ..errors import Failure, UsageError
from ..files import write_output
from ..formats import Format
from ..log import Log
from ..proxy.conversion import Conversion, convert_recording, convert_stream
from ..recording.reader import Recording, is_header
from ..recording.source import Source, guess_format, quoted
from ..review import traffic_log
from . import any_flags, common, reviewing, running
from .arguments import Parser

_LARGEST_DOCUMENT = 64 * 1024 * 1024
_PIPE_LINE = re.compile(r"[\w.%-]+ *\|")
_XML_IN_FRAME = re.compile(rb"(?s)(?:[0-9]+\W|.{0,3}\0.?|)<[?A-Za-z]")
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
    protocols = ", ".join(plugins.names("protocols"))
    add("--protocol", metavar="P", help=f"of a bare stream: {protocols}, a FILE.toml, or any (any)")
    add("-o", "--output", metavar="OUT", help="a name in .gz is compressed (stdout)")
    any_flags.add_flags(parser)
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
    first = source.first_line()
    flags = any_flags.table(options, options.protocol or plugins.ANY)
    if is_header(first):
        return _convert_recording(source, flags, options, log)
    if not (flags or options.source_format) and traffic_log.LINE.match(first.encode()):
        raise UsageError(
            f"{source.name} is a traffic log, which cannot be converted. "
            f"`turnwire show` with --format {options.to} prints its messages"
        )
    seen = options.source_format or guess_format(first)
    if flags:
        chosen = _by_flags(flags, source.peek(0), first, options)
    elif options.protocol not in (None, plugins.ANY):
        protocol = plugins.protocol(options.protocol)
        if protocol.described and not options.source_format and options.to != "native":
            seen = "native"  # a described line may well look like one of ours
        chosen = _conversion(protocol, seen, options.to, options)
    elif first == "<" and not options.protocol:
        return _convert_xml(source, options, log)
    elif options.to == "xml" and not options.protocol and _is_json_document(source, first):
        return [_convert_document(source, options, log)]
    else:
        chosen = _without_catalogue("json" if first[:1] == "[" else seen, source, options)
    return convert_stream(source, chosen, False, log.say)


def _conversion(
    protocol: GameProtocol, source: str, target: str, options: argparse.Namespace
) -> Conversion:
    catalogue = copy.copy(protocol.catalogue)
    catalogue.keeps_root = True
    formats = (common.format_named(name, options, protocol) for name in (source, target))
    return Conversion(catalogue, *formats)


def _convert_recording(
    source: Source, flags: dict[str, str], options: argparse.Namespace, log: Log
) -> Iterable[bytes]:
    recording = Recording(source, lambda text: log.say(f"warning: {text}"))
    header = recording.header | ({"protocol": plugins.ANY, "description": flags} if flags else {})
    protocol = plugins.recorded_protocol(header, options.protocol, source.name)
    formats = (str(header.get("format", "native")), options.to)
    chosen = Conversion(
        protocol.catalogue, *(common.format_named(name, options, protocol) for name in formats)
    )
    changes = {"format": options.to} | common.description_header(protocol)
    return convert_recording(recording, chosen, changes, log.say)


def _by_flags(
    flags: dict[str, str], head: bytes, first: str, options: argparse.Namespace
) -> Conversion:
    """The flags describe the input, unless that is pipe lines or the output is to be native."""
    seen, target = options.source_format, options.to
    if target == "native" or (seen in (None, "pipe") and _PIPE_LINE.match(first)):
        syntax, source, target = target, seen or guess_format(first), "native"
    else:
        syntax, source = seen or ("xml" if _XML_IN_FRAME.match(head) else "json"), "native"
    is_open = flags.keys() == {"frame"} and syntax in any_flags.SYNTAXES
    protocol = plugins.any_protocol(flags | ({"format": syntax} if is_open else {}))
    return _conversion(protocol, source, target, options)


def _without_catalogue(seen: str, source: Source, options: argparse.Namespace) -> Conversion:
    if seen == "native" and not options.source_format:
        if not (first := source.first_line()):
            raise UsageError(f"{source.name} is empty")
        raise UsageError(
            f"{source.name} is not a recording, nor does it start with JSON, XML or a pipe line, "
            f"but with {quoted(first)}. "
            f"Name its protocol with --protocol {', '.join(plugins.names('protocols'))} or a "
            "FILE.toml, or its length prefix with --frame"
        )
    # XML that comes without a protocol is read as texts, as a contest's replay is.
    has_texts = "xml" in (seen, options.to) and not options.protocol
    catalogue = Catalogue(
        {}, untyped=None if has_texts else untyped(is_exact=True), keeps_root=True
    )
    return Conversion(catalogue, _any_format(seen, options), _any_format(options.to, options))


def _any_format(name: str, options: argparse.Namespace) -> Format:
    """Here JSON may also be outside our envelope."""
    protocol = plugins.protocol(plugins.ANY)
    return common.format_named("native" if name == "json" else name, options, protocol)


def _convert_xml(source: Source, options: argparse.Namespace, log: Log) -> Iterable[bytes]:
    protocol = plugins.protocol_speaking("xml")
    if _is_document(source, protocol):
        if options.to == "json":
            return [_convert_document(source, options, log)]
        root = "".join(f"<{tag}>" for tag in protocol.playback().stream_roots[:1]).encode()
        document = _whole(source)
        bom = BOM * document.startswith(BOM)
        source = Source(source.name, iter([bom + root + document.removeprefix(bom)]))
    chosen = _conversion(protocol, "xml", options.to, options)
    if options.to == "json":
        chosen = Conversion(chosen.catalogue, chosen.source, _any_format("json", options))
    return convert_stream(source, chosen, True, log.say)


def _is_json_document(source: Source, first: str) -> bool:
    """A stream has one whole value a line. A document is alone, and its one key is the root."""
    try:
        value = msgspec.json.decode(first)
    except (ValueError, RecursionError):
        return first.startswith("{")
    if not isinstance(value, dict) or len(value) != 1 or isinstance(value.get("type"), str):
        return False
    return source.peek_until(re.compile(rb"\}\s*[\r\n]\s*[{[]").search) is None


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
