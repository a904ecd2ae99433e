"""The `xml_proxy` program. It imports late, so that an early Ctrl-C prints no traceback."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        from . import contest, running
    except KeyboardInterrupt:
        return 130
    return running.run_command("xml_proxy", lambda log: contest.execute(words, log))


if __name__ == "__main__":
    sys.exit(main())
