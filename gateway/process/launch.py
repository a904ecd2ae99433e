"""Reading a bot's command line, and explaining why it does not start or how it ended."""

import errno
import os
import shlex
import shutil
import signal
import sys
from collections.abc import Sequence

from ..errors import UsageError, describe


def split_command(line: str) -> list[str]:
    try:
        words = _split(line.strip()) if line.strip() else []
    except ValueError as error:
        raise UsageError(f"cannot read the command {line}: {error}") from None
    if not words:
        raise UsageError("a bot's command is empty")
    return words


if sys.platform == "win32":
    import ctypes

    def _split(line: str) -> list[str]:
        to_argv = ctypes.WinDLL("shell32").CommandLineToArgvW
        to_argv.restype = ctypes.POINTER(ctypes.c_wchar_p)
        count = ctypes.c_int()
        argv = to_argv(line, ctypes.byref(count))
        words = [argv[index] for index in range(count.value)]
        ctypes.WinDLL("kernel32").LocalFree(argv)
        return words

    def resolve(command: Sequence[str], folder: str = "") -> list[str]:
        """Windows itself finds only .exe files, not ./bot, and not in the child's `folder`."""
        there = os.path.join(folder, command[0])
        endings = [".exe", ".bat", ".cmd", ""] if folder else []
        found = next(filter(os.path.isfile, (there + ending for ending in endings)), None)
        return [os.path.normpath(found or shutil.which(command[0]) or command[0]), *command[1:]]

else:
    _split = shlex.split

    def resolve(command: Sequence[str], folder: str = "") -> list[str]:
        return list(command)


def explain(program: str, error: OSError, folder: str = "") -> str:
    """`folder` is where it was to run, if not here."""
    if folder and not os.path.isdir(folder):
        return f"its folder {folder} does not exist"
    path = os.path.join(folder, program)
    if os.path.isdir(path):
        return "that is a folder"
    if error.errno == errno.ENOENT:
        return _explain_not_found(program, path)
    if error.errno == errno.ENOEXEC:
        needs = "" if sys.platform == "win32" else "give it a #! line, or "
        return f"it is not a program for this system; {needs}name its interpreter first"
    if error.errno == errno.EACCES and sys.platform != "win32":
        return f"it is not executable; try: chmod +x {shlex.quote(path)}"
    return describe(error)


def _explain_not_found(program: str, path: str) -> str:
    if not os.path.isfile(path):
        spaces = "; write the program and its arguments as separate words" if " " in program else ""
        return f"no such file or command was found{spaces}"
    if not os.path.dirname(program) and not shutil.which(program):
        return f"no such command was found; for the file in this folder, write ./{program}"
    try:
        with open(path, "rb") as file:
            first_line = file.readline(200)
    except OSError as error:
        return describe(error)
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return "its #! line ends in CRLF; save the file with Unix (LF) line ends"
    return "the interpreter that it needs was not found; check its #! line"


def describe_status(status: int | None) -> str:
    if status is None:
        return "closed its stdin or stdout"
    if status == 0:
        return "exited with status 0"
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    # Windows reports crashes as large codes, which are known by their hexadecimal form.
    return f"crashed with exit status {status if status < 256 else hex(status)}"


def stop_signals() -> list[signal.Signals]:
    stops = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        stops.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup leaves it
        stops.append(signal.SIGHUP)
    return stops
