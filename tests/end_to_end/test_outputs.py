"""No stalled, closed or full output holds up a game."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.captures import stream
from tests.support.programs import (
    RANDOM_BOT,
    TIMEOUT,
    TURNWIRE,
    XML_PROXY,
    play_first_moves,
    posix_only,
    python_bot,
    run,
)
from turnwire.gateway.recording.reader import read_entries

LOCAL = [*XML_PROXY, "--engine", "sheep", "--seed", "1", "--no-timeout"]
PRINTING_BOT = """
import sys
moves = []
for line in sys.stdin:
    if line.startswith("BEGIN|LegalMoves"): moves = []
    if line.startswith("MOVE|"): moves.append(line)
    if line.startswith("MOVE_REQUEST"):
        sys.stderr.write("x" * {size} + "\\n")
        print(moves[0], end="")
print("last words", file=sys.stderr)
"""


def printing_bot(size):
    return python_bot(PRINTING_BOT.format(size=size))


@contextlib.contextmanager
def never_read(*command):
    """A process whose stdout and stderr are pipes that nobody reads."""
    pipe, words = subprocess.PIPE, list(map(str, command))
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def text_of(path):
    return path.read_text("utf-8") if path.exists() else ""


def redirected(command, redirection, **options):
    return run(["sh", "-c", f"{shlex.join(map(str, command))} {redirection}"], **options)


def test_a_bot_that_prints_too_much_for_an_unread_stderr_plays_its_own_moves(tmp_path):
    log, recording = tmp_path / "log", tmp_path / "game.jsonl"
    flags = ["-l", log, "--record", recording]
    with never_read(*LOCAL, *flags, "--", *printing_bot(1_000_000)) as gateway:
        assert gateway.wait(TIMEOUT) == 0
    assert "game over" in text_of(log)
    assert re.search(r"\d{8} bytes for stderr were not read, and dropped", text_of(log))
    recorded = stream(list(read_entries(recording)), "stderr", "bot")
    assert len(recorded) < 5_000_000
    assert re.search(rb"\n\[turnwire left out \d{8} bytes here\]\nx+\nlast words\s+$", recorded)


@posix_only
def test_sigterm_is_obeyed_while_stderr_is_full(tmp_path):
    ready = tmp_path / "ready"
    code = f"import sys; sys.stderr.write('x' * 10**6); open({str(ready)!r}, 'w'); sys.stdin.read()"
    with never_read(*LOCAL, "--", *python_bot(code)) as gateway:
        wait_until(ready.exists)
        gateway.terminate()
        assert gateway.wait(TIMEOUT) == 128 + signal.SIGTERM


def test_a_server_goes_on_when_its_log_fills_stderr(stage):
    port = stage.reserve_port()
    with never_read(*TURNWIRE, "serve", "gomoku", "--listen", port, "-v") as server:
        assert b"listening" in server.stderr.readline()
        client = stage.connect(port)
        for _ in range(100):
            client.send('{"type":"LIST_ROOMS","data":{"padding":"%s"}}\n' % ("x" * 5000))
            assert "ROOM_LIST" in client.through("\n")


@posix_only
@pytest.mark.parametrize("is_opened", [True, False])
@pytest.mark.parametrize("flags", [["--record"], ["-v", "--logfile"]])
def test_a_stalled_fifo_does_not_stall_the_game(tmp_path, flags, is_opened):
    os.mkfifo(fifo := tmp_path / "fifo")
    with contextlib.ExitStack() as stack:
        if is_opened:
            stack.callback(os.close, os.open(fifo, os.O_RDONLY | os.O_NONBLOCK))
        done = run([*LOCAL, *flags, fifo, "--", *RANDOM_BOT])
    assert done.returncode == 0
    assert (f"the recording {fifo} ends here" in done.stderr) == (flags == ["--record"])


def test_a_killed_gateway_has_recorded_what_it_passed_on(stage, tmp_path):
    recording = tmp_path / "game.jsonl.gz"
    gateway = stage.start(*LOCAL, "--pp", 0, "--record", recording)
    stage.connect(gateway.port).through("MOVE_REQUEST|\n")
    gateway.process.kill()
    gateway.process.wait()
    assert b"MoveRequest" in stream(list(read_entries(recording)), "server")


@posix_only
@pytest.mark.parametrize("redirection", ["2>&-", "<&- >&- 2>&-"])
def test_closed_streams_leave_the_recording_whole(tmp_path, redirection):
    recording = tmp_path / "game.jsonl"
    command = [*LOCAL, "--record", recording, "--", *printing_bot(10)]
    assert redirected(command, redirection).returncode == 0
    assert run([*TURNWIRE, "verify", recording]).returncode == 0


@posix_only
@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["list"], 0),
        (["--help"], 0),
        (["play", "--help"], 0),
        (["play", "kierki", "-a"], 0),
        (["play", "sheep", "--stdio"], 1),
        (["convert", "--protocol", "gomoku", "--to", "json"], 1),
    ],
)
def test_a_closed_stdout_matters_only_where_it_carries_the_result(words, status):
    done = redirected([*TURNWIRE, *words], ">&-")
    assert done.returncode == status
    assert ("is closed" in done.stderr) == bool(status)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["list"], ["--help"], ["--version"], ["show", "--help"]])
def test_a_full_stdout_is_one_line(words):
    done = redirected([*TURNWIRE, *words], ">/dev/full")
    assert done.stderr == "turnwire: error: cannot write stdout: No space left on device\n"


@posix_only
@pytest.mark.parametrize("number", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_stopped_conversion_leaves_no_file(stage, tmp_path, number):
    flags = ["--protocol", "gomoku", "--to", "json", "-o", tmp_path / "out"]
    convert = stage.turnwire("convert", *flags, stdin=subprocess.PIPE)
    convert.process.stdin.write(b"LIST_ROOMS|\n")
    convert.process.stdin.flush()
    wait_until(lambda: os.listdir(tmp_path))
    convert.process.send_signal(signal.Signals[number])
    assert convert.status() == 128 + signal.Signals[number]
    assert os.listdir(tmp_path) == []


FAULTY_GATEWAY = """
import itertools, sys
from turnwire.adapters.moves import MoveDesk
from turnwire.gateway.commands.xml_proxy import main
sound, calls = MoveDesk.{method}, itertools.count()
MoveDesk.{method} = lambda *words, **named: sound(*words, **named) if next(calls) < 2 else 1 / 0
sys.exit(main())
"""


@pytest.mark.parametrize("method", ["ask", "from_bot"])
def test_a_fault_of_ours_ends_the_game_with_a_line_a_file_and_a_recording(stage, tmp_path, method):
    recording = tmp_path / "game.jsonl"
    server = stage.turnwire("serve", "sheep", "--listen", 0, "--no-timeout")
    stage.start(*XML_PROXY, "-p", server.port, "--", *RANDOM_BOT)
    flags = ["-p", server.port, "--pp", 0, "--record", recording]
    gateway = stage.start(sys.executable, "-c", FAULTY_GATEWAY.format(method=method), *flags)
    heard = play_first_moves(stage.connect(gateway.port))
    assert "ERROR|message:internal error (ZeroDivisionError)" in heard
    assert gateway.status(may_fault=True) == 1
    assert "Traceback" not in gateway.log
    details = Path(gateway.says(r"error: internal error .* are in (.*?\.txt)")[1])
    assert "in <lambda>" in details.read_text("utf-8")
    details.unlink()
    closed = {(e.leg, e.sender) for e in read_entries(recording) if e.event == "close"}
    assert len(closed) == 4
    assert "internal error" in run([*TURNWIRE, "show", recording, "--summary"]).stdout
