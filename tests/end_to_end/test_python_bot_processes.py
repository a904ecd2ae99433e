"""A bot class and its gateway are two processes, in each way to start them."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import TIMEOUT, XML_PROXY, benchmark, posix_only, run
from tests.support.scripts import GOOD_XML, OPENING

SHEEP = ["--engine", "sheep", "--seed", "1", "--no-timeout"]
FILE = """
import ctypes, logging, multiprocessing, os, sys, time
from turnwire.gateway.bot import Bot
print("loading", flush=True)
logging.basicConfig(level="INFO")

class MyBot(Bot):
    def __init__(self):
        {init}

    def move_requested(self):
        {move}
        return self.legal_moves[0]

if __name__ == "__main__":
    MyBot.main()
"""
LAUNCH = [sys.executable, "-P", "-m", "turnwire.gateway.commands.packed"]
# PyDLL keeps the interpreter's lock during the call.
HOLD_LOCK = "os.write(2, b'thinking %d\\n' % os.getpid()); ctypes.PyDLL(None).sleep(600)"
SPIN = "os.write(2, b'thinking %d\\n' % os.getpid())\n        while True: pass"

pytestmark = posix_only
each_way = pytest.mark.parametrize("way", ["main", "class", "packed"])


def command(way, *flags):
    return {
        "main": [sys.executable, "my_bot.py", *flags],
        "class": [*XML_PROXY, "--logic_class", "my_bot:MyBot", *flags],
        "packed": [*LAUNCH, "--script", "my_bot.py", *flags, "--contest-arguments"],
    }[way]


def write_bot(move="pass", init="pass"):
    Path("my_bot.py").write_text(FILE.format(move=move, init=init))


def recorded_stderr():
    entries = map(json.loads, Path("r.jsonl").read_text().splitlines())
    return "".join(entry["text"] for entry in entries if entry.get("from") == "stderr")


def read_through(descriptor, ending):
    """With None, until every process that holds the other end has gone."""
    text = b""
    while ending is None or ending not in text:
        assert select.select([descriptor], [], [], TIMEOUT)[0], text
        if not (data := os.read(descriptor, 65536)):
            assert ending is None, text
            break
        text += data
    return text


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def joined(stage):
    """Starts the bot, and gives it with its server, which has asked for a move."""

    def join(way, seconds):
        flags = ["-h", "127.0.0.1", "-p", stage.port, "--fallback-after", seconds]
        program = stage.start(*command(way, *flags))
        server = stage.accept()
        server.send(OPENING)
        return program, server

    return join


@each_way
def test_the_fallback_moves_while_the_bot_holds_the_lock_and_a_kill_ends_both(joined, way):
    write_bot(HOLD_LOCK)
    program, server = joined(way, 1)
    program.says("thinking")
    server.through(GOOD_XML)
    program.process.kill()
    read_through(program.process.stdout.fileno(), None)


@pytest.mark.parametrize(
    ("way", "move", "number"),
    [
        ("main", SPIN, signal.SIGTERM),
        ("main", SPIN, signal.SIGINT),
        ("class", HOLD_LOCK, signal.SIGTERM),
    ],
)
def test_a_signal_ends_both(joined, way, move, number):
    write_bot(move)
    program, _ = joined(way, 500)
    program.says("thinking")
    program.process.send_signal(number)
    assert program.status() == 128 + number
    read_through(program.process.stdout.fileno(), None)
    assert not re.search("Traceback|plays on", program.log)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_program_ends_when_its_gateway_is_killed(joined):
    write_bot(SPIN)
    program, _ = joined("main", 500)
    pid = program.says(r"thinking (\d+)")[1]
    os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGKILL)
    assert program.status() == 1
    assert "error: the gateway crashed with signal 9" in program.log


@each_way
@pytest.mark.parametrize(
    ("crash", "trace"),
    [("os._exit(3)", r"os\._exit\(3\)"), ("ctypes.string_at(0)", r'my_bot\.py", line 12 in move')],
)
def test_the_fallback_plays_on_after_a_hard_crash(way, crash, trace):
    write_bot(crash)
    done = run(command(way, *SHEEP, "--fallback-after", 50, "--record", "r.jsonl"))
    assert re.search(rf"(?s){trace}.*the bot crashed.*plays on.*game over", done.stderr)
    assert re.search(trace, recorded_stderr())
    assert way == "main" or done.returncode == 0


@each_way
def test_a_failing_init_is_recorded_and_no_game_is_joined(stage, way):
    write_bot(init="1 / 0")
    done = run(command(way, "-h", "127.0.0.1", "-p", stage.port, "--record", "r.jsonl"))
    assert (done.returncode, done.stdout) == (1, "loading\n")
    assert re.search(r"(?s)1 / 0.*error: calling MyBot\(\) raised ZeroDivisionError", done.stderr)
    assert "1 / 0" in recorded_stderr()
    assert not select.select([stage.listener], [], [], 0)[0]


@each_way
def test_output_that_nobody_reads_does_not_hold_up_the_bot(way):
    write_bot("print('x' * 12_000); logging.info('y' * 12_000)")
    unread, pipe = os.pipe()
    try:
        words = command(way, *SHEEP, "--logfile", "log")
        subprocess.run(words, stdout=pipe, stderr=pipe, timeout=TIMEOUT, check=True)
    finally:
        os.close(unread)
        os.close(pipe)
    assert "game over" in Path("log").read_text()


@each_way
def test_closed_standard_streams_are_harmless(way):
    write_bot("print('x'); print('y', file=sys.stderr); os.write(1, b'z')")
    words = command(way, *SHEEP, "--logfile", "log")
    assert run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *words]).returncode == 0
    assert "game over" in Path("log").read_text()


@pytest.mark.parametrize("way", ["main", "class"])
def test_a_breakpoint_reads_the_terminal(stage, way):
    write_bot("if self.position.turn == 0: breakpoint()")
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal) as stream:
        program = stage.start(*command(way, *SHEEP), stdin=stream, stdout=stream)
        read_through(keyboard, b"(Pdb)")
        keys.write(b"p self.game.upper()\n")
        read_through(keyboard, b"'SHEEP'")
        keys.write(b"continue\n")
        assert program.status() == 0


@pytest.mark.parametrize("way", ["main", "class"])
def test_a_debugger_of_the_started_process_sees_the_bot(way):
    write_bot()
    start = {
        "main": "runpy.run_path('my_bot.py', run_name='__main__')",
        "class": f"runpy.run_module('{XML_PROXY[-1]}', run_name='__main__')",
    }[way]
    debugger = f"""
