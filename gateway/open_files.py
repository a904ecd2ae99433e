"""How many connections the system's limit of open files leaves room for."""

import contextlib
import sys

from .log import Say

USUAL_CONNECTIONS = 10_000
# Listeners, logs, recordings, imports, name look-ups, and those who are being turned away.
_OTHER_FILES = 64


def make_room(wanted: int | None, files_each: int, say: Say) -> int:
    """Raise the limit as far as is needed and allowed. Returns how many connections fit."""
    connections = wanted or USUAL_CONNECTIONS
    files = _raise_limit(connections * files_each + _OTHER_FILES)
    fitting = max(1, (files - _OTHER_FILES) // files_each)
    if wanted and fitting < wanted:
        say(
            f"warning: the limit of {files} open files leaves room for {fitting} connections, "
            f"not {wanted}; raise it with ulimit -n"
        )
    return min(connections, fitting)


def _raise_limit(needed: int) -> int:
    if sys.platform == "win32":
        return needed  # its limit does not count sockets
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return needed
    wish = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    while wish > soft:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wish, hard))
            return wish
        wish //= 2  # macOS has a ceiling below its hard limit
    return soft
