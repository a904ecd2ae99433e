import gzip
import json
import re
import subprocess

import pytest

from tests.support import captures
from tests.support.programs import TURNWIRE, run
from tests.support.scripts import RESULT, STATE
from turnwire.gateway.commands.turnwire import main

pytestmark = pytest.mark.slow


def convert(*words, **options):
    return run([*TURNWIRE, "convert", *words], **options)


def json_value(line):
    try:
        return json.dumps(json.loads(line), sort_keys=True)
    except ValueError:
        return line


def meaning(protocol, data):
    if protocol == "socha":
        return [captures.tree(element) for element in captures.elements(data)]
    if protocol == "gomoku":
        return [json_value(line) for line in data.splitlines(keepends=True) if line.strip()]
    return data


def conversations(path):
    protocol, entries = captures.read_header(path)["protocol"], list(captures.read_entries(path))
    streams = {
        (number, sender): meaning(
            protocol, captures.stream([e for e in entries if e.conn == number], sender)
        )
        for number in {entry.conn for entry in entries}
        for sender in ("client", "server")
    }
    return streams, [(e.t, e.conn, e.sender, e.event) for e in entries if e.event]


@pytest.mark.parametrize(
    "path", captures.each(captures.captures("kierki", "gomoku", "sheep", "socha"))
)
def test_every_capture_survives_all_formats(tmp_path, path):
    current = path
    for format in ("pipe", "json", "xml", "native"):
        assert (
            main(["convert", str(current), "--to", format, "-o", str(current := tmp_path / format)])
            == 0
        )
        assert captures.read_header(current) == captures.read_header(path) | {"format": format}
    assert conversations(current) == conversations(path)
    in_pipe = captures.stream(captures.read_entries(tmp_path / "pipe"), "server")
    assert b"|" in in_pipe
    if path.name != "bad_json.jsonl.gz":
        assert not re.search(rb"[|;][^|;:]*=", in_pipe), "everyday messages need no way out"


def test_broken_xml_in_a_recording_comes_back_byte_for_byte(tmp_path):
    broken = '<room><a x="1"></b>\n tail </protocol>'
    lines = [{"recording": 1, "protocol": "socha", "format": "native"}]
    lines += [
        {"t": 0, "conn": 0, "from": "client", "text": t, "new": 1}
        for t in ("<protocol><a/>", broken[:9], broken[9:])
    ]
    text = "".join(json.dumps(line) + "\n" for line in lines)
    for format in ("pipe", "json", "native"):
        text = convert("--to", format, input=text).stdout
    entries = [json.loads(line) for line in text.splitlines()[1:]]
    assert "".join(entry["text"] for entry in entries) == "<protocol>\n<a/>\n" + broken
    assert all(entry["new"] for entry in entries)


def test_the_bots_leg_stays_as_the_bot_saw_it(tmp_path):
    sample = captures.DATA / "recordings/version-1.jsonl.gz"
    assert convert(sample, "--to", "json", "-o", tmp_path / "out.gz").returncode == 0
    before, after = (
        [e for e in captures.read_entries(p) if e.leg == "bot"]
        for p in (sample, tmp_path / "out.gz")
    )
    assert before == after != []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "# typed\r\n\r\nTRICK | number: 1; cards: 2D, 6D;",
        '\n{"type": "TRICK", "data": {"number": 1, "cards": ["2D", "6D"]}}\r\n\r\n',
        "\rTRICK|number:1;cards:2D,6D\r# old Mac\r",
        '<TRICK number="1"><cards>2D</cards><cards>6D</cards></TRICK>',
        '<TRICK cards="2D, 6D"><number>1</number></TRICK>',
    ],
    ids=["pipe", "json", "cr", "xml", "xml by hand"],
)
def test_a_bare_stream_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "in").write_bytes(gzip.compress(text.encode(encoding)))
    words = [
        str(tmp_path / "in"),
        "--protocol",
        "kierki",
        "--to",
        "native",
        "-o",
        str(tmp_path / "out"),
    ]
    assert main(["convert", *words]) == 0
    assert (tmp_path / "out").read_bytes() == b"TRICK12D6D\r\n"


