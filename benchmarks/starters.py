"""Lets each starter of `turnwire new --game blokus` play a match against `builtin:greedy`."""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from turnwire.gateway.pack import starters

from .table import Row, print_table

LANGUAGES = ("c", "cpp", "rust", "java", "javascript", "python")


def write_starter(name: str, folder: Path) -> starters.Language:
    language = starters.language_named(name)
    for file, text in starters.starter_files(language, sys.executable, "blokus").items():
        (folder / file).write_text(text, "utf-8")
    return language


def _match(name: str, games: int, move_time: float) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        language = write_starter(name, Path(folder))
        if build := starters.build_command(language, sys.platform == "win32"):
            subprocess.run(shlex.split(build), cwd=folder, check=True)
        bot = language.command.replace("python", f'"{sys.executable}"')
        command = [sys.executable, "-m", "turnwire.gateway", "match", "blokus", "--json"]
        command += ["--bot", bot, "--bot", "builtin:greedy", "--games", str(games)]
        command += ["--move-time", str(move_time), "--opening-moves", "4", "--seed", "1"]
        done = subprocess.run([*command, "--jobs", "1"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    [own] = [entry for entry in json.loads(done.stdout)["bots"] if "greedy" not in entry["name"]]
    measure = f"Games won by the {name} starter, {move_time:g} s a move"
    ours, theirs = f"{own['wins']} of {games}", f"{own['losses']} of {games}"
    if forfeits := sum(own["forfeits"].values()):
        theirs += f", {forfeits} by forfeit"
    return Row(measure, ours, "builtin:greedy", theirs, own["wins"] / games).at_least(0.8)


def rows(
    games: int = 10, move_time: float = 0.2, names: Sequence[str] = LANGUAGES
) -> Iterator[Row]:
    return (_match(name, games, move_time) for name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each language (%(default)s)")
    parser.add_argument("--move-time", type=float, default=0.2, help="seconds (%(default)s)")
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    options = parser.parse_args()
    print_table(rows(options.games, options.move_time, options.languages))


if __name__ == "__main__":
    main()
