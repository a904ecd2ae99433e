import gzip
import os

import pytest

from tests.support.captures import DATA, read_header, room_data, stream
from turnwire.gateway.errors import Failure
from turnwire.gateway.recording.reader import read_entries
from turnwire.gateway.recording.writer import Recorder

ORIGIN = {"conn": 0, "from": "server"}
HEADER = b'{"recording": 1, "later": true}\n'
ENTRY = b'{"t": 0, "conn": 0, "from": "client", "text": "a", "later": 1}\n'


def test_the_sample_of_version_1_opens_whole():
    path = DATA / "recordings/version-1.jsonl.gz"
    entries = list(read_entries(path))
    with gzip.open(path) as file:
        assert len(entries) == len(file.readlines()) - 1
    assert read_header(path)["game"] == "sheep"
    assert len(room_data(stream(entries, "server"), "memento")) == 3
    assert stream(entries, "server", "bot").endswith(b"END|Game\nCLOSING SOCKET!\n")
    assert stream(entries, "stderr", "bot") == b"caf\xe9\n"


@pytest.mark.parametrize("name", ["game.jsonl", "game.jsonl.gz"])
def test_every_entry_is_readable_before_the_file_is_closed(tmp_path, name):
    path = str(tmp_path / name)
    recorder = Recorder(path, {"protocol": "p"}, pytest.fail)
    chunks = ["ö\n".encode(), b"\xc3", b"\xb6"]
    for chunk in chunks:
        recorder.chunk(ORIGIN, chunk)
    assert [entry.content for entry in read_entries(path)] == chunks
    recorder.close()


@pytest.mark.parametrize("content", [b"my homework", HEADER + ENTRY, HEADER + b"?\n"])
def test_nothing_is_overwritten(tmp_path, content):
    path = tmp_path / "game.jsonl"
    path.write_bytes(content)
    with pytest.raises(Failure, match="already exists"):
        Recorder(str(path), {}, pytest.fail)
    assert path.read_bytes() == content


@pytest.mark.parametrize("content", [b"", HEADER])
def test_what_a_failed_start_left_is_not_in_the_way(tmp_path, content):
    path = tmp_path / "game.jsonl"
    path.write_bytes(content)
    Recorder(str(path), {"protocol": "new"}, pytest.fail).close()
    assert read_header(path)["protocol"] == "new"


@pytest.mark.parametrize("name", ["game.jsonl", "game.jsonl.gz"])
def test_a_recording_that_still_waits_for_its_game_is_not_taken_over(tmp_path, name):
    path = str(tmp_path / name)
    first = Recorder(path, {"protocol": "first"}, pytest.fail)
    with pytest.raises(Failure, match="another program is recording"):
        Recorder(path, {"protocol": "second"}, pytest.fail)
    first.chunk(ORIGIN, b"a")
    first.close()
    assert read_header(path)["protocol"] == "first"
    assert [entry.text for entry in read_entries(path)] == ["a"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_warning():
    warnings = []
    recorder = Recorder("/dev/full", {}, warnings.append)
    recorder.chunk(ORIGIN, b"more")
    assert warnings == ["the recording /dev/full ends here: No space left on device"]


def test_unknown_keys_and_a_torn_last_line_are_passed_over(tmp_path):
    (tmp_path / "r").write_bytes(HEADER + ENTRY + ENTRY[:20])
    assert [entry.text for entry in read_entries(tmp_path / "r")] == ["a"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{"recording": 2}\n', "version 2"),
        (b"<protocol>", "not a recording"),
        (HEADER + ENTRY[:20] + b"\n" + ENTRY, "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, problem):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(Failure, match=problem):
        list(read_entries(tmp_path / "r"))
