"""Writes the pages of a recording or a match as files, which need no server.

They run the same scripts as the served pages. A browser loads no module from a `file:` address, so
the modules go into one ordinary script, as `data:` addresses for an import map. Each page holds
the events that its WebSocket would have brought.
"""

import base64
import gzip
import io
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import msgspec

from turnwire.adapters.ending import MatchGame

from .. import plugins
from ..errors import Failure, describe
from ..log import Say
from ..match.display import progress_bar
from ..process.child import CannotStart
from ..recording.tap import FALLBACK_NOTE, OPENING_NOTE
from . import files
from .match_table import MatchTable, recording_of, title_of
from .viewer_worker import Request, ViewerWorker

_INDEX = "index.html"
_GAME_PAGE = "game-{}.html"
_MODULES = "turnwire-modules.js"
_KEPT_IN_URL = "!'()*"  # as by JavaScript's encodeURIComponent
_UNSAFE = re.compile(r"[^\w/-]")  # a game's name may hold what Windows allows in no folder's name
_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["'`])(\.{0,2}/[^"'`\n]*)""")
_SCRIPTS = f"""<script type="text/plain" id="saved-events">{{events}}</script>
  <script defer src="{_MODULES}"></script>
  <script defer src="static/saved.js" data-page="{{name}}"></script>"""

Event = dict[str, Any]


class Export:
    """One export to a folder. Without `has_details`, it leaves out stderr, paths and commands."""

    def __init__(self, folder: str, request: Request, has_details: bool, say: Say) -> None:
        self._folder = Path(folder)
        self._request = request
        self._has_details = has_details
        self._say = say
        self._drawn_games: set[str] = set()

    def write(self, source: Path) -> Path:
        """Returns the first page."""
        try:
            if source.is_dir():
                self._write_match(source.resolve())
            else:
                events = self._read(source, self._request.match)
                if not any(event["event"] == "source" for event in events):
                    raise Failure(events[-1]["text"])
                self._clear()
                self._write_viewer(_INDEX, source.name, None, events)
            self._write_scripts_and_styles()
        except OSError as error:
            raise Failure(f"cannot write to {self._folder}: {describe(error)}") from None
        return self._folder / _INDEX

    def _clear(self) -> None:
        """An earlier export's games go, as they may hold details that this one must not."""
        self._folder.mkdir(parents=True, exist_ok=True)
        if any(self._folder.iterdir()) and not (self._folder / _MODULES).is_file():
            raise Failure(f"{self._folder} holds other files; name a new or empty folder")
        (self._folder / _MODULES).touch()
        for page in self._folder.glob(_GAME_PAGE.format("[0-9]*")):
            page.unlink()

    def _write_match(self, source: Path) -> None:
        table = MatchTable(source, sys.maxsize, self._has_details)
        if table.problem:
            self._say(f"warning: {table.problem}")
        self._clear()
        self._write_page(_INDEX, "match", [table.as_event(_GAME_PAGE)])
        games = [
            (game, path) for game in table.games if (path := recording_of(source, game.number))
        ]
        with progress_bar("exporting", 0, len(games)) as advance:
            for game, path in games:
                match = game.for_review(table.names)
                name, title = _GAME_PAGE.format(game.number), title_of(game.number, match)
                self._write_viewer(name, title, _INDEX, self._read(path, match))
                advance()
        if len(games) < len(table.games):
            counts = f"{len(games)} of the {len(table.games)} games"
            self._say(f"hint: {counts} were recorded; match --record-all records every game")

    def _read(self, path: Path, match: MatchGame) -> list[Event]:
        output = io.BytesIO()
        request = msgspec.structs.replace(self._request, path=str(path), match=match)
        ViewerWorker(request, output).run()
        output.seek(0)
        return [msgspec.json.decode(line.partition(b" ")[2]) for line in output]

    def _write_viewer(self, name: str, title: str, back: str | None, events: list[Event]) -> None:
        for event in events:
            if event["event"] == "problem":
                self._say(f"warning: {event['text']}")
            elif event["event"] == "trace" and event.get("drawn"):
                self._drawn_games.add(event["game"])
        first = {"event": "title", "title": title, "live": False, "back": back}
        shown = events if self._has_details else _without_details(events)
        self._write_page(name, "viewer", [first, *shown, {"event": "end"}])

    def _write_page(self, name: str, page: str, events: list[Event]) -> None:
        lines = b"\n".join(map(msgspec.json.encode, events))
        packed = base64.b64encode(gzip.compress(lines, compresslevel=6, mtime=0)).decode()
        scripts = _SCRIPTS.format(events=packed, name=page)
        (self._folder / name).write_text(files.page_html(page, "", scripts), "utf-8")

    def _write_scripts_and_styles(self) -> None:
        folders = {"static": files.own_files()}
        for game in self._drawn_games:  # as a recording names it, so it must not lead to a file
            folders[f"games/{quote(game, safe=_KEPT_IN_URL)}"] = files.files_of(
                plugins.installed_game(game)
            )
        modules = {}
        for prefix, folder in folders.items():
            for name, file in folder.items():
                address, path = f"{prefix}/{quote(name)}", f"{_UNSAFE.sub('_', prefix)}/{name}"
                if name.endswith(".js") and path != "static/saved.js":
                    modules[f"turnwire/{address}"] = _module(address, path, file.read_text("utf-8"))
                elif not name.endswith(".html"):
                    (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (self._folder / path).write_bytes(file.read_bytes())
        table = msgspec.json.encode(modules, order="sorted")
        (self._folder / _MODULES).write_bytes(b"const savedModules = %b;\n" % table)


def _module(address: str, path: str, source: str) -> str:
    """A `data:` address has no place of its own, so it imports by the import map's names."""
    source = _IMPORT.sub(lambda m: f"{m[1]}turnwire{urljoin(f'/{address}', m[2])}", source)
    source = source.replace("import.meta.url", f'(new URL("{quote(path)}", document.baseURI).href)')
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"


def _without_details(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        match event:
            case {"event": "stderr"}:
                pass
            case {"event": "ending", "ending": ending}:
                said = {key: _without_command(ending[key]) for key in ("cause", "refusal")}
                yield event | {"ending": ending | said | {"reports": []}}
            case {"event": "problem"}:
                yield event | {"key": "problem", "text": "A part of this file cannot be shown."}
            case {"event": "message", "name": "note", "text": text}:
                if text.startswith((OPENING_NOTE, FALLBACK_NOTE)):  # others quote the bot's output
                    yield event
            case {"event": "message", "side": "bot", "outgoing": True, "name": name}:
                if name == "MOVE":  # the rest is debug output
                    yield event
            case {"event": "message", "text": text}:
                yield event | {"text": _without_command(text)}
            case _:
                yield event


def _without_command(text: str) -> str:
    """Of the gateway's errors, only this one quotes a bot's command."""
    return re.sub(f"({CannotStart.WORDS}the bot) .*", r"\1", text)
