"""Finds the files of the pages and of the games' drawings. Request paths never reach the disk."""

import functools
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from string import Template

from turnwire.adapters.game import Game

# Not from `mimetypes`: the Windows registry often calls JavaScript plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}

Folder = dict[str, Traversable]


def own_files() -> Folder:
    return _folder("turnwire.gateway.web", "static")


def files_of(game: Game | None) -> Folder:
    return _folder(game.web_folder, "web") if game and game.web_folder else {}


def has_drawing(game: Game | None) -> bool:
    return "drawing.js" in files_of(game)


def page_html(name: str, root: str, scripts: str) -> str:
    """A page in the common frame. `root` goes before the addresses of the files that it loads."""
    frame, main = (own_files()[f"{part}.html"].read_text("utf-8") for part in ("frame", name))
    return Template(frame).substitute(root=root, scripts=scripts, main=main)


def media_type(name: str) -> str | None:
    return _TYPES.get(PurePosixPath(name).suffix)


@functools.cache
def _folder(package: str, name: str) -> Folder:
    try:
        return dict(_walk(resources.files(package) / name, ""))
    except (ImportError, OSError):
        return {}  # a plugin's game is then shown as a tree


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif media_type(entry.name):
            yield prefix + entry.name, entry
