"""Reading the file of `--bots`: a table of names, commands and more, as people save one."""

import csv
import io
import os
import re
from argparse import ArgumentTypeError
from collections.abc import Iterator
from pathlib import Path

from turnwire.adapters.options import seconds
from turnwire.codecs.text import to_text

from ..errors import Failure, describe
from ..log import Say
from .entrants import Entrant

_COLUMNS = ("name", "command", "folder", "move_time")
_SECONDS = re.compile(r"([0-9]*[.,]?[0-9]+(?:e[-+]?[0-9]+)?) ?(ms|s|)", re.IGNORECASE)
_MOVE_TIME = re.compile(r"move[ _-]?time(?: ?[(\[]s(?:econds)?[)\]])?")
_SEPARATORS = ",;\t|"
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


def read_roster(path: str, say: Say = lambda _: None) -> list[Entrant]:
    """Folders are relative to the file, whose own folder is the default."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    if content.startswith(_SPREADSHEETS):
        raise Failure(f"{path} is a spreadsheet or a ZIP; save it as CSV, or name a folder of ZIPs")
    entrants: dict[str, Entrant] = {}
    for line, cells in _rows(to_text(content), path, say):
        name, command, folder, time = (cells.get(column, "") for column in _COLUMNS)
        if not (name and command):
            raise Failure(f"line {line} of {path} has no {'command' if name else 'name'}")
        if "\0" in command + folder:
            raise Failure(f"line {line} of {path} holds a NUL character")
        if name in entrants:
            raise Failure(f"line {line} of {path} has the name {name} a second time")
        move_time = _seconds(time, f"line {line} of {path}") if time else None
        place = os.path.join(os.path.dirname(path), os.path.expanduser(folder))
        entrants[name] = Entrant(name, command, os.path.abspath(place), move_time)
    if not entrants:
        raise Failure(f"{path} lists no bot")
    return list(entrants.values())


def is_roster(path: str) -> bool:
    try:
        return os.path.isfile(path) and bool(read_roster(path))
    except Failure:
        return False


def _seconds(cell: str, place: str) -> float:
    """A spreadsheet may have written a decimal comma."""
    problem = f"{place} has the move time '{cell}'; write seconds, such as 2 or 0.5"
    # 1,000 is a thousand in one language and one in another.
    if not (time := _SECONDS.fullmatch(cell)) or re.fullmatch(r"[1-9][0-9]*,[0-9]{3}", time[1]):
        raise Failure(problem)
    try:
        return seconds(time[1].replace(",", ".")) / (1000 if time[2].lower() == "ms" else 1)
    except ArgumentTypeError:
        raise Failure(problem) from None


def _rows(text: str, path: str, say: Say) -> Iterator[tuple[int, dict[str, str]]]:
    """The heading shows which separator is used. Lines above it are skipped."""
    lines = io.StringIO(text.rstrip("\x1a"), newline=None).readlines()
    start, separator, heading = _find_heading(lines, path)
    body = lines[start:]
    for index, text in enumerate(body):
        if text.lstrip().startswith("#"):
            body[index] = "\n"
            bot = dict(zip(heading, map(str.strip, text.split(separator)), strict=False))
            if bot.get("name") and bot.get("command"):
                say(
                    f"warning: line {start + index + 1} of {path} starts with #, so {bot['name']} "
                    "does not play; if it should, put the first cell in double quotes"
                )
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            line, cells = start + reader.line_num, [cell.strip() for cell in row]
            if any(cells[len(heading) :]):
                raise Failure(
                    f"line {line} of {path} has more cells than the heading; "
                    f"put a cell that holds {separator!r} in double quotes"
                )
            named = dict(zip(heading, cells, strict=False))
            if any("\n" in named.get(column, "") for column in _COLUMNS):
                raise Failure(f"a cell runs over to line {line} of {path}; is a quote missing?")
            if any(cells) and list(map(_column, cells)) != heading:
                yield line, named
    except csv.Error as error:
        raise Failure(f"line {start + reader.line_num} of {path} cannot be read: {error}") from None


def _find_heading(lines: list[str], path: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            heading = list(map(_column, line.split(separator)))
            if {"name", "command"} <= set(heading):
                if twice := [column for column in _COLUMNS if heading.count(column) > 1]:
                    raise Failure(f"{path} has two columns called {twice[0]}")
                return number, separator, heading
    raise Failure(f"{path} has no heading; its first line should be: name,command,folder")


def _column(heading: str) -> str:
    name = heading.strip().strip('"').strip().lower()
    return "move_time" if _MOVE_TIME.fullmatch(name) else name
