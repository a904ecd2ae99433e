"""Recordings as lists of entries, for tests that change one and read it again."""

import gzip
import json
import re
from pathlib import Path

from turnwire.codecs import Limits
from turnwire.gateway.recording.source import Source
from turnwire.gateway.review.timeline import Timeline
from turnwire.gateway.review.verification import verify


def load(path):
    """The header and the entries, with a message that was cut across reads in one of them."""
    content = Path(path).read_bytes()
    text = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    header, *entries = map(json.loads, text.splitlines())
    joined, unfinished = [header], {}
    for entry in entries:
        key = entry["conn"], entry["from"], entry.get("leg")
        if key in unfinished and "text" in entry:
            joined.remove(earlier := unfinished.pop(key))
            entry = entry | {"text": earlier["text"] + entry["text"]}
        joined.append(entry)
        if entry.get("text", "").count("<room ") > entry.get("text", "").count("</room>"):
            unfinished[key] = entry
    return joined


def dump(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def timeline(content, warn=lambda _: None):
    content = content if isinstance(content, bytes) else dump(content)
    return Timeline(Source("game", iter([content])), Limits(), warn)


def verified(content):
    return verify(timeline(content))


def changed(lines, pattern, replacement, which=0, sender="server", count=1):
    """A copy in which the text of one entry is changed: the `which`th that matches, or all."""
    hits = [
        index
        for index, line in enumerate(lines)
        if line.get("from") == sender and re.search(pattern, line.get("text", ""))
    ]
    assert hits, pattern
    copy = list(lines)
    for index in hits if which is None else [hits[which]]:
        text = re.sub(pattern, replacement, lines[index]["text"], count=count)
        copy[index] = lines[index] | {"text": text}
    return copy


def only(lines, *connections):
    return [lines[0], *(line for line in lines[1:] if line["conn"] in connections)]


def recording(protocol, *events, **header):
    """From (connection, sender, text) triples, a millisecond apart; None for the text closes."""
    lines = [{"recording": 1, "protocol": protocol, "format": "native", **header}]
    for number, (connection, sender, text) in enumerate(events):
        content = {"event": "close"} if text is None else {"text": text}
        lines.append({"t": number / 1000, "conn": connection, "from": sender, **content})
    return lines
