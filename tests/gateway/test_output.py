import queue
import threading

import pytest

from turnwire.gateway import output
from turnwire.gateway.output import Output


class StalledFile:
    def __init__(self):
        self.writes = queue.Queue()
        self.resumed = threading.Event()

    def write(self, data):
        self.writes.put(data)
        self.resumed.wait()


@pytest.fixture
def file():
    file = StalledFile()
    yield file
    file.resumed.set()


def test_a_full_queue_drops_its_oldest_data_and_counts_it(file, monkeypatch):
    monkeypatch.setattr(output, "QUEUE_LIMIT", 10)
    out = Output(file.write, lambda size: b"[%d]" % size)
    out.write(b"first")
    assert file.writes.get(timeout=30) == b"first"
    for word in (b"aaaa", b"bbbb", b"cccc", b"dddd"):
        out.write(word, wait=True)
    assert (out.backlog, out.dropped) == (8, 8)
    file.resumed.set()
    assert out.close(30)
    assert file.writes.get_nowait() == b"[8]ccccdddd"


def test_closing_gives_up_on_a_file_that_takes_nothing(file):
    out = Output(file.write)
    out.write(b"taken")
    file.writes.get(timeout=30)
    out.write(b"lost")
    assert not out.close(0.01)
    assert out.dropped == 4


def test_an_error_is_reported_once_and_ends_the_output():
    def write(data):
        raise OSError("disk full")

    errors = []
    out = Output(write, on_error=errors.append)
    for _ in range(3):
        out.write(b"line")
        assert out.flush(30)
    assert list(map(str, errors)) == ["disk full"]
