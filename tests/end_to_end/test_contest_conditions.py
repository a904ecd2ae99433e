"""Whole games as the contest's server and GUI present them."""

import itertools
import json
import os
import subprocess
import sys
import time

import msgspec
import pytest

from tests.end_to_end.test_playback import expected_outcome, play_back
from tests.support import captures
from tests.support.programs import RANDOM_BOT, TIMEOUT, TURNWIRE, XML_PROXY, run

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
        reads = list(group)
        if sender != "server":
            yield from reads
            continue
        data = b"".join(entry.content for entry in reads)
        for start in range(0, len(data), FLUSH_SIZE):
            yield msgspec.structs.replace(reads[0], text=data[start : start + FLUSH_SIZE].decode())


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can make a pipe smaller")
def test_a_starter_that_prints_much_into_the_unread_pipe_of_the_gui(stage, tmp_path):
    import fcntl

    folder = tmp_path / "my bot"
    assert run([*TURNWIRE, "new", "python", folder]).returncode == 0
    source = (folder / "bot.py").read_text()
    printing = 'print(("." * 99 + "\\n") * 120, file=sys.stderr, flush=True)  # YOUR IDEA'
    (folder / "bot.py").write_text(source.replace("# YOUR IDEA", printing))
    server = stage.turnwire("serve", "blokus", "--listen", 0, "--seed", 1, "--move-time", 20)
    address = ["--host", "127.0.0.1", "--port", str(server.port)]
    opponent = stage.start(*XML_PROXY, *address, "--", *RANDOM_BOT)
    opponent.says("joined")  # the order decides the seats, and so the game

    # The GUI joins stdout and stderr in one pipe, which holds about 4 kB on Windows.
    unread, output = os.pipe()
    with open(unread, "rb"), open(output, "wb"):
        fcntl.fcntl(output, fcntl.F_SETPIPE_SZ, 4096)
        pipes = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
        with subprocess.Popen([folder / "start.sh", *address], cwd=tmp_path, **pipes) as player:
            try:
                assert (player.wait(TIMEOUT), opponent.status()) == (0, 0)
            finally:
                player.kill()

    entries = list(captures.read_entries(folder / "last-game.jsonl"))
    heard = captures.stream(entries, "server")
    requests = len(captures.room_data(heard, "moveRequest"))
    assert captures.stream(entries, "client", "bot").count(b"MOVE|") == requests > 20
    assert captures.room_data(heard, "result")[0].find("winner").get("regular") == "true"
    assert len(captures.stream(entries, "stderr", "bot")) > 12_000
    assert "game over" in (folder / "last-game.log").read_text()
