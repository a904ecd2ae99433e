"""Real traffic: a few files kept here, and many more in the folder that TURNWIRE_CAPTURES names."""

import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from turnwire.gateway.recording.reader import Recording, read_entries
from turnwire.gateway.recording.source import open_source

DATA = Path(__file__).parent.parent / "data"
KEPT = DATA / "captures"
MORE = os.environ.get("TURNWIRE_CAPTURES")


def read_header(path):
    with open_source(path) as source:
        return Recording(source).header


def kept(name):
    return KEPT / f"{name}.jsonl.gz"


def captures(*folders):
    """The native captures in these folders, by name."""
    found = {}
    for root in filter(None, (KEPT, MORE)):
        for folder in folders:
            for path in sorted(Path(root, folder).glob("*.jsonl.gz")):
                if read_header(path)["format"] == "native":
                    found[f"{folder}/{path.name.removesuffix('.jsonl.gz')}"] = path
    return found


def each(cases):
    """Test parameters by name, and a visible skip for the captures that are not here."""
    params = [pytest.param(case, id=name) for name, case in cases.items()]
    if not MORE:
        skip = pytest.mark.skip(reason="TURNWIRE_CAPTURES names no folder of further captures")
        params.append(pytest.param(None, id="further", marks=skip))
    return params


def connections(*folders):
    found = {}
    for name, path in captures(*folders).items():
        for entry in read_entries(path):
            found.setdefault(f"{name}#{entry.conn}", []).append(entry)
    return found


def stream(entries, sender, leg="server"):
    return b"".join(e.content for e in entries if (e.sender, e.leg) == (sender, leg))


def elements(data):
    """The whole messages of an XML stream, as the standard library's parser reads them."""
    parser = ElementTree.XMLPullParser(["start", "end"])
    parser.feed(data)
    depth, found = 0, []
    try:
        for event, element in parser.read_events():
            depth += 1 if event == "start" else -1
            if event == "end" and depth == 1:
                found.append(element)
    except ElementTree.ParseError:
        pass
    return found


def room_data(data, *classes):
    rooms = (element.find("data") for element in elements(data) if element.tag == "room")
    return [found for found in rooms if not classes or found.get("class") in classes]


def tree(element):
    """An element as a value that can be compared, without its indentation."""
    text = (element.text or "").strip()
    return element.tag, dict(element.attrib), text, [tree(child) for child in element]
