"""Whole games as the contest's server and GUI present them."""

import itertools
import json
import time

import msgspec
import pytest

from tests.end_to_end.test_playback import expected_outcome, play_back
from tests.support import captures
from tests.support.programs import TIMEOUT

FLUSH_SIZE = 1024  # of the official server
BLOKUS = captures.kept("socha/blokus-random")


class PacedServer:
    """Waits until the gateway has recorded each piece, so that no two arrive in one read."""

    def __init__(self, peer, recording):
        self.through, self.hang_up = peer.through, peer.hang_up
        self._peer, self._recording = peer, recording
        self._unfinished = b""

    def send(self, data):
        if data:
            self._peer.send(data)
            assert self._next_read() == data.decode()

    def _next_read(self):
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            self._unfinished += self._recording.readline()
            if not self._unfinished.endswith(b"\n"):
                time.sleep(0.001)
                continue
            entry, self._unfinished = json.loads(self._unfinished), b""
            if entry.get("from") == "server" and "leg" not in entry:
                return entry.get("text")
        pytest.fail("the gateway has stopped reading")


def as_recorded(entries):
    return entries


def as_flushed(entries):
    for sender, group in itertools.groupby(entries, lambda entry: entry.sender):
        run = list(group)
        if sender != "server":
            yield from run
            continue
        data = b"".join(entry.content for entry in run)
        for start in range(0, len(data), FLUSH_SIZE):
            yield msgspec.structs.replace(run[0], text=data[start : start + FLUSH_SIZE].decode())


@pytest.mark.parametrize("cut", [as_recorded, as_flushed])
def test_a_real_game_of_blokus_with_cut_reads(stage, tmp_path, cut):
    entries = [entry for entry in captures.read_entries(BLOKUS) if entry.conn == 0]
    heard = captures.stream(entries, "server")
    proxy, bot, server = stage.seated("--no-timeout", "--record", tmp_path / "game.jsonl")
    with open(tmp_path / "game.jsonl", "rb") as recording:
        text = play_back(list(cut(entries)), bot, PacedServer(server, recording))
    assert proxy.status() == 0, proxy.log
    assert text.count("BEGIN|GameState\n") == len(captures.room_data(heard, "memento")) == 57
    assert f"OUTCOME|result:{expected_outcome(heard)};" in text
    assert "warning" not in proxy.log
