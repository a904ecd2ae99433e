"""Calls a function in a new Python process, and passes it a pair of sockets."""

import socket
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from ..net.transport import socket_pair


class Sockets(NamedTuple):
    """One side's ends of the two connections between a gateway and a bot class."""

    lines: socket.socket
    reports: socket.socket

    @classmethod
    def pair(cls) -> tuple["Sockets", "Sockets"]:
        ours, theirs = zip(socket_pair(), socket_pair(), strict=True)
        return cls(*ours), cls(*theirs)

    @classmethod
    def inherited(cls, descriptors: list[int]) -> "Sockets":
        ends = [socket.socket(fileno=number) for number in descriptors]
        for end in ends:
            end.set_inheritable(False)
        return cls(*ends)

    def close(self) -> None:
        for end in self:
            end.close()


def python_call(
    function: Callable[..., int], sockets: Sockets, *arguments: object
) -> tuple[list[str], dict[str, Any]]:
    """The command and Popen options that run `function(sockets, *arguments)` in a new process.

    The child gets our interpreter's options, sys.path and sys.argv. The arguments must be literals.
    """
    descriptors = [end.fileno() for end in sockets]
    code = (
        f"import sys; sys.path[:] = {[str(folder) for folder in sys.path]!a}\n"
        f"sys.argv[:] = {[str(word) for word in sys.argv]!a}\n"
        "try:\n"
        f" from {__name__} import Sockets\n"
        f" from {function.__module__} import {function.__name__} as main\n"
        "except KeyboardInterrupt: sys.exit(130)\n"
        f"sys.exit(main(Sockets.inherited({descriptors}), *{arguments!a}))"
    )
    # multiprocessing uses the same private function, which leaves out -u.
    flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
    flags = [flag for flag in flags if flag != "-i"]
    if getattr(sys.__stdout__, "write_through", False):
        flags.append("-u")
    options: dict[str, Any]
    if sys.platform == "win32":
        for end in sockets:
            end.set_inheritable(True)
        # The launcher of a venv passes inherited handles on, with the same numbers.
        handles = subprocess.STARTUPINFO(lpAttributeList={"handle_list": descriptors})
        # With such a list, a child inherits only the standard streams that are named.
        options = {"startupinfo": handles, "stdin": 0, "stdout": 1, "stderr": 2}
    else:
        options = {"pass_fds": descriptors}
    return [sys.executable, *flags, "-c", code], options
