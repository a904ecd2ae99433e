"""One shell bot plays each of OpenSpiel's games through `turnwire play`, and `verify` checks it.

It prints a line for each game and then the counts. The exit status is 1 if any game failed.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from turnwire.gateway import plugins

BOT = Path(__file__).with_name("first_move.sh")
_ENDED, _STOPPED = "ended", "stopped at the move limit"
_PATIENCE = 900


def _turnwire(*words: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "turnwire.gateway", *words]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=_PATIENCE
    )


def outcome_of(name: str, seed: int) -> str:
    """How the game ended if its recording verifies, or else what went wrong."""
    with tempfile.TemporaryDirectory() as folder:
        recording = str(Path(folder, "game.jsonl"))
        flags = ("--seed", str(seed), "--no-timeout", "--record", recording)
        played = _turnwire("play", f"openspiel:{name}", *flags, "--", "sh", str(BOT))
        is_regular = "highest score" in played.stderr or "the score is" in played.stderr
        is_stopped = "stopped at the limit" in played.stderr
        if played.returncode or not (is_regular or is_stopped):
            return f"FAILED to play: {played.stderr.strip()}"
        verified = _turnwire("verify", recording)
        if verified.returncode or " 1 result" not in verified.stdout:
            return f"FAILED to verify: {(verified.stdout + verified.stderr).strip()}"
    return _STOPPED if is_stopped else _ENDED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these games")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    names = options.names or list(plugins.family("openspiel").games())
    counts: Counter[str] = Counter()
    for name in names:
        outcome = outcome_of(name, options.seed)
        counts[outcome] += 1
        print(f"{name:32} {outcome}", flush=True)
    ended, stopped = counts[_ENDED], counts[_STOPPED]
    print(f"{ended + stopped} of {len(names)} verified: {ended} {_ENDED}, {stopped} {_STOPPED}")
    return int(ended + stopped < len(names))


if __name__ == "__main__":
    sys.exit(main())
