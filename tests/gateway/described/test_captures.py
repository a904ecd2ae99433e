"""Real games on other people's servers, from the folder that TURNWIRE_SERVERS names."""

import json
import os
import tomllib
from pathlib import Path

import pytest

from tests.support.captures import stream
from tests.support.programs import benchmark
from turnwire.gateway.commands import convert, show
from turnwire.gateway.recording.reader import read_entries

FOLDER = os.environ.get("TURNWIRE_SERVERS")
CAPTURES = sorted(Path(FOLDER).glob("*.jsonl.gz")) if FOLDER else []
MISSING = pytest.param(None, marks=pytest.mark.skip(reason="TURNWIRE_SERVERS names no captures"))
OUTCOMES = {"jkh-c4": "win", "hexgame": "loss", "gpn-tron": "win", "pioneers": "win"}


def description_of(capture):
    return capture.with_name(capture.name.replace(".jsonl.gz", ".toml"))


def messages(path, sender, table):
    """Text as its bytes, and JSON as values, without any of the gateway's codecs."""
    entries = list(read_entries(path))
    data = stream(entries, sender)
    if "lines" in table:
        return data
    texts = []
    if table.get("frame") == "u32be":
        while data:
            end = 4 + int.from_bytes(data[:4])
            texts.append(data[4:end])
            data = data[end:]
    elif b"\n" in data:
        texts = data.splitlines()
    else:
        texts = [entry.content for entry in entries if entry.sender == sender and entry.content]
    return [json.dumps(json.loads(text), sort_keys=True) for text in texts]


@pytest.mark.parametrize("format", ["pipe", "json", "xml"])
@pytest.mark.parametrize("capture", CAPTURES or [MISSING], ids=lambda path: path and path.name)
def test_a_capture_goes_to_each_format_and_back(capture, format, tmp_path):
    there, back, description = tmp_path / "there", tmp_path / "back", description_of(capture)
    flags = ["--protocol", str(description), "--to", format, "-o", str(there)]
    assert convert.run([str(capture), *flags]) == 0
    assert "RAW" not in there.read_text("utf-8")
    assert convert.run([str(there), "--to", "native", "-o", str(back)]) == 0
    table = tomllib.loads(description.read_text("utf-8"))
    for sender in ("client", "server"):
        assert messages(back, sender, table) == messages(capture, sender, table) != []


@pytest.mark.parametrize("capture", CAPTURES or [MISSING], ids=lambda path: path and path.name)
def test_a_capture_is_retold_with_its_outcome(capture, capfd):
    description = description_of(capture)
    assert show.run([str(capture), "--protocol", str(description), "--summary"]) == 0
    ending = OUTCOMES.get(description.stem, "over")
    has_bot = "[bot]\n" in description.read_text("utf-8")
    expected = f"#0 {description.stem}: {ending}" if has_bot else "No game begins in this file."
    assert capfd.readouterr().out.splitlines()[0] == expected


def test_the_benchmark_runs():
    assert benchmark("described_cost", "--rounds", 1).count("at most 1.5") == 2