import runpy, sys, threading
def trace(frame, event, argument):
    if frame.f_code.co_name == "move_requested":
        print("stopped in the bot")
sys.settrace(trace)
threading.settrace(trace)
{start}
"""
    flags = ["--logic_class", "my_bot:MyBot"] if way == "class" else []
    assert "stopped in the bot" in run([sys.executable, "-c", debugger, *SHEEP, *flags]).stdout


@pytest.mark.parametrize(
    ("way", "method"), [("main", "fork"), ("class", "spawn"), ("packed", "spawn")]
)
def test_a_bot_may_have_worker_processes(way, method):
    init = f"self.pool = multiprocessing.get_context('{method}').Pool(1)"
    write_bot("assert self.pool.apply(abs, [-1]) == 1", init)
    done = run(command(way, *SHEEP))
    assert (done.returncode, "game over" in done.stderr) == (0, True), done.stderr


def test_main_keeps_the_programs_state_and_its_own_stderr():
    program = f"""
import concurrent.futures, io, sys
from turnwire.gateway.bot import Bot
def play(seats):
    helper = concurrent.futures.ThreadPoolExecutor(1)
    helper.submit(print, "once").result()
    class Local(Bot):
        def move_requested(self):
            helper.submit(seats.add, self.seat).result()
            return self.legal_moves[0]
    for seat in ("RED", "BLUE"):
        try:
            Local.main([*{SHEEP}, "--seat", seat])
        except SystemExit as ending:
            print(ending.code)
    return sorted(seats)
sys.stderr = io.StringIO()
print(play(set()), sys.stderr.getvalue().count("game over"))
"""
    done = run([sys.executable, "-I", "-"], input=program)
    assert (done.stdout, done.stderr) == ("once\n0\n0\n['BLUE', 'RED'] 2\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs sched_setaffinity")
def test_the_benchmark_runs():
    table = benchmark("fallback_delay", "--moves", 1, "--only", "C call")
    assert len(re.findall(r"\d+ ms .* \d+ ms", table)) == 2