def test_a_live_stream_is_converted_as_it_comes(stage):
    process = stage.turnwire(
        "convert", "--protocol", "kierki", "--to", "pipe", stdin=subprocess.PIPE
    ).process
    for line, expected in ((b"IAMN\r\n", b"IAM|seat:N\n"), (b"WRONG1\r\n", b"WRONG|number:1\n")):
        process.stdin.write(line)
        process.stdin.flush()
        assert process.stdout.readline() == expected


def test_a_line_that_does_not_parse_is_carried_and_named():
    done = convert("--protocol", "gomoku", "--to", "pipe", input='{"type": "READY"}\n\noops\n')
    assert (done.returncode, done.stdout.count("RAW|")) == (0, 1)
    assert "stdin, line 3: " in done.stderr


@pytest.mark.parametrize(
    ("replay", "types"),
    [
        (f'<?xml version="1.0"?>\n<protocol>{STATE}{RESULT}</protocol>', ["room", "room"]),
        ("<object-stream><state/><result/></object-stream>", ["state", "result"]),
        (f"\n  {STATE}{RESULT}<left/></protocol>", ["room", "room", "left"]),
    ],
    ids=["rooms", "no rooms", "mid-stream"],
)
def test_replays_need_no_flags(replay, types):
    done = convert("--to", "json", input=replay)
    assert [json.loads(line)["type"] for line in done.stdout.splitlines()] == types


@pytest.mark.parametrize("root", ["state", "room"])
def test_a_single_document_and_back(root):
    document = f'<{root} n="1"><a>x &amp; ö</a><a c="d">y</a><b/><m>t<i/></m></{root}>'
    there = convert("--to", "json", input=document)
    content = {
        "@n": "1",
        "a": ["x & ö", {"@c": "d", "#text": "y"}],
        "b": None,
        "m": {"i": None, "#text": "t"},
    }
    assert (json.loads(there.stdout), there.stderr) == ({root: content}, "")
    back = convert("--to", "xml", input=there.stdout).stdout
    assert convert("--to", "json", input=back).stdout == there.stdout
    assert convert("--to", "pipe", input="\ufeff" + document).stdout.startswith(
        f"BEGIN|{root}|n:1\n"
    )


def test_losing_the_order_of_a_document_is_not_silent():
    assert "alternate" in convert("--to", "json", input="<s><a/><b/><a/></s>").stderr


HEADER = b'{"recording": 1, "protocol": "kierki"}\n'


@pytest.mark.parametrize(
    ("content", "flags", "place"),
    [
        (b"<protocol><a/><b></c></protocol>", "--to json", "at byte 14"),
        (b"<protocol><a/><b>", "--to json", "at byte 14"),
        (b"<protocol><a/>" + b"<b>" * 70, "--to pipe", "at byte 14"),
        (b"<s>\n<a></b></s>", "--to json", "line 2"),
        (b'\n<!DOCTYPE s [<!ENTITY a "b">]><s>&a;</s>', "--to json", "line 2: DOCTYPE"),
        (b'{"s": {\n"a": }}', "--to xml", "line 2"),
        (b'{"s": {"a b": 1}}', "--to xml", "not describe an XML document"),
        (b'{"s": "\\u0000"}', "--to xml", "XML"),
        (HEADER + b"{?}\n", "--to pipe", "line 2"),
        (b"IAMN\r\n" + b"x" * 200, "--to pipe --protocol kierki --max-message-size 99", "line 2"),
        (gzip.compress(b"<protocol><a/>")[:-9], "--to pipe", "cut short at byte"),
    ],
    ids=range(11),
)
def test_an_error_gives_the_place_and_leaves_the_output_alone(tmp_path, content, flags, place):
    (tmp_path / "in").write_bytes(content)
    (tmp_path / "out").write_text("precious")
    done = convert(tmp_path / "in", *flags.split(), "-o", tmp_path / "out")
    assert (done.returncode, place in done.stderr) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert (tmp_path / "out").read_text() == "precious"


def test_a_bare_stream_in_no_general_format_needs_its_protocol():
    done = convert("--to", "xml", input="IAMN\r\n")
    assert (done.returncode, "--protocol" in done.stderr) == (2, True)
