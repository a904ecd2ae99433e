"""Our entry points in all installed packages.

Importing `importlib.metadata` and asking it takes a quarter as long as all else that we do to
start. So we read the usual folders ourselves, and ask it only where turnwire is not among them.
"""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

PREFIX = "turnwire."


class EntryPoint(NamedTuple):
    group: str
    name: str
    value: str
    """As in `module:attribute`."""


def installed() -> list[EntryPoint]:
    points = [point for text in _listings() for point in _read(text)]
    if any(point.value.startswith(PREFIX) for point in points):
        return points
    from importlib import metadata

    found = (point for package in metadata.distributions() for point in package.entry_points)
    return [EntryPoint(p.group, p.name, p.value) for p in found if p.group.startswith(PREFIX)]


def _listings() -> Iterator[str]:
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.endswith((".dist-info", ".egg-info")):
                    path = os.path.join(folder, name, "entry_points.txt")
                    with contextlib.suppress(OSError), open(path, "rb") as file:
                        yield file.read().decode(errors="replace")


def _read(listing: str) -> Iterator[EntryPoint]:
    group = ""
    for line in map(str.strip, listing.splitlines() if PREFIX in listing else ()):
        name, is_entry, value = line.partition("=")
        if line.startswith("["):
            group = line.strip("[]")
        elif is_entry and group.startswith(PREFIX) and not line.startswith("#"):
            yield EntryPoint(group, name.strip(), value.strip())
