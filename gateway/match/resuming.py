"""Decides whether a command continues the match that a folder holds, or is another match."""

import glob
import hashlib
import os
import shutil
from pathlib import Path
from typing import Any

import msgspec

from turnwire.codecs.text import to_text

from .. import plugins
from .entrants import Program, read_command
from .folder import Description


def file_digests(settings: dict[str, Any]) -> dict[str, str]:
    """For each setting that names a file."""
    return {
        name: file_digest(value)
        for name, value in settings.items()
        if name != "format" and isinstance(value, str) and os.path.isfile(value)
    }


def file_digest(path: str) -> str:
    """The file's encoding and its white space do not count."""
    words = to_text(Path(path).read_bytes()).split()
    return hashlib.sha256(ascii(words).encode()).hexdigest()


def working_folders(match_folder: str | None) -> list[str]:
    """The working folder as a full path, and as a path from the match's folder."""
    here = os.path.realpath(os.curdir)
    try:
        return [here, os.path.relpath(here, os.path.realpath(match_folder or here))]
    except ValueError:  # on another drive
        return [here]


def difference(earlier: Description, now: Description) -> str | None:
    """What the earlier match had, in words that follow "a match with"."""
    if earlier.game != now.game:
        return f"the game {earlier.game}"
    for was, bot in zip(earlier.bots, now.bots, strict=False):
        if was.name == bot.name and was.move_time != bot.move_time:
            limit = (
                f"a move time of {was.move_time:g} s" if was.move_time else "the usual move time"
            )
            return f"{limit} for {was.name}"
    if earlier.bots != now.bots:
        return f"other bots, commands or folders ({', '.join(bot.name for bot in earlier.bots)})"
    if earlier.seed != now.seed:
        return f"the seed {earlier.seed}"
    if (position := earlier.settings.get("position")) != now.settings.get("position"):
        return "another --position" if position else "no --position"
    if earlier.settings.get("rules_digest") != now.settings.get("rules_digest"):
        return f"other rules in {now.game}"
    for name in sorted(earlier.settings.keys() | now.settings.keys()):
        flag, value = name.replace("_", "-"), earlier.settings.get(name)
        if name in earlier.file_digests and name in now.file_digests:
            if earlier.file_digests[name] != now.file_digests[name]:
                return f"other contents in the --{flag} file (it was {value})"
        elif value != now.settings.get(name):
            if name not in earlier.settings:
                return f"no --{flag}"
            return f"{flag} set to {msgspec.json.encode(value).decode()}"
    # Either path will do, so that a project can be moved together with its results.
    if earlier.working_folders and not {*earlier.working_folders} & {*now.working_folders}:
        there, here = earlier.working_folders[0], now.working_folders[0]
        for bot in now.bots:
            command = read_command(bot.command, plugins.installed_game(now.game))
            if bot.folder or not isinstance(command, Program):
                continue
            if not _is_same_program(command.words, there, here):
                return f"the working folder {there}, where '{bot.command}' may be another bot"
    return None


def _is_same_program(words: list[str], there: str, here: str) -> bool:
    """Whether the command names the same files from both folders, with the bot among them."""
    files = _named_files(words, here)
    installed = os.path.realpath(shutil.which(os.path.basename(words[0])) or "")
    return files == _named_files(words, there) and bool(files - {installed})


def _named_files(words: list[str], folder: str) -> set[str]:
    """Also modules and classes, as in `python -m bots.new` and `java Bot`."""
    files: set[str] = set()
    for word in words:
        module = word.replace(".", os.sep) if word[:1].isalpha() else ""
        for name in filter(None, (word.rpartition("=")[2], module)):
            pattern = glob.escape(os.path.join(folder, name))
            files.update(glob.glob(pattern) or glob.glob(f"{pattern}.*"))
    return set(map(os.path.realpath, files))
