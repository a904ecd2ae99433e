"""Reading the file of `--bots`: a table of names, commands and folders, as people save one."""

import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path

from turnwire.codecs.text import to_text

from ..errors import Failure, describe
from .entrants import Entrant

_COLUMNS = ("name", "command", "folder")
_SEPARATORS = ",;\t|"


def read_roster(path: str) -> list[Entrant]:
    """Folders are relative to the file, whose own folder is the default."""
    try:
        text = to_text(Path(path).read_bytes())
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    entrants: dict[str, Entrant] = {}
    for line, cells in _rows(text, path):
        name, command, folder = (cells.get(column, "") for column in _COLUMNS)
        if not (name and command):
            raise Failure(f"line {line} of {path} has no {'command' if name else 'name'}")
        if "\0" in command + folder:
            raise Failure(f"line {line} of {path} holds a NUL character")
        if name in entrants:
            raise Failure(f"line {line} of {path} has the name {name} a second time")
        place = os.path.join(os.path.dirname(path), os.path.expanduser(folder))
        entrants[name] = Entrant(name, command, os.path.abspath(place))
    if not entrants:
        raise Failure(f"{path} lists no bot")
    return list(entrants.values())


def is_roster(path: str) -> bool:
    try:
        return os.path.isfile(path) and bool(read_roster(path))
    except Failure:
        return False


def _rows(text: str, path: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The heading shows which separator is used. Lines above it are skipped."""
    lines = io.StringIO(text.rstrip("\x1a"), newline=None).readlines()
    start, separator, heading = _find_heading(lines, path)
    body = ["\n" if line.lstrip().startswith("#") else line for line in lines[start:]]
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
            if any(cells) and [cell.lower() for cell in cells] != heading:
                yield line, named
    except csv.Error as error:
        raise Failure(f"line {start + reader.line_num} of {path} cannot be read: {error}") from None


def _find_heading(lines: list[str], path: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            heading = [cell.strip().strip('"').strip().lower() for cell in line.split(separator)]
            if {"name", "command"} <= set(heading):
                if twice := [column for column in _COLUMNS if heading.count(column) > 1]:
                    raise Failure(f"{path} has two columns called {twice[0]}")
                return number, separator, heading
    raise Failure(f"{path} has no heading; its first line should be: {','.join(_COLUMNS)}")
