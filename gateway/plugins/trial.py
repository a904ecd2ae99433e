"""Tries a family's game in a process of its own, for one whose native code may crash on its name.

Run as a module, this file is that process.
"""

import contextlib
import functools
import os
import subprocess
import sys
from random import Random

from turnwire.adapters.game import SetupError
from turnwire.adapters.rules import GameFamily, Rules, RulesFault
from turnwire.codecs.text import to_text

from .entry_points import load_as

TRIED_GAME = "TURNWIRE_TRIED_GAME"
"""The variable with the last game that passed, so that our bots and workers need not try it."""

_MOVES = 30
_SECONDS = 20
_GIGABYTES = 2
_REFUSED = 65


def check_game(name: str) -> None:
    """Raises SetupError unless `PREFIX:NAME` loads and makes its first moves."""
    is_frozen = getattr(sys, "frozen", False)  # then sys.executable is a bot, and not a Python
    if is_frozen or os.environ.get(TRIED_GAME) == name:
        return
    if problem := _problem(name):
        raise SetupError(problem)
    os.environ[TRIED_GAME] = name


@functools.lru_cache(maxsize=32)
def _problem(name: str) -> str | None:
    advice = "Check its parameters"
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", __name__],
            input=name.encode(errors="replace"),
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"a trial of its first moves took over {_SECONDS} s. {advice}"
    if done.returncode == _REFUSED:
        return to_text(done.stdout).splitlines()[-1]
    if done.returncode:
        words = to_text(done.stderr).strip().rpartition("\n")[2].strip()[:300]
        return f"it crashed in a trial{f' ({words})' if words else ''}. {advice}"
    return None


def _play(rules: type[Rules]) -> None:
    from turnwire.adapters.rules_game.progress import Progress

    progress, random = None, Random(0)
    try:
        progress = Progress(rules, 0, _MOVES)
        while progress.player:
            progress.state(progress.player)
            progress.play(random.choice(list(progress.moves)))
    except RulesFault as fault:
        if isinstance(fault.__cause__, MemoryError):
            raise fault.__cause__ from None
        if progress is None:  # a later fault may be rare, and ends only its own game
            raise SetupError(f"it cannot begin, so check its parameters. {fault}") from None


def _main() -> int:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_GIGABYTES << 30,) * 2)
    prefix, _, member = sys.stdin.read().partition(":")
    try:
        _play(load_as("game_families", prefix, GameFamily).rules(member))
    except SetupError as error:
        problem = str(error)
    except MemoryError:
        problem = f"it needs over {_GIGABYTES} GB of memory. Check its parameters"
    else:
        return 0
    print("\n" + " ".join(problem.split()))
    return _REFUSED


if __name__ == "__main__":
    sys.exit(_main())
