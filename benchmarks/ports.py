"""A port for a program that must be told one, and cannot pick its own."""

import contextlib
import socket
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def reserved_port() -> Iterator[int]:
    """The program must listen with SO_REUSEADDR, as servers on Linux usually do.

    A port that is merely free can go to anyone who asks for one while the program starts. Linux
    hands out none that is bound, yet lets a server share it. Other systems do not let it.
    """
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        if sys.platform == "linux":
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        else:
            holder.close()
        yield port
