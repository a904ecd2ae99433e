"""Runs the examples in specs/."""

import re

import pytest

from tests.support.coding import decode, encode
from tests.support.programs import ROOT
from turnwire.adapters import conversation
from turnwire.adapters.socha.sheep.seat import SheepSeason
from turnwire.codecs import Catalogue
from turnwire.gateway import plugins

SPECS = ROOT / "specs"
FENCES = [
    (page.name, kind, base, body.splitlines())
    for page in sorted(SPECS.glob("*.md"))
    for kind, base, body in re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M
    )
]


def example(name):
    lines = (SPECS / "examples" / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def dialogues():
    for path in sorted((SPECS / "examples").iterdir()):
        yield pytest.param(example(path.name), id=path.name)
    for page, kind, base, lines in FENCES:
        if kind in ("dialogue", "moves"):
            # A page's dialogue goes on from the first request of the example that it names.
            whole = example(base)
            opening = whole[: whole.index("to bot:      MOVE_REQUEST|") + 1]
            spellings = [[f"from bot:    {move}", lines[-1]] for move in lines[:-1]]
            for rest in spellings if kind == "moves" else [lines]:
                yield pytest.param(opening + rest, id=page)


@pytest.mark.parametrize("dialogue", list(dialogues()))
def test_dialogue(stage, dialogue):
    program, *flags = dialogue[0].split()
    line_end = "\r\n" if "kierki" in flags else "\n"
    if program == "xml_proxy":
        _, bot, server = stage.seated(*flags)
        server.through("\n")
    else:
        gateway = stage.turnwire(*flags, "--connect", f"127.0.0.1:{stage.port}", "--listen", 0)
        bot, server = stage.connect(gateway.port), stage.accept()
    for line in dialogue[1:]:
        direction, party = line[:13].strip(": ").split()
        peer, end = {"bot": (bot, "\n"), "server": (server, line_end)}[party]
        if direction == "from":
            peer.send(line[13:] + end)
        else:
            assert peer.through("\n") == line[13:] + end


SPELLINGS = [
    (kind, "\n".join(lines) + "\n") for page, kind, _, lines in FENCES if page == "formats.md"
]


@pytest.mark.parametrize("start", range(0, len(SPELLINGS), 3))
def test_the_formats_say_the_same(start):
    catalogue = Catalogue({**SheepSeason.lines, "ERROR": conversation.Error})
    texts = dict(SPELLINGS[start : start + 3])
    texts["xml"] = f"<protocol>\n{texts['xml']}</protocol>\n"
    for source, text in texts.items():
        messages = decode(source, text, catalogue)
        assert {
            f: encode(f, messages, catalogue).decode() for f in ("pipe", "json", "xml")
        } == texts


@pytest.mark.parametrize(
    ("name", "line"),
    [(name, line) for _, kind, name, lines in FENCES if kind == "spellings" for line in lines],
)
def test_a_protocols_native_and_pipe_spellings(name, line):
    native, pipe = line.rsplit(maxsplit=1)
    protocol = plugins.protocol(name)
    messages = decode(protocol.native_format, native + "\r\n", protocol.catalogue)
    assert encode("pipe", messages, protocol.catalogue).decode() == pipe + "\n"
    assert decode("pipe", pipe, protocol.catalogue) == messages
