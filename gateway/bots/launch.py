"""Reading a bot's command line, and explaining why it does not start."""

import errno
import os
import shlex
import shutil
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

    def resolve(command: Sequence[str]) -> list[str]:
        """Windows itself finds only .exe files, and does not understand ./bot."""
        return [os.path.normpath(shutil.which(command[0]) or command[0]), *command[1:]]

else:
    _split = shlex.split

    def resolve(command: Sequence[str]) -> list[str]:
        return list(command)


def explain(program: str, error: OSError) -> str:
    if os.path.isdir(program):
        return "that is a folder"
    if error.errno == errno.ENOENT:
        return _explain_not_found(program)
    if error.errno == errno.ENOEXEC:
        needs = "" if sys.platform == "win32" else "give it a #! line, or "
        return f"it is not a program for this system; {needs}name its interpreter first"
    if error.errno == errno.EACCES and sys.platform != "win32":
        return f"it is not executable; try: chmod +x {shlex.quote(program)}"
    return describe(error)


def _explain_not_found(program: str) -> str:
    if not os.path.isfile(program):
        spaces = "; write the program and its arguments as separate words" if " " in program else ""
        return f"no such file or command was found{spaces}"
    if not os.path.dirname(program) and not shutil.which(program):
        return f"no such command was found; for the file in this folder, write ./{program}"
    try:
        with open(program, "rb") as file:
            first_line = file.readline(200)
    except OSError as error:
        return describe(error)
    if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
        return "its #! line ends in CRLF; save the file with Unix (LF) line ends"
    return "the interpreter that it needs was not found; check its #! line"
