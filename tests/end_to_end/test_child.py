import os
import signal
import socket
import sys

import pytest

from tests.support.captures import read_entries, stream
from tests.support.programs import RANDOM_BOT, TIMEOUT, XML_PROXY, posix_only, python_bot, run
from tests.support.scripts import OPENING, RESULT

LOCAL = [*XML_PROXY, "--engine", "sheep", "--seed", 1, "--no-timeout"]
FIRST_MOVE = """
import sys
move = None
for line in sys.stdin:
    move = move or (line.startswith("MOVE|") and line)
    if line.startswith("MOVE_REQUEST"):
        {before}
        print(move, end="")
        move = None
"""


def test_stderr_is_passed_on_and_recorded_and_python_needs_no_flush(tmp_path):
    bot = python_bot(FIRST_MOVE.format(before='sys.stderr.buffer.write(b"x" * 50_000 + b"\\n")'))
    done = run([*LOCAL, "--record", tmp_path / "r", "--", *bot])
    entries = list(read_entries(tmp_path / "r"))
    moves = stream(entries, "client", "bot").count(b"MOVE|")
    assert (done.returncode, done.stdout) == (0, "")
    assert stream(entries, "stderr", "bot") == (b"x" * 50_000 + b"\n") * moves
    assert done.stderr.count("x" * 50_000) == moves > 5


def test_a_crash_is_reported_after_the_bots_own_words():
    done = run([*LOCAL, "--", *python_bot(FIRST_MOVE.format(before="1 / 0"))])
    assert done.returncode == 1
    assert done.stderr.splitlines()[-2:] == [
        "ZeroDivisionError: division by zero",
        "xml_proxy: error: the bot crashed with exit status 1 before the game was over. "
        "No move was sent",
    ]


@posix_only
def test_a_signal_is_named():
    done = run([*LOCAL, "--", "sh", "-c", "kill -SEGV $$"])
    assert done.returncode == 1
    assert "crashed with signal 11 (Segmentation fault" in done.stderr


@posix_only
def test_a_path_with_spaces(tmp_path):
    bot = tmp_path / "my first bot"
    bot.write_text('#!/bin/sh\nexec "$@"\n')
    bot.chmod(0o755)
    assert run([*LOCAL, "--", bot, *RANDOM_BOT]).returncode == 0


@pytest.mark.parametrize(
    ("program", "content", "mode", "cause"),
    [
        ("./other bot", b"", 0o755, "no such file"),
        (".", b"", 0o755, "that is a folder"),
        pytest.param("./my bot", b"#!/bin/sh\n", 0o644, "chmod +x './my bot'", marks=posix_only),
        pytest.param("my bot", b"#!/bin/sh\n", 0o755, "write ./my bot", marks=posix_only),
        pytest.param("./my bot", b"#!/bin/sh\r\n", 0o755, "CRLF", marks=posix_only),
        pytest.param("./my bot", b"#!/no/such\n", 0o755, "check its #! line", marks=posix_only),
        pytest.param("./my bot", b"print(1)\n", 0o755, "name its interpreter", marks=posix_only),
    ],
)
def test_a_bot_that_cannot_start_never_joins(stage, tmp_path, program, content, mode, cause):
    (tmp_path / "my bot").write_bytes(content)
    (tmp_path / "my bot").chmod(mode)
    proxy = stage.proxy("--", program, cwd=tmp_path)
    assert proxy.status() == 1
    [line] = proxy.log.splitlines()
    assert line.startswith(f"xml_proxy: error: cannot start the bot '{program}': ")
    assert cause in line
    stage.listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        stage.listener.accept()


def test_a_slow_child_reads_the_result_after_the_server_has_gone(stage):
    code = "import sys, time; time.sleep(1.5); print(sys.stdin.read()[-200:], file=sys.stderr)"
    proxy = stage.proxy("--", *python_bot(code))
    server = stage.accept()
    server.send(OPENING + RESULT)
    server.hang_up()
    assert proxy.status() == 0
    assert "OUTCOME|result:loss" in proxy.log


# Each process holds a connection to the test, which closes when the process dies.
STUBBORN = """
import signal, socket, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
code, port, generation = sys.argv[1:]
if int(generation) < 2:
    command = [sys.executable, "-c", code, code, port, str(int(generation) + 1)]
    subprocess.Popen(command, start_new_session=generation == "1" and sys.platform == "linux")
lifeline = socket.create_connection(("127.0.0.1", int(port)))
lifeline.send(generation.encode())
if lifeline.recv(1):
    sys.exit(3)
time.sleep(30)
"""


@pytest.mark.parametrize(
    "ending",
    [
        "result",
        "crash",
        "kill",
        *(pytest.param(name, marks=posix_only) for name in ("SIGINT", "SIGTERM", "SIGHUP")),
    ],
)
def test_no_descendant_outlives_the_gateway(stage, ending):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(TIMEOUT)
        proxy = stage.proxy("--", *python_bot(STUBBORN), STUBBORN, listener.getsockname()[1], 0)
        server = stage.accept()
        stage.listener = listener
        lifelines = {
            peer.socket.recv(1): peer.socket for peer in (stage.accept() for _ in range(3))
        }
    if ending == "result":
        server.send(OPENING.rpartition("<room")[0] + RESULT)
    elif ending == "crash":
        lifelines[b"0"].send(b"!")
    elif ending == "kill":
        proxy.process.kill()
    else:
        os.kill(proxy.process.pid, getattr(signal, ending))
    killed = 1 if sys.platform == "win32" else -9
    expected = {
        "result": 0,
        "crash": 1,
        "kill": killed,
        "SIGINT": 130,
        "SIGTERM": 143,
        "SIGHUP": 129,
    }
    assert proxy.status() == expected[ending]
    assert [is_closed(lifeline) for lifeline in lifelines.values()] == [True] * 3


def is_closed(lifeline):
    try:
        return lifeline.recv(1) == b""
    except ConnectionError:
        return True
