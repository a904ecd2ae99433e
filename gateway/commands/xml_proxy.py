"""The `xml_proxy` program. `contest` is the command; this only loads it quickly."""

import sys
from collections.abc import Sequence

from .loading import loading_for_good


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        with loading_for_good():
            from . import contest, running
    except KeyboardInterrupt:
        return 130
    return running.run_command("xml_proxy", lambda log: contest.execute(words, log))


if __name__ == "__main__":
    sys.exit(main())
