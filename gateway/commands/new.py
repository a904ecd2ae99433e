"""The `turnwire new` command."""

import contextlib
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import Failure, describe
from ..files import write_lines
from ..log import Log
from ..pack import starters
from . import running
from .arguments import Parser


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Write a starter bot that plays at once, in the language of your choice."""
    parser = Parser("turnwire new", run.__doc__ or "", "%(prog)s LANGUAGE [DIR] [--game GAME]")
    names = ", ".join(language.name for language in starters.LANGUAGES)
    parser.add_argument("language", metavar="LANGUAGE", help=f"one of: {names}")
    parser.add_argument("folder", metavar="DIR", nargs="?", help="its folder (LANGUAGE-bot)")
    games = ", ".join(starters.games_with_starters())
    parser.add_argument("--game", help=f"a bot that has the rules and searches ahead: {games}")
    options = parser.parse_intermixed_args(arguments)
    game = options.game and options.game.strip().casefold()
    language = starters.language_named(options.language)
    folder = Path(options.folder or f"{language.name}-bot")
    files = starters.starter_files(language, sys.executable, game)
    _write(folder, files)
    write_lines(_next_steps(language, folder, files, game))
    return 0


def _write(folder: Path, files: dict[str, str]) -> None:
    """Write all of the files, or none."""
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise Failure(
            f"{folder} already contains {', '.join(taken)}, so nothing was written; "
            "name another folder"
        )
    if os.path.isfile(folder):
        raise Failure(f"{folder} is a file; name a folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as undo:
            for name, text in files.items():
                with open(folder / name, "xb") as file:
                    undo.callback(os.remove, folder / name)
                    file.write(text.encode("utf-8", "surrogateescape"))
                if text.startswith("#!"):
                    with contextlib.suppress(OSError):  # a USB stick may not support file modes
                        (folder / name).chmod(0o755)
            undo.pop_all()
    except OSError as error:
        raise Failure(f"cannot write into {folder}: {describe(error)}") from None


def _next_steps(
    language: starters.Language, folder: Path, files: dict[str, str], game: str | None
) -> list[str]:
    on_windows = sys.platform == "win32"
    quoted = f'"{folder}"' if on_windows else shlex.quote(str(folder))
    command = language.command
    if not on_windows:
        command = command.replace("python", "python3")
    steps = [
        f"cd {quoted}" if folder != Path() else "",
        starters.build_command(language, on_windows),
        f"turnwire play {game or 'blokus'} -- {command}",
    ]
    start = "start.bat" if on_windows else "start.sh"
    return [
        f"Wrote {', '.join(files)} into {folder}. To play a game:",
        "",
        *(f"    {step}" for step in steps if step),
        "",
        f"Then look for YOUR IDEA in {language.source}. In the contest's GUI, choose {start}.",
        *([f"To test its rules: turnwire check {game} --rules -- {command}"] if game else []),
    ]
