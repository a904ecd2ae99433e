"""The real commands as child processes, and plain sockets to talk to them."""

import contextlib
import re
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from benchmarks.ports import reserved_port

XML_PROXY = [sys.executable, "-m", "turnwire.gateway.commands.xml_proxy"]
TURNWIRE = [sys.executable, "-m", "turnwire.gateway"]
RANDOM_BOT = [sys.executable, "-m", "turnwire.examples.random_bot"]
SHEEP_BOT = [sys.executable, "-m", "turnwire.examples.sheep_bot"]
ROOT = Path(__file__).parent.parent.parent
TIMEOUT = 60

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX system")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def python_bot(code):
    return [sys.executable, "-c", code]


def with_traceback(log):
    """The log, and the file that it names after an internal error."""
    named = re.search(r"the details are in (.*?\.txt)", log)
    return log + Path(named[1]).read_text("utf-8") if named else log


def run(command, may_fault=False, **options):
    options = {"stdin": subprocess.DEVNULL} | options if "input" not in options else options
    words = list(map(str, command))
    done = subprocess.run(
        words, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )
    assert not re.search(r'File ".*gateway', done.stderr), done.stderr
    assert may_fault or "internal error" not in done.stderr, with_traceback(done.stderr)
    return done


def benchmark(name, *flags):
    """What it printed."""
    done = run([sys.executable, "-m", f"benchmarks.{name}", *flags], cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Program:
    def __init__(self, command, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
        self.process = subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, **options)
        self.log = ""
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def _read_log(self):
        for line in self.process.stderr:
            with self._changed:
                self.log += line.decode(errors="replace").replace("\r\n", "\n")
                self._changed.notify_all()

    def says(self, pattern):
        with self._changed:
            match = self._changed.wait_for(lambda: re.search(pattern, self.log), TIMEOUT)
        assert match, f"no {pattern} in: {self.log}"
        return match

    @property
    def port(self):
        return int(self.says(r"listening on \S+:(\d+)")[1])

    def status(self, may_fault=False):
        status = self.process.wait(TIMEOUT)
        self._reader.join(TIMEOUT)
        assert "Exception Group" not in self.log, self.log
        assert may_fault or "internal error" not in self.log, with_traceback(self.log)
        return status

    def close(self):
        self.process.kill()
        self._reader.join(TIMEOUT)
        with contextlib.suppress(OSError), self.process:
            pass


class Peer:
    def __init__(self, connected):
        connected.settimeout(TIMEOUT)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.socket = connected
        self._unread = b""

    def send(self, data):
        self.socket.sendall(data.encode() if isinstance(data, str) else data)

    def through(self, ending):
        ending = ending.encode()
        while ending not in self._unread:
            data = self.socket.recv(65536)
            assert data, f"closed before {ending}, after {self._unread[-500:]}"
            self._unread += data
        text, _, self._unread = self._unread.partition(ending)
        return (text + ending).decode()

    def rest(self):
        """Read to the end, and close."""
        while data := self.socket.recv(65536):
            self._unread += data
        self.close()
        return self._unread.decode()

    def hang_up(self):
        """Stop sending but read on, so that nothing we sent is lost to a reset."""
        self.socket.shutdown(socket.SHUT_WR)

    def close(self):
        self.socket.close()


class Stage:
    """Starts things for one test, and ends them after it."""

    def __init__(self, stack):
        self._stack = stack
        self.listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.listener.settimeout(TIMEOUT)
        self.port = self.listener.getsockname()[1]

    def reserve_port(self):
        return self._stack.enter_context(reserved_port())

    def start(self, *command, **options):
        return self._stack.enter_context(contextlib.closing(Program(command, **options)))

    def turnwire(self, *words, **options):
        return self.start(*TURNWIRE, *words, **options)

    def proxy(self, *flags, **options):
        """An xml_proxy whose server is our listener."""
        return self.start(*XML_PROXY, "-h", "127.0.0.1", "-p", self.port, *flags, **options)

    def connect(self, port):
        return Peer(self._stack.enter_context(socket.create_connection(("127.0.0.1", port))))

    def accept(self):
        return Peer(self._stack.enter_context(self.listener.accept()[0]))

    def seated(self, *flags):
        """The proxy, its bot, and its server, which has read the join."""
        proxy = self.proxy("--pp", 0, *flags)
        bot = self.connect(proxy.port)
        server = self.accept()
        server.join = server.through("/>")
        return proxy, bot, server


def play_first_moves(bot):
    """Answer with the first legal move until the game ends; return all that the bot read."""
    text = ""
    while not text.endswith("END|Game\n"):
        text += bot.through("\n")
        if text.endswith("MOVE_REQUEST|\n"):
            bot.send(text.rpartition("BEGIN|LegalMoves\n")[2].partition("\n")[0] + "\n")
    return text + bot.rest()
