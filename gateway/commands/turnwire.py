"""The `turnwire` program. It imports late, so that an early Ctrl-C prints no traceback."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        from . import dispatch, running
    except KeyboardInterrupt:
        return 130
    return running.run_command("turnwire", lambda _: dispatch.run(words))
