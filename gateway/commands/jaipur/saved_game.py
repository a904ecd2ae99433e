"""The saved game: a JSON file with the game's start and its moves, which loading replays."""

import json
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from turnwire.adapters.jaipur.notation import move_words, read_words
from turnwire.adapters.moves import BadMove
from turnwire.codecs.text import to_text
from turnwire.engines.jaipur import EMULATOR, Move, Refusal, State, new_game
from turnwire.engines.jaipur.rules import HIGHEST_TURN_LIMIT, rules_of

from ...errors import Failure, describe
from ...files import replacing
from .emulator_file import read_position

VERSION = 1
_MAX_FILE_SIZE = 2**23


class _Content(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    game: Literal["jaipur"]
    version: Literal[1]
    rules: Literal["published", "emulator"]
    turn_limit: Annotated[int, msgspec.Meta(ge=1, le=HIGHEST_TURN_LIMIT)]
    seed: int
    moves: list[str]
    emulator_file: dict[str, Any] | None = None
    """The emulator's position that the game started from, if any."""


@dataclass(frozen=True)
class SavedGame:
    """The current state, and what is needed to reach it again."""

    state: State
    moves: tuple[str, ...] = ()
    emulator_file: dict[str, Any] | None = None

    def after(self, move: Move) -> "SavedGame":
        return replace(self, state=self.state.after(move), moves=(*self.moves, move_words(move)))


def default_path() -> Path:
    if sys.platform == "win32":
        named, default = os.environ.get("LOCALAPPDATA", ""), "~/AppData/Local"
    else:
        named, default = os.environ.get("XDG_STATE_HOME", ""), "~/.local/state"
    folder = named if os.path.isabs(named) else os.path.expanduser(default)
    if not os.path.isabs(folder):
        raise Failure("there is no home folder for the saved game; name a file with --file")
    return Path(folder, "turnwire", "jaipur.json")


def load(path: Path) -> SavedGame | None:
    """None if there is no such file."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_FILE_SIZE + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    try:
        return _read(data)
    except (ValueError, RecursionError) as error:
        advice = "The file is unchanged; move it, or name another with --file"
        raise Failure(f"cannot load {path}: {error}. {advice}") from None


def save(path: Path, game: SavedGame) -> None:
    state = game.state
    content = {
        "game": "jaipur",
        "version": VERSION,
        "rules": state.rules.name,
        "turn_limit": state.rules.turn_limit,
        "seed": state.seed,
        **({"emulator_file": game.emulator_file} if game.emulator_file else {}),
        "moves": game.moves,
    }
    try:
        Path(os.path.realpath(path)).parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps(content, indent=2).encode() + b"\n")
    except OSError as error:
        raise Failure(f"cannot write {path}: {describe(error)}. Nothing has changed") from None


def _read(data: bytes) -> SavedGame:
    if len(data) > _MAX_FILE_SIZE:
        raise ValueError(f"it is larger than the limit of {_MAX_FILE_SIZE >> 20} MiB")
    try:
        value = json.loads(to_text(data))
    except ValueError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    if isinstance(value, dict) and "deck_ptr" in value:
        return SavedGame(read_position(value, EMULATOR), emulator_file=value)
    if not isinstance(value, dict) or value.get("game") != "jaipur":
        raise ValueError("it is damaged, or not a saved game of Jaipur")
    if isinstance(version := value.get("version"), int) and version > VERSION:
        raise ValueError(f"it has version {version}, but this turnwire reads only {VERSION}")
    try:
        content = msgspec.convert(value, _Content)
    except ValueError as error:
        raise ValueError(f"it is damaged ({error})") from None
    rules = rules_of(content.rules, content.turn_limit)
    state = new_game(content.seed, rules)
    if content.emulator_file is not None:
        state = replace(read_position(content.emulator_file, rules), seed=content.seed)
    for number, words in enumerate(content.moves, 1):
        try:
            if (move := read_words(words)) is None:
                raise BadMove("that is not a move")
            state = state.after(move)
        except (BadMove, Refusal) as error:
            raise ValueError(f"it is damaged at move {number}, '{words[:40]}': {error}") from None
    return SavedGame(state, tuple(content.moves), content.emulator_file)
